import { seededRandom, shuffled } from "./random.js";
import { sum } from "./summary.js";

const SHUFFLES = 1999;
const TOLERANCE = 1e-9;

/**
 * The one-sided p-value of the permutation test (Pitman, 1937) that `later` lies below `earlier`.
 *
 * If both come from one source, any split of all the values into two such groups was as likely. This is the share
 * of seeded splits whose later group is at least as low, with the one that was seen counted among them.
 */
export function chanceOfDrop(earlier: readonly number[], later: readonly number[]): number {
  const [all, seen, random] = [[...earlier, ...later], sum(later), seededRandom(1)];
  let asLow = 1;
  for (let round = 0; round < SHUFFLES; round++)
    if (sum(shuffled(all, random).slice(0, later.length)) <= seen + TOLERANCE) asLow++;
  return asLow / (SHUFFLES + 1);
}
