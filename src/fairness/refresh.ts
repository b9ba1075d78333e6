import { FAIRNESS_RULES } from "../domain/fairness.js";
import type { Repository } from "../git/repository.js";
import type { Store } from "../store/store.js";
import { withInterfaceNote } from "./note.js";

/** Assesses every task that today's rules have not seen. One whose commits are gone keeps what it has, and cannot run. */
export async function refreshFairness(
  store: Store,
  repository: Repository,
  gone: ReadonlySet<string>,
): Promise<void> {
  const stale = store.tasks
    .all()
    .filter(
      ({ id, base, commit }) =>
        base !== commit && !gone.has(id) && store.fairness.get(id)?.rules !== FAIRNESS_RULES,
    );
  if (stale.length === 0) return;
  const { assess } = await import("./assess.js");
  const tried = new Set(store.trials.all().map(({ key }) => key.task));
  for (const task of stale) {
    const fairness = await assess(task, repository);
    store.transaction(() => {
      store.fairness.put(fairness);
      // Another note makes another request, for which the trials that were bought would no longer count.
      if (!tried.has(task.id)) store.tasks.put(withInterfaceNote(store.tasks.get(task.id) ?? task, fairness));
    });
  }
}
