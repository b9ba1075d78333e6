import { multiplier, newTasksNeeded } from "../../stats/sample-size.js";
import { comparePair, overlapOf, type Pair } from "../comparison/pair.js";
import type { ScoredRow } from "../matrix.js";
import { neighboursOf } from "../order.js";

/** Two neighbours in the order, and what separating them would take. */
export interface AdjacentPair extends Pair {
  /** Times today's tasks, for an even chance of finding the gap seen. Null at a zero gap. */
  multiplier: number | null;
  /** The same for 80% power. */
  multiplier80: number | null;
  /** New tasks needed if their discordant ones lean one way by the findings' `imbalance`. */
  newTasks: number | null;
}

export function adjacentPairs(rows: ScoredRow[], imbalance: number): AdjacentPair[] {
  return neighboursOf(rows).map(([a, b]) => {
    const tally = overlapOf(a.rates, b.rates);
    return {
      ...comparePair(a, b, tally),
      multiplier: multiplier(tally, 50),
      multiplier80: multiplier(tally, 80),
      newTasks: newTasksNeeded((tally.onlyA + tally.onlyB) / tally.count, imbalance),
    };
  });
}
