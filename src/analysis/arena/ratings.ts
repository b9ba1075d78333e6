import { ALPHA, tCritical, tTwoSided } from "../../stats/distributions.js";
import { effectiveSize } from "../../stats/effective-size.js";
import type { Interval } from "../../stats/interval.js";
import { jackknifeError } from "../../stats/jackknife.js";
import { mcnemar } from "../../stats/mcnemar.js";
import { mean, sum } from "../../stats/summary.js";
import type { ArenaGap, ArenaRating } from "./findings.js";
import type { Fitted } from "./fit.js";
import type { Score, VoteCount } from "./tally.js";

const POINTS_PER_LOG = 400 / Math.LN10;
const AVERAGE_RATING = 1000;
/** With fewer, a run of luck looks like certainty to the jackknife. */
const FEWEST_DECISIVE = 10;
/** In rating points. Less is the rounding of the refits. */
const LEAST_ERROR = 1e-3;

export interface Uncertainty {
  /** The standard error, in rating points. */
  error: number;
  degreesOfFreedom: number;
}

/** The groups, largest first, each with its strongest model first and its log strengths averaging 0. */
export function centredGroups(models: Fitted[]): Fitted[][] {
  return [...new Set(models.map(({ group }) => group))]
    .map((label) => centred(models.filter(({ group }) => group === label)))
    .sort((one, other) => other.length - one.length);
}

/** The average is taken over well-measured models, so that one with a handful of votes does not shake the rest. */
function centred(group: Fitted[]): Fitted[] {
  const steady = coreOf(group).filter(isMeasured);
  const anchors = steady.length > 1 ? steady : group;
  const centre = mean(anchors.map(({ logStrength }) => logStrength)) ?? 0;
  const centres = group[0]?.leftOut.map(
    (_, fold) => mean(anchors.map(({ leftOut }) => leftOut[fold] ?? 0)) ?? 0,
  );
  const level = ({ logStrength }: Fitted): number => Math.round(logStrength * 1e9);
  return group
    .map((model) => ({
      ...model,
      logStrength: model.logStrength - centre,
      leftOut: model.leftOut.map((value, fold) => value - (centres?.[fold] ?? 0)),
    }))
    .sort((one, other) => level(other) - level(one) || one.at - other.at);
}

/** The largest tier. */
function coreOf(group: Fitted[]): Fitted[] {
  return [...new Set(group.map(({ tier }) => tier))]
    .map((label) => group.filter(({ tier }) => tier === label))
    .reduce((largest, tier) => (tier.length > largest.length ? tier : largest));
}

function isMeasured({ wins, losses, folds }: Fitted): boolean {
  return wins + losses >= FEWEST_DECISIVE && folds > 1;
}

/** Null where the jackknife cannot be trusted. */
function uncertaintyOf(leftOut: number[], models: Fitted[]): Uncertainty | null {
  const error = jackknifeError(leftOut) * POINTS_PER_LOG;
  if (!models.every(isMeasured) || error < LEAST_ERROR) return null;
  return { error, degreesOfFreedom: Math.min(...models.map(({ folds }) => folds)) - 1 };
}

function intervalAround(points: number, uncertainty: Uncertainty | null): Interval | null {
  if (!uncertainty) return null;
  const reach = tCritical(uncertainty.degreesOfFreedom) * uncertainty.error;
  return { low: points - reach, high: points + reach };
}

export function ratingsOf(groups: Fitted[][]): ArenaRating[] {
  const total = sum(groups.flat().map(({ logStrength }) => Math.exp(logStrength)));
  return groups.flatMap((group, at) => {
    const core = coreOf(group);
    return group.map((model) => {
      const { name, logStrength, wins, losses, ties } = model;
      const rating = AVERAGE_RATING + logStrength * POINTS_PER_LOG;
      const finite = core.length > 1 && core.includes(model);
      const interval = finite ? intervalAround(rating, uncertaintyOf(model.leftOut, [model])) : null;
      return {
        name,
        strength: Math.exp(logStrength) / total,
        rating,
        interval,
        wins,
        losses,
        ties,
        group: at + 1,
      };
    });
  });
}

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
