import {
  membersOf,
  reviewsByChange,
  type Stratum,
  sampleSize,
  splitStrata,
} from "../analysis/merge/sample.js";
import { changeId, type Draw, type Review, type Submission } from "../domain/review.js";
import { type Random, shuffled } from "../stats/random.js";

/** The human's rate is a yardstick and no candidate, which at this weight gets half as many reviews. */
const HUMAN_WEIGHT = 1 / 4;
/** Failed patches are nearly all rejected, so their verdicts vary less, and they too get half as many. */
const FAILED_WEIGHT = 1 / 4;
const SHUFFLED_TOGETHER = 12;
const FRESH_PER_SECOND_OPINION = 4;

export interface Backlog {
  submissions: Submission[];
  reviews: Review[];
  /** Changes that are out with a colleague, and so come last. */
  sentAway: Set<string>;
}

/** What to put before a reviewer, or before a colleague whose name is unknown (null), first things first. */
export function reviewOrder(
  backlog: Backlog,
  reviewer: string | null,
  random: Random,
  limit = Number.POSITIVE_INFINITY,
): Draw[] {
  const fresh = narrowingOrder(splitStrata(backlog.submissions, backlog.reviews), backlog.reviews);
  const isAway = (draw: Draw): boolean => backlog.sentAway.has(changeId(draw));
  const seconds = shuffled(secondOpinions(backlog, reviewer), random);
  const atHand = fresh.filter((draw) => !isAway(draw));
  const away = fresh.filter(isAway);
  const mixed: Draw[] = [];
  for (const [at, draw] of atHand.entries()) {
    mixed.push(draw);
    if ((at + 1) % FRESH_PER_SECOND_OPINION === 0) mixed.push(...seconds.splice(0, 1));
  }
  const parts = [mixed, away, seconds];
  // Cut before the shuffle, so that a short sitting gets the most useful patches.
  const kept = new Set(parts.flat().slice(0, limit));
  return parts
    .map((part) => part.filter((draw) => kept.has(draw)))
    .flatMap((part) => shuffledInBlocks(part, random));
}

/** Every patch for the tasks that a person chose. */
export function pickedOrder(
  backlog: Backlog,
  tasks: string[],
  reviewer: string | null,
  random: Random,
): Draw[] {
  const judged = new Set(backlog.reviews.filter((review) => review.reviewer === reviewer).map(changeId));
  const draws = backlog.submissions
    .filter((one) => tasks.includes(one.task) && one.stratum !== "empty" && !judged.has(changeId(one)))
    .map(({ task, patch }): [string, Draw] => [changeId({ task, patch }), { task, patch, drawnFor: null }]);
  return shuffled([...new Map(draws).values()], random);
}

/**
 * Draws each time from the stratum where one more review takes the most off the rate's expected variance.
 * Verdicts play no part, so stopping at any point leaves a fair sample.
 */
export function narrowingOrder(strata: Stratum[], reviews: Review[]): Draw[] {
  const taken = new Set(reviews.filter(({ drawnFor }) => drawnFor !== null).map(changeId));
  const lines = strata.map((stratum) => {
    const patches = membersOf(strata.filter(({ agent }) => agent === stratum.agent)).length;
    const weight =
      (stratum.members.length / patches) ** 2 *
      (stratum.agent === null ? HUMAN_WEIGHT : 1) *
      (stratum.kind === "failed" ? FAILED_WEIGHT : 1);
    return { weight, sampled: sampleSize(stratum), waiting: stratum.waiting.toReversed() };
  });
  const gain = ({ weight, sampled, waiting }: (typeof lines)[number]): number => {
    if (waiting.length === 0) return -1;
    return sampled === 0 ? 1 + weight : weight / sampled - weight / (sampled + 1);
  };
  const draws: Draw[] = [];
  for (;;) {
    const [line] = lines.sort((a, b) => gain(b) - gain(a));
    const next = line?.waiting.pop();
    if (!line || !next) return draws;
    line.sampled += 1;
    const id = changeId(next);
    if (!taken.has(id)) draws.push({ task: next.task, patch: next.patch, drawnFor: next.id });
    taken.add(id);
  }
}

/** Sampled changes that exactly one other person has judged. */
function secondOpinions({ submissions, reviews }: Backlog, reviewer: string | null): Draw[] {
  const current = new Set(submissions.map(changeId));
  return [...reviewsByChange(reviews)].flatMap(([id, [first, second]]) =>
    first && !second && first.reviewer !== reviewer && first.drawnFor !== null && current.has(id)
      ? [{ task: first.task, patch: first.patch, drawnFor: first.drawnFor }]
      : [],
  );
}

/** Hides whose turn it is, and still keeps the most useful reviews early. */
function shuffledInBlocks(draws: Draw[], random: Random): Draw[] {
  return Array.from({ length: Math.ceil(draws.length / SHUFFLED_TOGETHER) }, (_, block) =>
    shuffled(draws.slice(block * SHUFFLED_TOGETHER, (block + 1) * SHUFFLED_TOGETHER), random),
  ).flat();
}
