/** The bound is tightest at about 30 observations. */
const TUNING = 0.27;

/** The gap between two means of at least `sampled` observations each, with its standard error. */
export interface Gap {
  value: number;
  error: number;
  sampled: number;
}

/**
 * Whether the gap is larger than chance makes it, at any size of the samples, in all but `alpha` of cases (the normal
 * mixture of Robbins, 1970). At 30 observations and 5% that takes 3.04 standard errors, where a single look takes 1.96.
 */
export function isBeyondChance({ value, error, sampled }: Gap, alpha: number): boolean {
  const spread = sampled * TUNING;
  const bound = Math.sqrt((1 + 1 / spread) * Math.log((1 + spread) / alpha ** 2));
  // Were the means equal, the gap itself would be part of the spread. Small samples need that allowance.
  return value > bound * Math.sqrt(error ** 2 + value ** 2 / (2 * sampled));
}
