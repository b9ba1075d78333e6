import type { Task } from "../domain/task.js";
import type { Repository } from "../git/repository.js";
import type { Store } from "../store/store.js";

/** Stores each task's own change, tests included, so that a patch can be held against it without git. */
export async function keepFixes(tasks: Task[], store: Store, repository: Repository): Promise<void> {
  for (const { id, base, commit, fixFiles, testFiles } of tasks) {
    if (base === commit || store.fixes.get(id)) continue;
    const patch = await repository.diff(base, commit, [...fixFiles, ...testFiles]);
    store.transaction(() => store.fixes.put({ task: id, patch: store.patches.put(patch) }));
  }
}
