import { tCritical, tTwoSided } from "./distributions.js";

/** A 95% interval. */
export interface Interval {
  low: number;
  high: number;
}

/** All that an interval needs to know of a sample. */
export interface Moments {
  count: number;
  sum: number;
  sumOfSquares: number;
}

const RATE_PADDING = [0, 0, 1, 1];
const GAP_PADDING = [-1, 1];

export function momentsOf(values: Iterable<number>): Moments {
  const moments = { count: 0, sum: 0, sumOfSquares: 0 };
  for (const value of values) {
    moments.count += 1;
    moments.sum += value;
    moments.sumOfSquares += value * value;
  }
  return moments;
}

/**
 * The interval of a pass rate, from each task's mean over its attempts.
 *
 * Ten passes out of ten have no variance, so the textbook interval would be 100% to 100%. Adding two failed
 * and two passed pseudo-tasks, as Agresti and Coull (1998) do for a proportion, keeps it honest.
 *
 * @example rateInterval([1, 1, 1, 1, 1, 1, 1, 1, 1, 1]) // 0.646 to 1
 */
export function rateInterval(taskMeans: Iterable<number>): Interval {
  return paddedInterval(momentsOf(taskMeans), RATE_PADDING, { low: 0, high: 1 });
}

/**
 * The interval of the gap between two pass rates, from the moments of the per-task differences.
 * One pseudo-task is won by each side.
 *
 * @example differenceInterval(momentsOf([0, 0, 0, 0, 0, 0, 0, 0, 0, 0])) // -0.267 to 0.267
 */
export function differenceInterval(differences: Moments): Interval {
  return paddedInterval(differences, GAP_PADDING, { low: -1, high: 1 });
}

/** The two-sided p-value that goes with `differenceInterval`: below 0.05 just when that leaves out zero. */
export function differenceP(differences: Moments): number {
  if (differences.count < 2) return 1;
  const { centre, error } = paddedMean(differences, GAP_PADDING);
  return tTwoSided(centre / error, differences.count - 1);
}

/** Student's interval for a mean that has no bounds, such as a cost. Null below two values. */
export function meanInterval(values: Iterable<number>): Interval | null {
  const sample = momentsOf(values);
  if (sample.count < 2) return null;
  const reach = tCritical(sample.count - 1) * Math.sqrt(populationVariance(sample) / (sample.count - 1));
  return { low: sample.sum / sample.count - reach, high: sample.sum / sample.count + reach };
}

function paddedInterval(sample: Moments, pseudoTasks: number[], bounds: Interval): Interval {
  const { centre, error } = paddedMean(sample, pseudoTasks);
  const reach = tCritical(sample.count - 1) * error;
  return { low: Math.max(bounds.low, centre - reach), high: Math.min(bounds.high, centre + reach) };
}

function paddedMean(sample: Moments, pseudoTasks: number[]): { centre: number; error: number } {
  const padding = momentsOf(pseudoTasks);
  const padded = {
    count: sample.count + padding.count,
    sum: sample.sum + padding.sum,
    sumOfSquares: sample.sumOfSquares + padding.sumOfSquares,
  };
  return { centre: padded.sum / padded.count, error: Math.sqrt(populationVariance(padded) / padded.count) };
}

function populationVariance({ count, sum, sumOfSquares }: Moments): number {
  return Math.max(0, sumOfSquares / count - (sum / count) ** 2);
}
