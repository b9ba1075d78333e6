import { isPlain } from "../../domain/trial.js";
import type { Store } from "../../store/store.js";
import type { RunResult } from "../../trials/summary.js";

/**
 * A finished grid would have bought each of its trials whatever the results, so those that an experiment had
 * bought first now count in plain rates too.
 */
export function adoptIntoGrid(store: Store, { trials, stopped }: RunResult): void {
  if (stopped) return;
  const ids = new Set(trials.map(({ id }) => id));
  const chosen = store.trials.all().filter((trial) => ids.has(trial.id) && !isPlain(trial));
  if (chosen.length === 0) return;
  store.transaction(() => {
    for (const trial of chosen)
      store.trials.put({ ...trial, provenance: { ...trial.provenance, purpose: "grid" } });
  });
}
