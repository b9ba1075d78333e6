import { ALPHA } from "../../stats/distributions.js";
import { type Gap, isBeyondChance } from "../../stats/normal-mixture.js";
import { sum } from "../../stats/summary.js";
import type { Threat } from "../decision/unscored.js";
import { best, settled } from "../order.js";
import type { Economics } from "./merge-cost.js";
import type { ReviewedAgent } from "./merge-lead.js";
import {
  FEWEST_SAMPLED,
  inBoth,
  leadOf,
  type MergeBasis,
  type MergeTerms,
  meritOf,
  NEARLY_ALL,
  survivesUnread,
  threatsTo,
} from "./merge-lead.js";

export interface MergeDecision {
  pick: string;
  /** Those that nothing tells from the pick, which then leads by name alone. */
  level: string[];
  basis: MergeBasis;
  /** The pick is shown to beat every other agent, and stays ahead whatever was dropped or passed over. */
  established: boolean;
  /** The agents that the pick is not shown to beat. */
  notSeparableFrom: string[];
  /** The agents that would catch it if every dropped trial went their way. */
  threats: Threat[];
  /** The agents that it is shown to beat, but that patches passed over in review could put ahead. */
  heldByUnread: string[];
  /** The agents with patches for too few of the same tasks to be compared. */
  notCompared: string[];
  /** The agents compared left patches for different tasks, so a lead need not be the gap between their rates. */
  unevenTasks: boolean;
  /** The agent with the lowest cost per clean merge, where every cost is known. */
  cheapest: string | null;
}

/** An agent's lead over each of its rivals. */
interface Leads {
  agent: ReviewedAgent;
  merit: number;
  leads: { rival: ReviewedAgent; lead: Gap }[];
}

/**
 * Null while any agent has too few reviews. `all` come best merge rate first, and then cheapest. `favourite` is
 * the agent that the tests prefer: reviews overrule them only where they take it in.
 */
export function mergeDecision(
  all: ReviewedAgent[],
  favourite: string | null,
  barelyTried: string[],
  economics: Economics,
): MergeDecision | null {
  const compared = comparedAmong(all, favourite);
  const basis = compared.every(({ merges }) => merges.cost?.value) ? "value" : "rate";
  const terms: MergeTerms = { basis, economics };
  const standings = compared.map((agent) => standingOf(agent, compared, terms));
  if (!standings.every((standing) => standing !== null)) return null;
  const first = best(
    standings.toSorted((a, b) => b.merit - a.merit),
    ({ leads }) => sum(leads.map(({ lead }) => Math.sign(settled(lead.value)))),
  );
  if (!first) return null;

  const { agent: pick, leads } = first;
  const rivals = leads.map(({ rival }) => rival);
  const pairs = (compared.length * rivals.length) / 2;
  // Any pair could have been the one compared, so they share the 5%.
  const beaten = leads.filter(({ lead }) => isBeyondChance(lead, ALPHA / pairs)).map(({ rival }) => rival);
  const notSeparableFrom = namesOf(rivals.filter((rival) => !beaten.includes(rival)));
  const heldByUnread = namesOf(beaten.filter((rival) => !survivesUnread(pick, rival, terms)));
  const threats = threatsTo(pick, rivals, terms);
  const notCompared = namesOf(all.filter((agent) => !compared.includes(agent)));
  const doubts = [
    notSeparableFrom,
    threats,
    heldByUnread,
    notCompared.filter((name) => !barelyTried.includes(name)),
  ].flat();
  return {
    pick: pick.name,
    level: leads
      .filter(({ rival, lead }) => settled(lead.value) === 0 && !isCheaper(pick, rival))
      .map(({ rival }) => rival.name),
    basis,
    established: rivals.length > 0 && doubts.length === 0,
    notSeparableFrom,
    threats,
    heldByUnread,
    notCompared,
    unevenTasks: rivals.some((rival) => !haveSameTasks(pick, rival)),
    cheapest: cheapestOf(compared),
  };
}

/** The agents with patches for nearly all the tasks that the favourite shares with another. None if those are few. */
function comparedAmong(all: ReviewedAgent[], favourite: string | null): ReviewedAgent[] {
  const withPatches = all.filter(({ tasks }) => tasks.size > 0);
  const widest = best(withPatches, ({ tasks }) => tasks.size);
  if (!widest || withPatches.length === 1) return withPatches;
  const anchor = withPatches.find(({ name }) => name === favourite) ?? widest;
  const overlaps = withPatches
    .filter((other) => other !== anchor)
    .map(({ tasks }) => inBoth(tasks, anchor.tasks));
  const shared = best(overlaps, ({ size }) => size) ?? new Set();
  if (shared.size < Math.min(FEWEST_SAMPLED, widest.tasks.size * NEARLY_ALL)) return [];
  return withPatches.filter(({ tasks }) => inBoth(tasks, shared).size >= shared.size * NEARLY_ALL);
}

function standingOf(agent: ReviewedAgent, compared: ReviewedAgent[], terms: MergeTerms): Leads | null {
  const merit = meritOf(agent.merges, terms.basis);
  if (!merit) return null;
  const leads: Leads["leads"] = [];
  for (const rival of compared.filter((other) => other !== agent)) {
    const lead = leadOf(agent, rival, terms);
    if (!lead) return null;
    leads.push({ rival, lead });
  }
  return { agent, merit: settled(merit.value), leads };
}

function namesOf(agents: ReviewedAgent[]): string[] {
  return agents.map(({ name }) => name);
}

function haveSameTasks(a: ReviewedAgent, b: ReviewedAgent): boolean {
  return inBoth(a.tasks, b.tasks).size === Math.max(a.tasks.size, b.tasks.size);
}

function priceOf({ merges }: ReviewedAgent): number | null {
  return merges.cost?.perCleanMerge ?? null;
}

/** False where either price is unknown. */
function isCheaper(a: ReviewedAgent, b: ReviewedAgent): boolean {
  const ours = priceOf(a);
  const theirs = priceOf(b);
  return ours !== null && theirs !== null && settled(ours - theirs) < 0;
}

function cheapestOf(agents: ReviewedAgent[]): string | null {
  if (agents.some(({ merges }) => merges.cost === null)) return null;
  const priced = agents.filter((agent) => priceOf(agent) !== null);
  return best(priced, (agent) => -(priceOf(agent) ?? 0))?.name ?? null;
}
