import { type Economics, type MergeCost, mergeCostOf } from "./merge-cost.js";
import { type MergeRate, mergeRateOf } from "./merge-rate.js";
import { isRaced, membersOf, type Stratum } from "./sample.js";

export interface AgentMerges extends MergeRate {
  name: string;
  cost: MergeCost | null;
}

/** An agent, with all that a decision needs to know of it. */
export interface Entrant {
  name: string;
  /** On all its tasks. */
  merges: AgentMerges;
  strata: Stratum[];
  /** The tasks for which it left a patch. */
  tasks: Set<string>;
  /** The tasks on which every attempt ended in an error. */
  dropped: Set<string>;
}

export function entrantOf(name: string, strata: Stratum[], dropped: string[], economics: Economics): Entrant {
  return {
    name,
    merges: agentMerges(name, strata, economics, isRaced(strata)),
    strata,
    tasks: new Set(membersOf(strata).map(({ task }) => task)),
    dropped: new Set(dropped),
  };
}

export function agentMerges(
  name: string,
  strata: Stratum[],
  economics: Economics,
  raced: boolean,
): AgentMerges {
  const merges = mergeRateOf(strata, raced);
  return { name, ...merges, cost: mergeCostOf(name, strata, merges, economics) };
}

export function inBoth(some: Iterable<string>, others: ReadonlySet<string>): Set<string> {
  return new Set([...some].filter((task) => others.has(task)));
}
