import { changeId, type Review, type Submission } from "../../domain/review.js";
import { REASONS, type Reason, type Verdict } from "../../domain/verdict.js";
import { krippendorffAlpha } from "../../stats/krippendorff.js";
import { byCodePoint, settled } from "../order.js";
import { type Doubts, doubtsOf } from "./doubts.js";
import type { Economics } from "./merge-cost.js";
import { type MergeDecision, mergeDecision } from "./merge-decision.js";
import { type AgentMerges, type ReviewedAgent, reviewedAgentOf } from "./merge-lead.js";
import { type CleanCount, countClean, type MergeRate, mergeRateOf, sampleOf } from "./merge-rate.js";
import { reviewsByChange, type Stratum, standingReview, stratify } from "./sample.js";
import { type VerdictRow, verdictRows } from "./verdict-rows.js";

export interface ReviewFindings extends Doubts {
  /** Verdicts given, second opinions included. */
  reviews: number;
  reviewers: string[];
  /** Each of them, oldest first. */
  verdicts: VerdictRow[];
  /** Verdicts on a change that the reviewer knew. */
  recognised: number;
  /** Best merge rate first, and then cheapest. */
  agents: AgentMerges[];
  /** The human's own fixes, reviewed blind among the agents'. */
  human: MergeRate | null;
  /** How often the agents' distinct patches were clean, by what their tests said. */
  passing: CleanCount;
  failing: CleanCount;
  reasons: { reason: Reason; count: number }[];
  agreement: Agreement | null;
  /** Patches that a person chose to review. They are no random sample, and stay out of every rate. */
  picked: { task: string; agent: string | null; verdict: Verdict }[];
  economics: Economics;
  /** Null until every agent has enough reviews, and until then any pick from tests is provisional. */
  decision: MergeDecision | null;
}

/** What the trials say that the patches do not. */
export interface Background {
  /** The tasks on which every attempt of an agent ended in an error. */
  dropped: { agent: string; task: string }[];
  /** The agent that the tests prefer. */
  favourite: string | null;
  /** Agents with so few trials that leaving them out casts no doubt. */
  barelyTried?: string[];
  /** The agents that a race stopped. */
  stopped?: string[] | undefined;
}

/** What blind reviews say of each agent. `submissions` come in the random order in which they are sampled. */
export function reviewFindings(
  submissions: Submission[],
  stored: Review[],
  economics: Economics,
  { dropped, favourite, barelyTried = [], stopped = [] }: Background,
): ReviewFindings {
  const current = new Set(submissions.map(changeId));
  const reviews = stored.filter((review) => current.has(changeId(review)));
  const strata = stratify(submissions, reviews);
  const agentStrata = strata.filter(({ agent }) => agent !== null);
  const agents = rankedAgents(agentStrata, dropped, economics);
  const human = mergeRateOf(strata.filter(({ agent }) => agent === null));
  const sample = [...new Set(agentStrata.flatMap((stratum) => stratum.sample))];
  return {
    reviews: reviews.length,
    reviewers: [
      ...new Set(
        reviews.toSorted((a, b) => byCodePoint(a.reviewedAt, b.reviewedAt)).map(({ reviewer }) => reviewer),
      ),
    ],
    verdicts: verdictRows(submissions, reviews),
    recognised: reviews.filter(({ recognised }) => recognised).length,
    agents: agents
      .map(({ merges }) => (merges.raced && stopped.includes(merges.name) ? withoutRate(merges) : merges))
      .filter(({ patches }) => patches > 0),
    human: human.sampled > 0 ? human : null,
    passing: countClean([...new Set(sampleOf(agentStrata, "passed"))]),
    failing: countClean([...new Set(sampleOf(agentStrata, "failed"))]),
    reasons: reasonsIn(sample),
    agreement: agreementOf(reviews),
    picked: pickedAmong(submissions, reviews),
    ...doubtsOf(submissions, reviews),
    economics,
    decision: reviews.length === 0 ? null : mergeDecision(agents, favourite, barelyTried, economics),
  };
}

function withoutRate({ cost, ...merges }: AgentMerges): AgentMerges {
  const unknown = { perCleanMerge: null, value: null, valueVariance: null };
  return { ...merges, stopped: true, rate: null, variance: null, cost: cost && { ...cost, ...unknown } };
}

function rankedAgents(
  strata: Stratum[],
  dropped: Background["dropped"],
  economics: Economics,
): ReviewedAgent[] {
  const names = new Set([...strata, ...dropped].flatMap(({ agent }) => agent ?? []));
  const agents = [...names].map((name) => {
    const own = strata.filter(({ agent }) => agent === name);
    const lost = dropped.filter(({ agent }) => agent === name).map(({ task }) => task);
    return reviewedAgentOf(name, own, lost, economics);
  });
  const rate = ({ merges }: ReviewedAgent): number => settled(merges.rate ?? -1);
  const price = ({ merges }: ReviewedAgent): number => merges.cost?.perCleanMerge ?? Number.MAX_VALUE;
  return agents.sort((a, b) => rate(b) - rate(a) || price(a) - price(b) || byCodePoint(a.name, b.name));
}

/** Commonest first. */
function reasonsIn(reviews: Review[]): ReviewFindings["reasons"] {
  const countOf = (reason: Reason): number => reviews.filter((review) => review.reason === reason).length;
  return REASONS.map((reason) => ({ reason, count: countOf(reason) }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
}

function pickedAmong(submissions: Submission[], reviews: Review[]): ReviewFindings["picked"] {
  const drawn = new Set(reviews.filter(({ drawnFor }) => drawnFor !== null).map(changeId));
  const picked = reviewsByChange(reviews.filter((review) => !drawn.has(changeId(review))));
  return submissions.flatMap((submission) => {
    const review = standingReview(picked.get(changeId(submission)) ?? []);
    return review ? [{ task: submission.task, agent: submission.agent, verdict: review.verdict }] : [];
  });
}

interface Agreement {
  /** Changes with a blind verdict from more than one reviewer. */
  changes: number;
  /** Those on which all gave the same verdict. */
  unanimous: number;
  /** Krippendorff's alpha: 1 is full agreement, and 0 is chance. */
  alpha: number | null;
}

function agreementOf(reviews: Review[]): Agreement | null {
  const verdicts = [...reviewsByChange(reviews.filter(({ recognised }) => !recognised)).values()]
    .filter((group) => group.length > 1)
    .map((group) => group.map(({ verdict }) => verdict));
  if (verdicts.length === 0) return null;
  return {
    changes: verdicts.length,
    unanimous: verdicts.filter((group) => new Set(group).size === 1).length,
    alpha: krippendorffAlpha(verdicts),
  };
}
