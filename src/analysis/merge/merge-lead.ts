import type { Estimate } from "../../stats/mover.js";
import type { Gap } from "../../stats/normal-mixture.js";
import type { Threat } from "../decision/unscored.js";
import { settled } from "../order.js";
import type { Economics, MergeCost } from "./merge-cost.js";
import { mergeCostOf } from "./merge-cost.js";
import type { MergeRate } from "./merge-rate.js";
import { mergeRateOf } from "./merge-rate.js";
import type { Stratum } from "./sample.js";
import { cleanRate, membersOf, onTasks, patchesPerWork, rateIfPassedOver } from "./sample.js";

export interface AgentMerges extends MergeRate {
  name: string;
  cost: MergeCost | null;
  /** A race stopped it, which tends to happen after bad luck. It has an interval, and no rate. */
  stopped?: boolean;
}

/** An agent, with all that a decision needs to know of it. */
export interface ReviewedAgent {
  name: string;
  /** On all its tasks. */
  merges: AgentMerges;
  strata: Stratum[];
  /** The tasks for which it left a patch. */
  tasks: Set<string>;
  /** The tasks on which every attempt ended in an error. */
  dropped: Set<string>;
}

export function reviewedAgentOf(
  name: string,
  strata: Stratum[],
  dropped: string[],
  economics: Economics,
): ReviewedAgent {
  return {
    name,
    merges: agentMerges(name, strata, economics),
    strata,
    tasks: new Set(membersOf(strata).map(({ task }) => task)),
    dropped: new Set(dropped),
  };
}

function agentMerges(name: string, strata: Stratum[], economics: Economics): AgentMerges {
  const merges = mergeRateOf(strata);
  return { name, ...merges, cost: mergeCostOf(name, strata, merges, economics) };
}

export function inBoth(some: Iterable<string>, others: ReadonlySet<string>): Set<string> {
  return new Set([...some].filter((task) => others.has(task)));
}

/** `value` is merge rate × worth − cost, and needs a `worth` and every agent's cost. */
export type MergeBasis = "value" | "rate";

/** With fewer patches sampled of an agent, a pick would be a coin's. */
export const FEWEST_SAMPLED = 10;
/** Of a small set of patches or tasks, this share is as good as all. */
export const NEARLY_ALL = 0.8;

export interface MergeTerms {
  basis: MergeBasis;
  economics: Economics;
}

/** What an agent is judged on. Null while too few of its patches are reviewed. */
export function meritOf(merges: AgentMerges, basis: MergeBasis): Estimate | null {
  const { rate, interval, sampled, patches, cost } = merges;
  if (rate === null || sampled < Math.min(FEWEST_SAMPLED, patches * NEARLY_ALL)) return null;
  return basis === "value" ? (cost?.value ?? null) : { value: rate, ...interval };
}

/**
 * How far `a` is ahead of `b`, on the tasks for which both left a patch. Null while too few of those are reviewed.
 * Agents tend to fail the same tasks, which the error leaves out, so it errs on the high side.
 */
export function leadOf(a: ReviewedAgent, b: ReviewedAgent, { basis, economics }: MergeTerms): Gap | null {
  const shared = inBoth(a.tasks, b.tasks);
  const [ours, theirs] = [a, b].map(({ name, strata }) => {
    const own = onTasks(strata, shared);
    const merges = agentMerges(name, own, economics);
    const overlap = patchesPerWork(own);
    const merit = meritOf(merges, basis);
    const variance = basis === "value" ? merges.cost?.valueVariance : merges.variance;
    return (
      merit && { value: merit.value, variance: (variance ?? 0) * overlap, sampled: merges.sampled / overlap }
    );
  });
  if (!ours || !theirs) return null;
  return {
    value: ours.value - theirs.value,
    error: Math.sqrt(ours.variance + theirs.variance),
    sampled: Math.min(ours.sampled, theirs.sampled),
  };
}

/** The rivals that would catch the pick if each of its dropped trials was rejected, and each of theirs clean. */
export function threatsTo(pick: ReviewedAgent, rivals: ReviewedAgent[], terms: MergeTerms): Threat[] {
  return rivals.flatMap((rival) => {
    const threat = worstCase(pick, rival);
    return threat.droppedTrials > 0 && !isLeadAt(threat.worstGap, pick, rival, terms) ? [threat] : [];
  });
}

/** Whether the pick stays ahead if each of its patches that was passed over is rejected, and each of the rival's clean. */
export function survivesUnread(pick: ReviewedAgent, rival: ReviewedAgent, terms: MergeTerms): boolean {
  const shared = inBoth(pick.tasks, rival.tasks);
  const lowest = rateIfPassedOver(onTasks(pick.strata, shared), "rejected") ?? 0;
  const highest = rateIfPassedOver(onTasks(rival.strata, shared), "clean") ?? 1;
  return isLeadAt(settled(lowest - highest), pick, rival, terms);
}

/** Whether this gap in merge rate would put the pick ahead. */
function isLeadAt(
  gap: number,
  pick: ReviewedAgent,
  rival: ReviewedAgent,
  { basis, economics }: MergeTerms,
): boolean {
  if (basis === "rate") return gap > 0;
  return gap * (economics.worth ?? 0) > costPerTask(pick) - costPerTask(rival);
}

function worstCase(pick: ReviewedAgent, rival: ReviewedAgent): Threat {
  const given = inBoth(tasksGiven(pick), tasksGiven(rival));
  const ours = onTasks(pick.strata, given);
  const theirs = onTasks(rival.strata, given);
  const ourPatches = membersOf(ours).length;
  const theirPatches = membersOf(theirs).length;
  const theirDropped = given.size - theirPatches;
  const fewestClean = (cleanRate(ours).rate ?? 0) * ourPatches;
  const mostClean = (cleanRate(theirs).rate ?? 1) * theirPatches + theirDropped;
  return {
    rival: rival.name,
    droppedTrials: given.size - ourPatches + theirDropped,
    worstGap: settled((fewestClean - mostClean) / given.size),
  };
}

function tasksGiven({ tasks, dropped }: ReviewedAgent): Set<string> {
  return new Set([...tasks, ...dropped]);
}

function costPerTask({ merges: { cost } }: ReviewedAgent): number {
  return (cost?.agent ?? 0) + (cost?.review ?? 0);
}
