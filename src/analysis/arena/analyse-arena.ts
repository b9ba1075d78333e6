import type { Vote } from "../../domain/votes.js";
import { ALPHA } from "../../stats/distributions.js";
import { holm } from "../../stats/holm.js";
import { sum } from "../../stats/summary.js";
import { neighboursOf } from "../order.js";
import type { ArenaFindings, ArenaGap } from "./findings.js";
import { type Fitted, fitModels } from "./fit.js";
import { pairsToSample, promptsToSample } from "./next.js";
import { centredGroups, gapBetween, ratingsOf } from "./ratings.js";
import { VoteCount } from "./tally.js";

/** Ratings from pairwise votes, and what the votes do and do not establish. docs/methods.md explains how. */
export function analyseArena(votes: readonly Vote[]): ArenaFindings {
  const tally = new VoteCount(votes);
  const groups = centredGroups(fitModels(tally));
  const [main = [], ...apart] = groups;
  const fromLeader = gapsFromLeader(main, tally);
  const beaten = new Set(fromLeader.filter(({ separable }) => separable).map(({ b }) => b));
  const standing = {
    votes: sum(Object.values(tally.setups)),
    decisive: sum(tally.models.map(({ wins }) => wins)),
    prompts: tally.prompts.filter((prompt) => prompt !== undefined).length || null,
    ratings: ratingsOf(groups),
    shortlist: namesOf([...main.filter(({ name }) => !beaten.has(name)), ...apart.flat()]),
    adjacent: groups.flatMap(neighboursOf).map(([upper, lower]) => gapBetween(upper, lower, tally)),
    fromLeader,
    groups: groups.map(namesOf),
    neverLost: namesOf(groups.flat().filter(({ wins, losses }) => losses === 0 && wins > 0)),
    neverWon: namesOf(groups.flat().filter(({ wins, losses }) => wins === 0 && losses > 0)),
    setups: tally.setups,
  };
  return { ...standing, next: { pairs: pairsToSample(standing), prompts: promptsToSample(standing, tally) } };
}

function gapsFromLeader([leader, ...rest]: Fitted[], tally: VoteCount): ArenaGap[] {
  const gaps = leader ? rest.map((model) => gapBetween(leader, model, tally)) : [];
  const corrected = holm(gaps.map(({ p }) => p ?? 1));
  return gaps.map((gap, at) => ({ ...gap, separable: (corrected[at] ?? 1) < ALPHA }));
}

function namesOf(models: Fitted[]): string[] {
  return models.map(({ name }) => name);
}
