import { bradleyTerry, type Contest, type FitOptions } from "../../stats/bradley-terry.js";
import { seededRandom, shuffled } from "../../stats/random.js";
import type { ArenaModel, VoteCount } from "./tally.js";

/** Beyond this many prompts, they are dealt into this many folds and left out a fold at a time. */
const MOST_FOLDS = 200;
const REFIT_TOLERANCE = 1e-7;

export interface Fitted extends ArenaModel {
  logStrength: number;
  /** The log strength without each fold of prompts. */
  leftOut: number[];
  /** How many folds hold a vote on it. */
  folds: number;
  /** Models with the same label are linked by votes. */
  group: number;
  /** Models with the same label have a finite gap. Between tiers every vote went one way. */
  tier: number;
}

/** Fits all votes, and then all but each fold of prompts in turn. */
export function fitModels(tally: VoteCount): Fitted[] {
  const players = tally.models.length;
  const { whole, folds } = contestsOf(tally);
  const start = finiteFit(players, whole, {});
  const refits = folds.map((fold) => {
    const rest = whole.map((contest) => without(contest, fold.get(contest)));
    const met = rest.filter(({ winsA, winsB }) => winsA + winsB > 0);
    return finiteFit(players, met, { start, tolerance: REFIT_TOLERANCE });
  });
  const present = folds.map((fold) => new Set([...fold.keys()].flatMap(({ a, b }) => [a, b])));
  const groups = linkedGroups(players, whole);
  const tiers = mutualReach(players, whole);
  return tally.models.map((model, at) => ({
    ...model,
    logStrength: start[at] ?? 0,
    leftOut: refits.map((refit) => refit[at] ?? 0),
    folds: present.filter((models) => models.has(at)).length,
    group: groups[at] ?? 0,
    tier: tiers[at] ?? 0,
  }));
}

type Wins = Pick<Contest, "winsA" | "winsB">;

function contestsOf(tally: VoteCount): { whole: Contest[]; folds: Map<Contest, Wins>[] } {
  const folds = Array.from(
    { length: Math.min(MOST_FOLDS, tally.prompts.length) },
    () => new Map<Contest, Wins>(),
  );
  const foldOf = shuffled(
    tally.prompts.map((_, at) => folds[at % folds.length]),
    seededRandom(1),
  );
  const whole = tally.pairings.map(({ a, b, scores }) => {
    const contest = { a: a.at, b: b.at, winsA: 0, winsB: 0 };
    for (const [prompt, { winsA, winsB, ties }] of scores) {
      const share = foldOf[prompt]?.get(contest) ?? { winsA: 0, winsB: 0 };
      foldOf[prompt]?.set(contest, share);
      for (const wins of [contest, share]) {
        wins.winsA += winsA + ties / 2;
        wins.winsB += winsB + ties / 2;
      }
    }
    return contest;
  });
  return { whole, folds };
}

function without(contest: Contest, part: Wins | undefined): Contest {
  return part
    ? { ...contest, winsA: contest.winsA - part.winsA, winsB: contest.winsB - part.winsB }
    : contest;
}

/**
 * A model that won every vote has no finite strength. One imagined tie between each two tiers that met, spread
 * over their pairs, gives it one. Where all models are in one tier, as is usual, nothing is added.
 */
function finiteFit(players: number, contests: Contest[], options: FitOptions): Float64Array {
  const tiers = mutualReach(players, contests);
  const border = ({ a, b }: Contest): string => [tiers[a], tiers[b]].sort().join();
  const crosses = ({ a, b }: Contest): boolean => tiers[a] !== tiers[b];
  const crossings = new Map<string, number>();
  for (const key of contests.filter(crosses).map(border)) crossings.set(key, (crossings.get(key) ?? 0) + 1);
  const eased = contests.map((contest) => {
    if (!crosses(contest)) return contest;
    const share = 0.5 / (crossings.get(border(contest)) ?? 1);
    return { ...contest, winsA: contest.winsA + share, winsB: contest.winsB + share };
  });
  return bradleyTerry(players, eased, options);
}

/** For each player, the lowest position among those that some chain of contests links it to. */
function linkedGroups(players: number, contests: readonly Contest[]): number[] {
  return mutualReach(
    players,
    contests.map((contest) => ({ ...contest, winsA: 1, winsB: 1 })),
  );
}

/** For each player, the lowest position among those that it both beat and lost to, through any chain of wins. */
function mutualReach(players: number, contests: readonly Contest[]): number[] {
  const beat = Array.from({ length: players }, (): number[] => []);
  const lostTo = Array.from({ length: players }, (): number[] => []);
  const link = (winner: number, loser: number): void => {
    beat[winner]?.push(loser);
    lostTo[loser]?.push(winner);
  };
  for (const { a, b, winsA, winsB } of contests) {
    if (winsA > 0) link(a, b);
    if (winsB > 0) link(b, a);
  }
  const labels = Array.from({ length: players }, () => -1);
  for (let player = 0; player < players; player++) {
    if (labels[player] !== -1) continue;
    const above = reachable(player, lostTo);
    for (const other of reachable(player, beat)) if (above.has(other)) labels[other] = player;
  }
  return labels;
}

function reachable(start: number, edges: number[][]): Set<number> {
  const seen = new Set([start]);
  for (const node of seen) for (const next of edges[node] ?? []) seen.add(next);
  return seen;
}
