/** The bound is tightest at about 30 observations. */
const TUNING = 0.27;

/**
 * How many standard errors a mean of `size` observations must lie from zero, so that by chance it ever does, at any
 * size, in no more than `alpha` of cases (the normal mixture of Robbins, 1970).
 *
 * @example mixtureBound(30, 0.05) // 3.04, where a single look takes 1.96
 */
export function mixtureBound(size: number, alpha: number): number {
  const spread = size * TUNING;
  return Math.sqrt((1 + 1 / spread) * Math.log((1 + spread) / alpha ** 2));
}
