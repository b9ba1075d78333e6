import { FAIRNESS_RULES } from "../domain/fairness.js";
import type { Task } from "../domain/task.js";
import { GitError } from "../git/git.js";
import type { Repository } from "../git/repository.js";
import type { Store } from "../store/store.js";
import { withInterfaceNote } from "./note.js";

/** Assesses every task that today's rules have not seen. One whose commits are gone keeps what it has, and cannot run. */
export async function refreshFairness(store: Store, repository: Repository): Promise<void> {
  const stale = store.tasks
    .all()
    .filter(({ id, base, commit }) => base !== commit && store.fairness.get(id)?.rules !== FAIRNESS_RULES);
  if (stale.length === 0) return;
  const { assess } = await import("./assess.js");
  const tried = new Set(store.trials.all().map(({ key }) => key.task));
  for (const task of await withCommits(stale, repository)) {
    const fairness = await assess(task, repository).catch((error: unknown) => {
      // A partial clone may have the commits and lack their files.
      if (!(error instanceof GitError)) throw error;
    });
    if (!fairness) continue;
    store.transaction(() => {
      store.fairness.put(fairness);
      // Another note makes another request, for which the trials that were bought would no longer count.
      if (!tried.has(task.id)) store.tasks.put(withInterfaceNote(store.tasks.get(task.id) ?? task, fairness));
    });
  }
}

async function withCommits(tasks: Task[], repository: Repository): Promise<Task[]> {
  const question = tasks.map(({ base, commit }) => `${base}\n${commit}\n`).join("");
  const answer = await repository.git(["cat-file", "--batch-check=%(objectname)"], question);
  const present = new Set(answer.toString().split("\n"));
  return tasks.filter(({ base, commit }) => present.has(base) && present.has(commit));
}
