import { isUtf8 } from "node:buffer";
import { basename } from "node:path";
import type { Task } from "../../domain/task.js";
import type { Repository } from "../../git/repository.js";
import { referencePatch } from "../../workspace/reference.js";
import type { SweBenchInstance } from "../swebench/instances.js";

/** Undefined where a patch is not UTF-8. The two patches share no file, so they apply in either order. */
export async function instanceOf(task: Task, repository: Repository): Promise<SweBenchInstance | undefined> {
  const { id, base, commit, request, date } = task;
  const testsAlone = task.testFiles.filter((path) => !task.fixFiles.includes(path));
  const [patch, testPatch] = await Promise.all([
    referencePatch(task, repository),
    repository.diff(base, commit, testsAlone),
  ]);
  if (!isUtf8(patch) || !isUtf8(testPatch)) return undefined;
  return {
    id,
    base,
    request,
    date,
    repository: basename(repository.root),
    patch: patch.toString(),
    testPatch: testPatch.toString(),
  };
}
