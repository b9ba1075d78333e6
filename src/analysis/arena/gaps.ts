import { ALPHA, tTwoSided } from "../../stats/distributions.js";
import { effectiveSize } from "../../stats/effective-size.js";
import { mcnemar } from "../../stats/mcnemar.js";
import { sum } from "../../stats/summary.js";
import type { ArenaGap } from "./findings.js";
import type { Fitted } from "./fit.js";
import { intervalAround, POINTS_PER_LOG, uncertaintyOf } from "./ratings.js";
import type { Score, VoteCount } from "./tally.js";

export function gapBetween(a: Fitted, b: Fitted, tally: VoteCount): ArenaGap {
  const pairing = tally.between(a, b);
  const scores = [...(pairing?.scores.values() ?? [])];
  const gap = (a.logStrength - b.logStrength) * POINTS_PER_LOG;
  const leftOut = a.leftOut.map((value, fold) => value - (b.leftOut[fold] ?? 0));
  const uncertainty = a.tier === b.tier ? uncertaintyOf(leftOut, [a, b]) : null;
  const p = uncertainty
    ? tTwoSided(gap / uncertainty.error, uncertainty.degreesOfFreedom)
    : signTest(scores, a.at < b.at);
  const decisive = scores.map(({ winsA, winsB }) => ({ successes: winsA, size: winsA + winsB }));
  return {
    a: a.name,
    b: b.name,
    gap,
    interval: intervalAround(gap, uncertainty),
    p,
    separable: p !== null && p < ALPHA,
    votes: sum(scores.map(({ winsA, winsB, ties }) => winsA + winsB + ties)),
    decisive: sum(decisive.map(({ size }) => size)),
    effective: effectiveSize(decisive),
    indirect: pairing === undefined,
    setup: (["differs", "not-logged", "same"] as const).find((match) => pairing?.setups.has(match)) ?? null,
  };
}

/** Without a jackknife the pair's own votes decide, each prompt counting once. They can only speak for the higher. */
function signTest(scores: Score[], higherIsA: boolean): number | null {
  if (scores.length === 0) return null;
  const leads = scores.map(({ winsA, winsB }) => (higherIsA ? winsA - winsB : winsB - winsA));
  const won = leads.filter((lead) => lead > 0).length;
  const lost = leads.filter((lead) => lead < 0).length;
  return won > lost ? mcnemar(won, lost) : 1;
}
