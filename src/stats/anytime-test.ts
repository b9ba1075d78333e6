/**
 * The best stake is about the gap over the discordant share. That is unknown, so the purse is split: the large stakes
 * find a clear gap on few tasks, and the small ones a slight gap on thousands.
 */
const STAKES = [
  { stake: 0.015, share: 0.02 },
  { stake: 0.04, share: 0.03 },
  { stake: 0.1, share: 0.05 },
  { stake: 0.2, share: 0.1 },
  { stake: 0.4, share: 0.2 },
  { stake: 0.6, share: 0.2 },
  { stake: 0.8, share: 0.2 },
  { stake: 0.95, share: 0.2 },
];

/** `growth` gives the logarithm of what one stake has multiplied its purse by. */
export function purseAfter(growth: (stake: number) => number): number {
  return STAKES.reduce((purse, { stake, share }) => purse + share * Math.exp(growth(stake)), 0);
}

/**
 * The evidence that the mean of some gains, each at least -1, is above zero: the e-value of the bet in betting.ts.
 * If it is not, the chance that this ever reaches 1/α is at most α, however often gains are added. Their order does
 * not matter, so it needs no record of who looked when.
 */
export function evidenceOfGain(gains: readonly number[]): number {
  return purseAfter((stake) => gains.reduce((total, gain) => total + Math.log1p(stake * gain), 0));
}

/**
 * A two-sided p-value that holds over every look at a growing list of differences between -1 and 1.
 *
 * @example anytimeP([1, 1, 1, 1, 1, 1, 1]) // 0.048, where McNemar's test for one look gives 0.016
 */
export function anytimeP(differences: readonly number[]): number {
  const moved = differences.filter((difference) => difference !== 0);
  return Math.min(1, 2 / (evidenceOfGain(moved) + evidenceOfGain(moved.map((difference) => -difference))));
}
