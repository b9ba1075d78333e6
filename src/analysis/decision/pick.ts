import { type Results, testedPart } from "../../domain/results.js";
import type { Figures } from "../findings.js";
import { matrixOf } from "../matrix.js";
import type { Economics } from "../merge/merge-cost.js";
import { type ReviewFindings, reviewFindings } from "../merge/review-findings.js";
import { submissionsOf } from "../merge/submissions.js";
import type { RaceFindings } from "../racing/race-findings.js";
import { cappedInReview, cappedRivals } from "./caps.js";

/** The one answer, which every output gives. */
export interface Answer {
  /** The agent to use: by reviews once there are enough, and until then by tests. Null after a tie. */
  pick: string | null;
  /** Too few patches are reviewed, so any pick rests on tests alone. */
  provisional: boolean;
  /** A race says more than the plain rates do, so what the tests say is its word. */
  ledByRace: boolean;
  /** The agents that could take the pick if the trials that a cap stopped had gone on to succeed. */
  heldByCaps: string[];
  review: ReviewFindings;
}

/** Reviews outrank a race, and a race outranks plain rates that rest on fewer tasks. */
export function choosePick(
  results: Results,
  figures: Figures,
  race: RaceFindings | undefined,
  economics: Economics,
): Answer {
  const { decision } = figures;
  const leading = isRaceSurer(race, figures) ? race : undefined;
  const favourite = leading ? leading.pick : (decision.pick ?? decision.leader);
  const { barelyTried } = decision;
  const { submissions, reviews, dropped } = submissionsOf(results);
  const stopped = race?.agents.filter(({ exit }) => exit).map(({ name }) => name);
  const review = reviewFindings(submissions, reviews, economics, {
    dropped,
    favourite,
    barelyTried,
    stopped,
  });
  const stronger = review.decision ?? leading;
  // A name never breaks a tie.
  const pick = stronger?.level.length ? null : (stronger ?? decision).pick;
  const { rows } = matrixOf(testedPart(results));
  let { heldByCaps } = decision;
  if (review.decision) heldByCaps = cappedInReview(rows, review);
  else if (leading)
    heldByCaps = cappedRivals(rows, [leading.pick, ...leading.level], leading.worth ?? undefined);
  return {
    pick,
    provisional: review.decision === null && (review.agents.length > 0 || leading !== undefined),
    ledByRace: leading !== undefined,
    heldByCaps,
    review,
  };
}

/** The race judged more tasks than the plain lead rests on, or it preferred an agent with few plain trials to that leader. */
export function isRaceSurer(race: RaceFindings | undefined, { decision, systems }: Figures): boolean {
  if (!race) return false;
  const pickTasks = systems.find(({ name }) => name === race.pick)?.tasks ?? 0;
  const racedLeader = race.finished && race.agents.some(({ name }) => name === decision.leader);
  return race.tasks > (decision.lead?.tasks ?? 0) || (racedLeader && race.tasks > pickTasks);
}
