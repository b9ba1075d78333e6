import standardCdf from "@stdlib/stats-base-dists-normal-cdf";

/** What is believed of an unknown quantity: a normal curve. */
export interface Belief {
  mean: number;
  deviation: number;
}

/** Standard deviations beyond which a curve has nothing left to add. */
const REACH = 5;
const STEPS = 100;

/**
 * The chance that no other is more than `margin` above `chosen`, where all are independent.
 *
 * @example chanceWithin(0, { mean: 1, deviation: 1 }, [{ mean: 0, deviation: 1 }]) // 0.760
 */
export function chanceWithin(margin: number, chosen: Belief, others: Belief[]): number {
  const rivals = withinReach(chosen, others);
  const density = (z: number): number => Math.exp((-z * z) / 2);
  const holds = (z: number): number => allBelow(chosen.mean + z * chosen.deviation + margin, rivals);
  return integral((z) => density(z) * holds(z), -REACH, REACH) / integral(density, -REACH, REACH);
}

/**
 * How far `chosen` falls short of the highest, on average.
 *
 * @example expectedShortfall({ mean: 0, deviation: 1 }, [{ mean: 0, deviation: 1 }]) // 0.564
 */
export function expectedShortfall(chosen: Belief, others: Belief[]): number {
  const rivals = withinReach(chosen, others);
  if (rivals.length === 0) return 0;
  const top = Math.max(...rivals.map(({ mean, deviation }) => mean + REACH * deviation));
  const liesBetween = (x: number): number => allBelow(x, [chosen]) * (1 - allBelow(x, rivals));
  return integral(liesBetween, chosen.mean - REACH * chosen.deviation, top);
}

function withinReach(chosen: Belief, others: Belief[]): Belief[] {
  return others.filter(
    ({ mean, deviation }) => chosen.mean - mean < REACH * Math.hypot(deviation, chosen.deviation),
  );
}

function allBelow(x: number, beliefs: Belief[]): number {
  let chance = 1;
  for (const { mean, deviation } of beliefs) chance *= standardCdf(x, mean, deviation);
  return chance;
}

/** By midpoints, which suit a smooth curve that dies away at both ends. */
function integral(height: (x: number) => number, from: number, to: number): number {
  const width = (to - from) / STEPS;
  let total = 0;
  for (let step = 0; step < STEPS; step++) total += height(from + (step + 0.5) * width);
  return total * width;
}
