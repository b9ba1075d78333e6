import type { Recommendation } from "../../analysis/decision/recommend.js";
import type { Figures } from "../../analysis/findings.js";
import type { AgentMerges } from "../../analysis/merge/merge-lead.js";
import { settled } from "../../analysis/order.js";
import type { OwnFigures } from "../../analysis/own-results.js";
import type { RepositoryFindings } from "../../analysis/repositories.js";
import { counted, duration, percent, points, usd } from "../../domain/figures.js";
import { chance, listed, rateRange, sentences } from "../../domain/phrases.js";
import { type Grounds, type Headline, remark, type Section } from "../outline.js";
import { answerOf, chanceAsAnswered } from "./answer.js";
import { barelyTried, capSentences } from "./conclusion.js";
import { fillInSentence, mergeConclusion, provisionalSentence } from "./merge-conclusion.js";

/** Any figures with their conclusion, and the rest of a report where the trials are our own. */
export type HeadlineFigures = Figures & {
  conclusion: string[];
  repositories?: RepositoryFindings[];
} & Partial<Omit<OwnFigures, "coreRun">>;

type Tile = Headline["figures"][number];
type Proof = NonNullable<Grounds["proof"]>;

/** The recommendation, or where there is nothing to choose from, what is known. */
export function headlineOf(subject: HeadlineFigures): Headline {
  const { recommendation, tasksPerMonth } = subject;
  if (recommendation) return answerOf(recommendation, groundsOf(subject, recommendation), tasksPerMonth);
  const [title = "", ...text] = [...claimsOf(subject), ...controlsAmiss(subject)];
  const [only, another] = subject.systems;
  return { title, text, badges: [], figures: only && !another ? tilesOf(only.name, subject) : [] };
}

/** The statistics behind the recommendation. */
export function claimsSection(subject: HeadlineFigures): Section[] {
  const { recommendation } = subject;
  if (!recommendation) return [];
  const { pick, expectedLoss, chanceBest, chanceNearBest, worth, withoutPrior } = recommendation;
  const loss = worth === null ? points(expectedLoss) : `${usd(expectedLoss * worth)} a task`;
  return remark(
    "claims",
    "How sure the pick is",
    sentences(
      withoutPrior && "The prior plays no part in these tests.",
      ...claimsOf(subject),
      subject.pieces < subject.tasks &&
        `The ${subject.tasks} tasks come from ${counted(subject.pieces, "piece")} of work, and each piece counts once as evidence.`,
      `The risk is how far ${pick} falls short of the best on average: ${loss}. Its chance of being the best is ${chance(chanceBest)}, and of being near it ${chanceAsAnswered(chanceNearBest)}.`,
      withoutPrior &&
        `Without the prior, ${withoutPrior.pick} is near the best with a chance of ${chance(withoutPrior.chanceNearBest)}.`,
    ),
  );
}

/** From the evidence that `choosePick` went by. */
function claimsOf({
  review,
  conclusion,
  ledByRace,
  provisional,
  heldByCaps = [],
}: HeadlineFigures): string[] {
  if (review?.decision) return [...mergeConclusion(review), ...capSentences(heldByCaps)];
  return sentences(
    ...conclusion,
    ...(ledByRace ? capSentences(heldByCaps) : []),
    review && provisional && provisionalSentence(review),
  );
}

export function groundsOf(subject: HeadlineFigures, recommendation: Recommendation): Grounds {
  const { review, race, ledByRace, supply, repositories } = subject;
  const [first = null] = sentences(
    ledByRace && race?.finished === false && "The race is unfinished, and the same command resumes it.",
    review &&
      threatening(subject).length > 0 &&
      "Run the same agents again, which retries the trials that have no verdict.",
    review && fillInSentence(review),
  );
  // Merge rates also rest on the tasks that no test grades.
  const reviewedTasks = review?.decision ? review.agents.map(({ patches }) => patches) : [];
  return {
    measured: measured(subject),
    proof: proofOf(subject, recommendation),
    provisional: subject.provisional === true,
    cautions: cautionsOf(subject, recommendation),
    first,
    own: review
      ? {
          tasks: Math.max(subject.tasks, race?.totalTasks ?? 0, ...reviewedTasks),
          mostTasks: supply?.mostTasks ?? null,
          mostOfEach: supply?.mostOfEach ?? repositories?.filter(({ tasks }) => tasks > 0).map(() => null),
        }
      : null,
    figures: recommendation.evidence.systems.map(({ name }) => ({
      name,
      figures: tilesOf(name, subject),
    })),
  };
}

/** Those that dropped trials could put level with the pick. The threats on tests are to the leader on pass rate. */
function threatening({ review, decision, ledByRace, recommendation }: HeadlineFigures): string[] {
  const onTests = !ledByRace && decision.leader === recommendation?.pick ? decision.threats : [];
  return (review?.decision?.threats ?? onTests).map(({ rival }) => rival);
}

function cautionsOf(subject: HeadlineFigures, { evidence }: Recommendation): string[] {
  const { decision, review, ledByRace } = subject;
  const unpriced = evidence.systems.filter(({ cost }) => cost === null).map(({ name }) => name);
  const notCompared = review?.decision?.notCompared ?? [];
  const rivals = threatening(subject);
  return sentences(
    decision.worth !== null &&
      unpriced.length > 0 &&
      `Cost is unknown for ${listed(unpriced, 2)}, so the worth given plays no part.`,
    ...capSentences(subject.heldByCaps ?? decision.heldByCaps),
    rivals.length > 0 && `Trials that have no verdict could put ${listed(rivals, 2)} level or ahead.`,
    !review?.decision && !ledByRace && barelyTried(subject),
    notCompared.length > 0 &&
      `Not compared, with patches for too few of the same tasks: ${listed(notCompared)}.`,
    ...controlsAmiss(subject),
  );
}

function measured({ review, race, ledByRace, tasks, pieces }: HeadlineFigures): string {
  if (review?.decision) return `merge rates, from ${counted(review.reviews, "blind review")}`;
  if (ledByRace) return `the tests, in a race over ${counted(race?.tasks ?? 0, "task")}`;
  const related = pieces < tasks ? ` from ${counted(pieces, "piece")} of work` : "";
  return `the tests of ${counted(tasks, "task")}${related}`;
}

/** What the tests of significance say of the agent that is recommended, on the same basis. */
function proofOf(subject: HeadlineFigures, { pick, runnerUp, basis }: Recommendation): Proof {
  const { review, race, ledByRace, decision, shortlist } = subject;
  const about = (leader: string | null, established: boolean, inDoubt: string[]): Proof =>
    leader === pick ? { pick, established, inDoubt } : { pick, established: false, inDoubt: [] };
  if (review?.decision)
    return about(review.decision.pick, review.decision.established, review.decision.notSeparableFrom);
  if (ledByRace && race) {
    const open = race.agents.filter(({ name, exit }) => name !== pick && exit?.reason !== "shown-worse");
    return about(
      race.pick,
      open.length === 0,
      open.map(({ name }) => name),
    );
  }
  if (basis !== "value")
    return {
      ...about(decision.leader, decision.winner === pick, shortlist.slice(1)),
      ahead: aheadIn(decision),
    };
  const isClose = (decision.valuation?.lead?.low ?? 0) <= 0;
  return about(decision.pick, decision.valuation?.established === true, isClose ? [runnerUp] : []);
}

/** On few tasks, two percentages that look far apart can be one task. */
function aheadIn({ lead }: Figures["decision"]): Proof["ahead"] {
  if (!lead) return undefined;
  const by = settled((lead.gap ?? 0) * lead.tasks);
  return by > 0 && Number.isInteger(by) ? { of: lead.b, by, tasks: lead.tasks } : undefined;
}

function tilesOf(agent: string, { systems, review }: HeadlineFigures): Tile[] {
  const tested = systems.find(({ name }) => name === agent);
  const merges = review?.decision && review.agents.find(({ name }) => name === agent);
  const solved = typeof tested?.score === "number" && {
    label: "Tasks solved",
    value: percent(tested.score, 0),
    note: `of ${tested.tasks.toLocaleString("en-US")}, by their tests`,
  };
  return [...(merges ? mergeTiles(merges) : []), ...(solved ? [solved] : [])];
}

function mergeTiles({ rate, interval, cost, medianReviewSeconds }: AgentMerges): Tile[] {
  const review = medianReviewSeconds === null ? "" : `, of ${duration(medianReviewSeconds)} each`;
  return [
    {
      label: "Merge rate",
      value: rate === null ? rateRange(interval) : percent(rate, 0),
      note: "of patches need no edit",
    },
    typeof cost?.perCleanMerge === "number" && {
      label: "Per clean merge",
      value: usd(cost.perCleanMerge),
      note: cost.review === null ? "before review time" : `with reviews${review}`,
    },
  ].filter((figure) => figure !== false);
}

function controlsAmiss({ controls: all }: Figures): string[] {
  const amiss = all.filter(
    ({ harness, score }) => score !== null && score !== Number(harness === "reference"),
  );
  return sentences(
    amiss.length > 0 &&
      `The human's fix should solve every task and no change none, so look at where ${listed(amiss.map(({ name }) => name))} did otherwise.`,
  );
}
