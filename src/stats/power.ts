import { purseAfter } from "./anytime-test.js";
import { binomialAtMost, normalCdf, normalQuantile } from "./distributions.js";

/** A paired comparison that has yet to run. */
export interface PlannedComparison {
  tasks: number;
  attempts: number;
  /**
   * Of the difference between the two sides on a task, attempts averaged. For equals with one attempt each, it is
   * the share of tasks that one side alone solves.
   */
  variance: number;
  /** The level of the test, after any correction for other comparisons. */
  alpha: number;
  /** The test must hold over every look, as on a store's trials. */
  growing?: boolean | undefined;
}

/** The chance of finding a real gap that an experiment is sized for. */
export const WANTED_POWER = 0.8;
/** With more discordant tasks than this, the normal curve gives the exact answer to within a point. */
const MOST_COUNTED = 100;
const MOST_TASKS = 1e9;

/**
 * The chance that the paired test finds a real `gap`, on the right side. It is exact with one attempt. With
 * several it is good from some dozens of tasks; repeated-power.ts covers fewer.
 *
 * @example power({ tasks: 100, attempts: 1, variance: 0.2775, alpha: 0.05 }, 0.15) // 0.747
 */
export function power(experiment: PlannedComparison, gap: number): number {
  const { tasks, attempts, variance } = experiment;
  // A gap is itself disagreement, so it sets a floor under the variance.
  const meanSquare = Math.min(1, gap * gap + Math.max(variance, (gap * (1 - gap)) / attempts));
  if (tasks < 1 || meanSquare === 0) return 0;
  const countable = attempts === 1 && tasks * meanSquare <= MOST_COUNTED;
  return (countable ? exactPower : approximatePower)(experiment, gap, meanSquare);
}

/** The smallest gap that would be found four times in five. Null where not even 100 points would be. */
export function detectableGap(powerAt: (gap: number) => number, steps = 1000): number | null {
  const least = leastWhere((step) => powerAt(step / steps) >= WANTED_POWER, steps);
  return least === null ? null : least / steps;
}

/** The tasks with which `gap` would be found four times in five. */
export function tasksNeeded(experiment: Omit<PlannedComparison, "tasks">, gap: number): number | null {
  return leastWhere((tasks) => power({ ...experiment, tasks }, gap) >= WANTED_POWER, MOST_TASKS);
}

/** McNemar's test: for each number of discordant tasks, the chance that few enough go to the weaker side. */
function exactPower({ tasks, alpha, growing }: PlannedComparison, gap: number, discordance: number): number {
  const upset = Math.max(0, 1 - gap / discordance) / 2;
  let total = 0;
  let covered = 0;
  let allowed = -1;
  for (let discordant = 0; discordant <= tasks && covered < 1 - 1e-6; discordant++) {
    const atMost = binomialAtMost(discordant, tasks, discordance);
    const lost = allowed + 1;
    const won = discordant - lost;
    const holds =
      !growing || purseAfter((stake) => won * Math.log1p(stake) + lost * Math.log1p(-stake)) > 2 / alpha;
    if (holds && 2 * binomialAtMost(lost, discordant, 0.5) < alpha) allowed += 1;
    if (allowed >= 0) total += (atMost - covered) * binomialAtMost(allowed, discordant, upset);
    covered = atMost;
  }
  return total;
}

/** The sign-flip test by the normal curve, less half a step because totals move in steps. */
function approximatePower(
  { tasks, attempts, alpha, growing }: PlannedComparison,
  gap: number,
  meanSquare: number,
): number {
  if (2 ** (1 - tasks) >= alpha) return 0;
  const squares = tasks * meanSquare;
  const once = normalQuantile(1 - alpha / 2) * Math.sqrt(squares) + 1 / attempts;
  const threshold = growing ? Math.max(once, winningLead(squares, attempts, alpha)) : once;
  const spread = Math.sqrt(tasks * Math.max(meanSquare - gap * gap, 1e-12));
  return normalCdf((tasks * gap - threshold) / spread);
}

/** The total at which the bet of anytime-test.ts wins, on differences of about one size with this sum of squares. */
function winningLead(squares: number, attempts: number, alpha: number): number {
  const size = 1 / Math.sqrt(attempts);
  const moved = squares / size ** 2;
  const wins = (steps: number): boolean => {
    const won = (moved + steps / attempts / size) / 2;
    const growth = (stake: number): number =>
      won * Math.log1p(stake * size) + (moved - won) * Math.log1p(-stake * size);
    return purseAfter(growth) > 2 / alpha;
  };
  return (leastWhere(wins, MOST_TASKS) ?? Infinity) / attempts;
}

/** The least whole number up to `limit` that passes, by bisection. */
function leastWhere(passes: (value: number) => boolean, limit: number): number | null {
  if (!passes(limit)) return null;
  let failing = 0;
  let passing = limit;
  while (passing - failing > 1) {
    const middle = Math.floor((failing + passing) / 2);
    if (passes(middle)) passing = middle;
    else failing = middle;
  }
  return passing;
}
