import { clopperPearson } from "./clopper-pearson.js";
import type { Interval } from "./interval.js";
import { sum } from "./summary.js";

/** A part of a population, with a random sample of it. */
export interface SampledStratum {
  size: number;
  sampled: number;
  successes: number;
}

export interface StratifiedRate {
  /** Null while any stratum has no sample. */
  rate: number | null;
  interval: Interval;
}

/**
 * A rate from strata that were sampled unevenly: each stratum's rate times its share W, with the exact interval
 * at the effective sample size 1/Σ(W²/m), after Korn and Graubard (1998). An unsampled stratum spans 0 to 1.
 *
 * @example stratifiedRate([{ size: 60, sampled: 6, successes: 3 }, { size: 40, sampled: 4, successes: 0 }])
 * // 0.3, from 0.067 to 0.652
 */
export function stratifiedRate(strata: SampledStratum[], intervalOf = clopperPearson): StratifiedRate {
  const seen = strata.filter(({ sampled }) => sampled > 0);
  const seenSize = sum(seen.map(({ size }) => size));
  if (seenSize === 0) return { rate: null, interval: { low: 0, high: 1 } };
  const rate = sum(seen.map(({ size, sampled, successes }) => size * (successes / sampled))) / seenSize;
  const effective = 1 / sum(seen.map(({ size, sampled }) => (size / seenSize) ** 2 / sampled));
  const { low, high } = intervalOf(rate * effective, effective);
  const share = seenSize / sum(strata.map(({ size }) => size));
  return {
    rate: share === 1 ? rate : null,
    interval: { low: share * low, high: share * high + (1 - share) },
  };
}
