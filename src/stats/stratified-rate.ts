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
  /** Of the rate, as an estimate for new members. Null with it. */
  variance: number | null;
  interval: Interval;
}

/**
 * A rate from strata that were sampled unevenly: each stratum's rate times its share. The interval is the exact one at
 * the size of a plain sample with the same variance, after Korn and Graubard (1998). An unsampled stratum spans 0 to 1.
 *
 * @example stratifiedRate([{ size: 18, sampled: 3, successes: 0 }, { size: 17, sampled: 7, successes: 1 },
 *   { size: 25, sampled: 10, successes: 9 }]) // 0.4155, from 0.2311 to 0.6190
 */
export function stratifiedRate(strata: SampledStratum[], intervalOf = clopperPearson): StratifiedRate {
  const seen = strata.filter(({ sampled }) => sampled > 0);
  const seenSize = sum(seen.map(({ size }) => size));
  if (seenSize === 0) return { rate: null, variance: null, interval: { low: 0, high: 1 } };
  const rate = sum(seen.map(({ size, sampled, successes }) => size * (successes / sampled))) / seenSize;
  // Half a success and half a failure, so that a sample that is all alike still has a variance.
  const { ofMembers, ofSample } = variancesOf(
    seen.map((stratum) => ({ ...stratum, rate: (stratum.successes + 0.5) / (stratum.sampled + 1) })),
  );
  const variance = ofMembers + ofSample;
  const effective = (seenSize * ofMembers) / variance;
  const { low, high } = intervalOf(rate * effective, effective);
  const share = seenSize / sum(strata.map(({ size }) => size));
  return {
    ...(share === 1 ? { rate, variance } : { rate: null, variance: null }),
    interval: { low: share * low, high: share * high + (1 - share) },
  };
}

/** The variance that would remain with every member sampled, and what comes of sampling only some. */
export function variancesOf(
  strata: { size: number; sampled: number; rate: number }[],
): Record<"ofMembers" | "ofSample", number> {
  const total = sum(strata.map(({ size }) => size));
  const overall = sum(strata.map(({ size, rate }) => size * rate)) / total;
  return {
    ofMembers: (overall * (1 - overall)) / total,
    ofSample: sum(
      strata.map(
        ({ size, sampled, rate }) => (size / total) ** 2 * (1 / sampled - 1 / size) * rate * (1 - rate),
      ),
    ),
  };
}
