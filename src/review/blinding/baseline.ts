import type { TaskPatch } from "../../domain/review.js";
import type { Task } from "../../domain/task.js";
import type { Repository } from "../../git/repository.js";
import type { Store } from "../../store/store.js";
import { isLockfile } from "../../toolchains/file-kinds.js";
import { diffFiles } from "../../ui/diff/files.js";
import { isDocument, isReleaseNote } from "./paths.js";

/**
 * Stores the human's fix as one more patch, in the form of the agents' patches beside it. It carries tests,
 * documents, release notes or lockfiles only where most of those do, so that neither having them nor lacking them singles it out.
 */
export async function storeBaseline(
  task: Task,
  rivals: TaskPatch[],
  isTest: (path: string) => boolean,
  { repository, store }: { repository: Repository; store: Store },
): Promise<void> {
  const touched = rivals.map(({ patch }) =>
    diffFiles(store.patches.get(patch).toString(), 0).map(({ path }) => path),
  );
  const kindOf = (path: string): number =>
    [isReleaseNote, isTest, isDocument, isLockfile].findIndex((isKind) => isKind(path));
  const isUsual = (kind: number): boolean =>
    touched.filter((paths) => paths.some((path) => kindOf(path) === kind)).length > rivals.length / 2;
  const paths = [...task.fixFiles, ...task.testFiles].filter(
    (path) => kindOf(path) < 0 || isUsual(kindOf(path)),
  );
  const patch = await repository.diff(task.base, task.commit, paths);
  if (patch.length > 0) store.baselines.put({ task: task.id, patch: store.of(task.id).patches.put(patch) });
}
