import { detectableGap, type PlannedComparison, power, tasksNeeded } from "../../stats/power.js";
import { overlapOf } from "../comparison/pair.js";
import type { Row, ScoredRow } from "../matrix.js";
import { spendingOf, usualAttempts } from "../summary.js";

/** What this sample could show about the leader and one rival, and what showing more would take. */
export interface Settling {
  rival: string;
  /** The smallest gap that these tasks would find four times in five. Null where they could find none. */
  detectableGap: number | null;
  /** The gap that is priced: the one seen, or 5 points where the two tie. */
  gap: number;
  /** Further tasks for both, after which that gap would be found four times in five. */
  moreTasks: number;
  moreTrials: number;
  /** US dollars. */
  cost: number | null;
}

const GAP_WORTH_FINDING = 0.05;

export function settlingOf(leader: ScoredRow, rival: ScoredRow, alpha: number): Settling | null {
  const { count, sum } = overlapOf(leader.rates, rival.rates);
  if (count === 0) return null;
  const experiment = experimentLike(leader, rival, alpha);
  const { attempts } = experiment;
  const gap = Math.abs(sum) / count || GAP_WORTH_FINDING;
  const needed = tasksNeeded(experiment, gap);
  if (needed === null) return null;

  const moreTasks = Math.max(1, needed - count);
  const ours = spendingOf(leader, "cost");
  const theirs = spendingOf(rival, "cost");
  return {
    rival: rival.name,
    detectableGap: detectableGap((size) => power(experiment, size)),
    gap,
    moreTasks,
    moreTrials: 2 * attempts * moreTasks,
    cost: ours && theirs ? attempts * moreTasks * (ours.perTask + theirs.perTask) : null,
  };
}

/** The comparison of two systems as it stands, for asking what a larger one would find. */
export function experimentLike(a: Row, b: Row, alpha: number): PlannedComparison {
  const { count, sum, sumOfSquares } = overlapOf(a.rates, b.rates);
  // The interval's two pseudo-tasks, so that a few tasks without a disagreement promise nothing.
  const variance = (sumOfSquares + 2) / (count + 2) - (sum / (count + 2)) ** 2;
  return {
    tasks: count,
    attempts: Math.min(usualAttempts(a), usualAttempts(b)),
    variance,
    alpha,
    growing: a.design.growing,
  };
}
