import { anytimeP } from "./anytime-test.js";
import { differenceP, momentsOf } from "./interval.js";
import { signFlip } from "./sign-flip.js";

/** Up to this ratio between two sides' attempts, the sign-flip test keeps its level. */
const MOST_UNEVEN = 2;

/** Whether one side had far more attempts than another. Each number is one side's total. */
export function isLopsided(attempts: readonly number[]): boolean {
  return Math.max(...attempts) > MOST_UNEVEN * Math.min(...attempts);
}

/**
 * The two-sided p-value of a gap in pass rate, from per-task differences and each side's total of attempts.
 *
 * The sign-flip test presumes that equals differ as much one way as the other, which is untrue of one attempt
 * against the mean of ten. At a pass rate of 90%, the single attempt is often a little ahead and seldom far behind,
 * and on ten tasks it would beat its own twin one time in four. So there the gap's interval must agree.
 * Where the differences are `growing`, so must a test that holds over every look.
 *
 * @example pairedTest([0.1, 0.1, 0.1, 0.1, 0.1, 0.1], [6, 60]) // 0.69, where `signFlip` gives 0.031
 */
export function pairedTest(
  differences: readonly number[],
  attempts: readonly number[],
  growing = false,
): number {
  const p = Math.max(signFlip(differences), growing ? anytimeP(differences) : 0);
  return isLopsided(attempts) ? Math.max(p, differenceP(momentsOf(differences))) : p;
}
