import { narrowed, type Results, testedPart } from "../../domain/results.js";
import { isPlainPurpose } from "../../domain/trial.js";
import type { Figures } from "../findings.js";
import { isScored, matrixOf } from "../matrix.js";
import type { Economics } from "../merge/merge-cost.js";
import { type ReviewFindings, reviewFindings } from "../merge/review-findings.js";
import { submissionsOf } from "../merge/submissions.js";
import type { RaceFindings } from "../racing/race-findings.js";
import { cappedInReview, cappedRivals } from "./caps.js";
import { reviewEvidence } from "./evidence.js";
import { type RecommendOptions, recommendOnTests } from "./on-tests.js";
import { priorFor } from "./prior.js";
import { type Recommendation, recommend } from "./recommend.js";

/** The one answer, which every output gives. */
export interface ChosenPick {
  /** The agent to use: by reviews once there are enough, and until then by tests. Null after a tie. */
  pick: string | null;
  /** Too few patches are reviewed, so any pick rests on tests alone. */
  provisional: boolean;
  /** A race says more than the plain rates do, so what the tests say is its word. */
  ledByRace: boolean;
  /** The agents that could take the pick if the trials that a cap stopped had gone on to succeed. */
  heldByCaps: string[];
  review: ReviewFindings;
  /** On the same evidence as `pick`, with any prior and weights. */
  recommendation: Recommendation | null;
}

/** Reviews outrank a race, and a race outranks plain rates that rest on fewer tasks. */
export function choosePick(
  results: Results,
  figures: Figures,
  race: RaceFindings | undefined,
  economics: Economics,
  options: RecommendOptions = {},
): ChosenPick {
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
  let { recommendation } = figures;
  if (review.decision) recommendation = onReviews(review, results, options);
  else if (leading) recommendation = onRace(leading, results, options);
  if (review.decision) heldByCaps = cappedInReview(rows, review);
  else if (leading)
    heldByCaps = cappedRivals(rows, [leading.pick, ...leading.level], leading.worth ?? undefined);
  return {
    pick,
    provisional: review.decision === null && (review.agents.length > 0 || leading !== undefined),
    ledByRace: leading !== undefined,
    heldByCaps,
    review,
    recommendation,
  };
}

function onReviews(
  { agents, decision }: ReviewFindings,
  { systems }: Results,
  options: RecommendOptions,
): Recommendation | null {
  const worth = decision?.basis === "value" ? options.worth : undefined;
  const compared = agents.filter(({ name }) => !decision?.notCompared.includes(name));
  if (compared.every(({ rate }) => rate === 0)) return null;
  const rates = compared.map(({ name, rate, variance, interval: { low, high }, sampled, patches, cost }) => {
    // A stopped racer has only its interval to go by.
    const spread = variance ?? ((high - low) / 4) ** 2;
    return {
      name,
      rate: rate ?? (low + high) / 2,
      variance: spread,
      reviews: sampled,
      unreviewed: patches - sampled,
      cost: cost && cost.agent + (cost.review ?? 0),
      costVariance: Math.max(0, (cost?.valueVariance ?? 0) - spread * (worth ?? 0) ** 2),
    };
  });
  const { tasksPerMonth, prior } = options;
  return recommend(reviewEvidence(rates), {
    worth,
    tasksPerMonth,
    pick: decision?.pick,
    prior: priorFor(systems, prior),
  });
}

/** A belief, unlike a test, does not depend on why the trials stopped, so a race's count like any others. */
function onRace(race: RaceFindings, results: Results, options: RecommendOptions): Recommendation | null {
  const racers = new Set(race.agents.map(({ name }) => name));
  const { rows, tasks } = matrixOf(
    narrowed(
      testedPart(results),
      ({ system, purpose }) => racers.has(system) && (purpose === "race" || isPlainPurpose(purpose)),
    ),
  );
  const worth = race.basis === "value" ? (race.worth ?? undefined) : undefined;
  return recommendOnTests(rows.filter(isScored), tasks, race.pick, { ...options, worth });
}

/** The race judged more tasks than the plain lead rests on, or it preferred an agent with few plain trials to that leader. */
export function isRaceSurer(race: RaceFindings | undefined, { decision, systems }: Figures): boolean {
  if (!race) return false;
  const pickTasks = systems.find(({ name }) => name === race.pick)?.tasks ?? 0;
  const racedLeader = race.finished && race.agents.some(({ name }) => name === decision.leader);
  return race.tasks > (decision.lead?.tasks ?? 0) || (racedLeader && race.tasks > pickTasks);
}
