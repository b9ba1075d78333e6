import { ALPHA, betaDensity } from "./distributions.js";
import type { Interval } from "./interval.js";

const HALVINGS = 30;

/**
 * An interval of a proportion that holds wherever the sample was stopped, even if its results decided that
 * (Robbins, 1970). It keeps each rate under which the sample is at least α times as likely as under a rate drawn
 * at random. That ratio is the density of Beta(successes + 1, failures + 1).
 *
 * @example anytimeInterval(0, 10) // 0 to 0.417, where Clopper and Pearson's ends at 0.308
 */
export function anytimeInterval(successes: number, trials: number): Interval {
  const failures = trials - successes;
  const isKept = (rate: number): boolean => betaDensity(rate, successes + 1, failures + 1) >= ALPHA;
  const seen = successes / trials;
  return {
    low: successes <= 0 ? 0 : edgeBetween(seen, 0, isKept),
    high: failures <= 0 ? 1 : edgeBetween(seen, 1, isKept),
  };
}

function edgeBetween(kept: number, refused: number, isKept: (rate: number) => boolean): number {
  let inside = kept;
  let outside = refused;
  for (let halving = 0; halving < HALVINGS; halving++) {
    const middle = (inside + outside) / 2;
    if (isKept(middle)) inside = middle;
    else outside = middle;
  }
  return outside;
}
