import betaPdf from "@stdlib/stats-base-dists-beta-pdf";
import betaQuantile from "@stdlib/stats-base-dists-beta-quantile";
import binomialCdf from "@stdlib/stats-base-dists-binomial-cdf";
import standardCdf from "@stdlib/stats-base-dists-normal-cdf";
import standardQuantile from "@stdlib/stats-base-dists-normal-quantile";
import tCdf from "@stdlib/stats-base-dists-t-cdf";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";

/** The share of false alarms that every test and interval allows. */
export const ALPHA = 0.05;

const criticalValues = new Map<number, number>();

/** Standard errors on each side of a 95% interval, by Student's t. Infinite without a degree of freedom. */
export function tCritical(degreesOfFreedom: number): number {
  if (degreesOfFreedom <= 0) return Infinity;
  // Thousands of pairs ask for the same few values, and inverting t is slow.
  const value = criticalValues.get(degreesOfFreedom) ?? tQuantile(1 - ALPHA / 2, degreesOfFreedom);
  criticalValues.set(degreesOfFreedom, value);
  return value;
}

export function betaDensity(x: number, a: number, b: number): number {
  return betaPdf(x, a, b);
}

export function inverseBeta(probability: number, a: number, b: number): number {
  return betaQuantile(probability, a, b);
}

/** The chance of at most `successes` in `trials`. */
export function binomialAtMost(successes: number, trials: number, chance: number): number {
  return binomialCdf(successes, trials, chance);
}

export function normalCdf(z: number): number {
  return standardCdf(z, 0, 1);
}

export function normalQuantile(probability: number): number {
  return standardQuantile(probability, 0, 1);
}

/** The chance that Student's t lies at least this far from 0. */
export function tTwoSided(t: number, degreesOfFreedom: number): number {
  return 2 * tCdf(-Math.abs(t), degreesOfFreedom);
}
