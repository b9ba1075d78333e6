import { anytimeP } from "../../stats/anytime-test.js";
import { type Interval, meanInterval } from "../../stats/interval.js";
import { isLopsided } from "../../stats/paired-test.js";
import { signFlip } from "../../stats/sign-flip.js";
import { mean, sum } from "../../stats/summary.js";
import { pieceDifferences } from "../comparison/design.js";
import { asFamily, type Corrected } from "../comparison/family.js";
import { sharedAttempts } from "../comparison/pair.js";
import { differences, type Row } from "../matrix.js";
import { type Expense, spendingOf } from "../summary.js";

/** How much more the leader spends on a task than a rival does, in US dollars or seconds. */
export interface SpendingGap extends Corrected {
  measure: Expense;
  rival: string;
  tasks: number;
  gap: number;
  interval: Interval | null;
  p: number;
}

/** Cost is one family of claims, and time another. */
export function spendingGaps(leader: Row, rivals: Row[]): SpendingGap[] {
  return (["cost", "seconds"] as const).flatMap((measure) =>
    asFamily(rivals.flatMap((rival) => spendingGap(leader, rival, measure) ?? [])),
  );
}

/** Null where too little is known of what either spent. */
export function spendingGap(
  leader: Row,
  rival: Row,
  measure: Expense,
): Omit<SpendingGap, keyof Corrected> | null {
  if (!spendingOf(leader, measure) || !spendingOf(rival, measure)) return null;
  const byTask = differences(leader[measure], rival[measure]);
  const gaps = pieceDifferences(leader[measure], rival[measure], leader.design);
  const gap = mean(byTask);
  if (gap === null) return null;
  // Spending is skewed, so one attempt is usually below the mean of many. One attempt each must then agree.
  const matched = isLopsided(sharedAttempts(leader, rival)) ? firstAttemptGaps(leader, rival, measure) : null;
  const pOf = (some: number[]): number => {
    if (sum(some) * gap <= 0) return 1;
    if (!leader.design.growing) return signFlip(some);
    // Spending has no bound to bet within, so over many looks it goes by who spent more.
    const signs = some.map(Math.sign);
    return sum(signs) * gap > 0 ? Math.max(signFlip(some), anytimeP(signs)) : 1;
  };
  const p = Math.max(pOf(gaps), matched ? pOf(matched) : 0);
  return { measure, rival: rival.name, tasks: byTask.length, gap, interval: meanInterval(gaps), p };
}

function firstAttemptGaps(leader: Row, rival: Row, measure: Expense): number[] {
  const theirs = firstAmounts(rival, measure);
  return [...firstAmounts(leader, measure)].flatMap(([task, ours]) => {
    const amount = theirs.get(task);
    return amount === undefined ? [] : [ours - amount];
  });
}

/** By task, what its first scored attempt spent. */
function firstAmounts({ observations }: Row, measure: Expense): Map<string, number> {
  const amounts = new Map<string, number>();
  for (const observation of observations.toSorted((a, b) => a.attempt - b.attempt)) {
    const { task, resolved, [measure]: amount } = observation;
    if (resolved !== null && amount !== undefined && !amounts.has(task)) amounts.set(task, amount);
  }
  return amounts;
}
