import type { Concern } from "../domain/concern.js";
import type { Outcome } from "../domain/grading.js";
import type { Ledger } from "./ledger.js";
import type { PlannedTrials } from "./planned.js";
import type { Cell } from "./policy.js";
import type { Regraded } from "./regrade.js";
import type { Stop } from "./scheduler.js";

export interface FinishedTrial {
  id: string;
  task: string;
  agent: string;
  /** The variant. */
  request: string;
  attempt: number;
  /** Null for a patch that only people can grade. */
  outcome: Outcome | null;
  /** Why it is not resolved. */
  reason: string | null;
  /** Required tests that were not held against it, since they failed with the human's fix too. */
  excused: string[];
  /** The model that did the work, where that is not the one that the agent names. */
  ran: string | null;
  /** What a reviewer is likely to object to. None of it changes the outcome. */
  concerns: Concern[];
  cost: number | null;
  seconds: number;
}

export interface RunResult {
  /** Those finished earlier included. */
  trials: FinishedTrial[];
  /** How many the run could have held. A budget, a streak of errors or a policy such as a race leaves some out. */
  planned: number;
  /** US dollars, at known prices: in this command, and on these trials in all, interrupted ones included. */
  spent: number;
  spentInAll: number;
  /** What their calls of unknown price count against a budget, at an assumed rate. It is no cost. */
  assumed: number;
  stopped: Stop | null;
  /** The stored patches on its tasks that had been graded under earlier rules. */
  regraded?: Regraded[];
}

/** Sets what was planned against what finished, so that no trial goes missing unnoticed. */
export function reconcile(
  cells: Cell[],
  plannedTrials: PlannedTrials,
  ledger: Ledger,
  stop: Stop | undefined,
): RunResult {
  const trials = cells.flatMap((cell): FinishedTrial[] => {
    const planned = plannedTrials.at(cell);
    const { id } = planned;
    const settled = ledger.get(id);
    if (!settled) return [];
    const { task, agent, variant, attempt } = cell;
    return [
      {
        id,
        task,
        agent,
        request: variant,
        attempt,
        ...settled,
        reason: settled.reason ?? null,
        concerns: ledger.concernsOf(planned),
      },
    ];
  });
  return {
    trials,
    planned: cells.length,
    spent: ledger.spentNow,
    spentInAll: ledger.spent,
    assumed: ledger.assumed,
    stopped: stop ?? null,
  };
}
