import { ALPHA } from "../../stats/distributions.js";
import { differenceInterval, type Interval, type Moments, momentsOf } from "../../stats/interval.js";
import { mcnemar } from "../../stats/mcnemar.js";
import { pairedTest } from "../../stats/paired-test.js";
import { sum } from "../../stats/summary.js";
import { at, type PerTask } from "../matrix.js";
import { settled } from "../order.js";
import { type Design, pieceDifferences, widest } from "./design.js";

export interface Side {
  name: string;
  rates: PerTask;
  /** The attempts behind each rate. */
  scored: ArrayLike<number>;
  design?: Design | undefined;
}

/** Two systems on the tasks scored for both. */
export interface Pair {
  a: string;
  b: string;
  tasks: number;
  /** Tasks scored for one of the two alone. */
  dropped: number;
  /** Tasks on which that side did better: with one attempt, those that it alone solved. */
  onlyA: number;
  onlyB: number;
  /** `a` minus `b`. Null where they share no task. */
  gap: number | null;
  interval: Interval;
  /** Two-sided: McNemar's exact test, or the sign-flip test where attempts were averaged. In a store it allows for looking again. */
  p: number;
  /** p is below 0.05, with no correction for other comparisons. */
  separable: boolean;
}

/** What one pass over two rows gives: the moments of their differences, and their overlap. */
export interface Overlap extends Moments {
  dropped: number;
  onlyA: number;
  onlyB: number;
  solvedByA: number;
  solvedByBoth: number;
}

/** A smaller difference is rounding. */
const TIE = 1e-12;

/** Runs for every task of every pair, hence the plain loop. */
export function overlapOf(a: PerTask, b: PerTask): Overlap {
  let count = 0;
  let sum = 0;
  let sumOfSquares = 0;
  let dropped = 0;
  let onlyA = 0;
  let onlyB = 0;
  let solvedByA = 0;
  let solvedByBoth = 0;
  for (let column = 0; column < a.length; column++) {
    const first = a[column] ?? Number.NaN;
    const second = b[column] ?? Number.NaN;
    const difference = first - second;
    if (Number.isNaN(difference)) {
      if (Number.isNaN(first) !== Number.isNaN(second)) dropped += 1;
      continue;
    }
    count += 1;
    sum += difference;
    sumOfSquares += difference * difference;
    if (difference > TIE) onlyA += 1;
    if (difference < -TIE) onlyB += 1;
    solvedByA += first;
    solvedByBoth += first * second;
  }
  return { count, sum: settled(sum), sumOfSquares, dropped, onlyA, onlyB, solvedByA, solvedByBoth };
}

/** Each side's attempts at the tasks scored for both. */
export function sharedAttempts(a: Side, b: Side): number[] {
  let byA = 0;
  let byB = 0;
  for (let column = 0; column < a.rates.length; column++) {
    if (Number.isNaN(at(a.rates, column) - at(b.rates, column))) continue;
    byA += at(a.scored, column);
    byB += at(b.scored, column);
  }
  return [byA, byB];
}

export function comparePair(a: Side, b: Side, overlap = overlapOf(a.rates, b.rates)): Pair {
  const { count, dropped, onlyA, onlyB } = overlap;
  const { p, interval } = tested(a, b, overlap);
  return {
    a: a.name,
    b: b.name,
    tasks: count,
    dropped,
    onlyA,
    onlyB,
    gap: count === 0 ? null : overlap.sum / count,
    interval,
    p,
    separable: p < ALPHA,
  };
}

function tested(a: Side, b: Side, overlap: Overlap): Pick<Pair, "p" | "interval"> {
  const { growing, pieces } = a.design ?? {};
  const { onlyA, onlyB, sumOfSquares } = overlap;
  const interval = differenceInterval(overlap);
  if (!growing && !pieces && sumOfSquares === onlyA + onlyB) return { p: mcnemar(onlyA, onlyB), interval };
  const gaps = pieceDifferences(a.rates, b.rates, a.design);
  const p = pairedTest(gaps, sharedAttempts(a, b), growing);
  if (!pieces) return { p, interval };
  // The gap that is shown goes by tasks, and the pieces must not prove its opposite.
  return {
    p: sum(gaps) * overlap.sum > 0 ? p : 1,
    interval: widest(interval, differenceInterval(momentsOf(gaps))),
  };
}
