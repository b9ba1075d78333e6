import { agentHost } from "../agents/host.js";
import { counted, usd } from "../domain/figures.js";
import { listed } from "../domain/phrases.js";
import type { Project } from "../project/project.js";
import { sum } from "../stats/summary.js";
import { type OfferedAgent, offerAgents } from "./offer.js";
import { ASSUMED_COST } from "./sizing.js";

/** The questions that come before the plan. Without someone to ask, the suggestions are taken. */
export interface Questions {
  agents(offered: OfferedAgent[]): Promise<string[]>;
  /** In US dollars. `basis` says in a sentence what the suggestion would buy. */
  budget(suggested: number, basis: string): Promise<number>;
}

export interface TermOptions {
  /** The default is those of the configuration, or else two that are installed and have a key. */
  agents?: string[] | undefined;
  /** US dollars. The default is twice the likely cost, and none where a price is unknown. */
  budget?: number | undefined;
  ask?: Questions | undefined;
}

const BUDGET_MARGIN = 2;

const ONE_AGENT =
  "Only one agent is ready, so it has nothing to be compared with. Name two with --agent, as HARNESS:MODEL; `mergerate doctor` lists the harnesses and keys here.";

/** Which agents the guided run compares on so many tasks, and what that may cost. */
export async function settleTerms(
  project: Project,
  options: TermOptions,
  tasks: number,
): Promise<{ agents: string[]; budget: number | undefined }> {
  const { ask, agents: named = [] } = options;
  const offered = await offerAgents(named, tasks, agentHost(project));
  const suggested = offered.filter((agent) => agent.suggested);
  if (named.length === 0 && offered.length === 1)
    project.emit({ type: "notice", level: "warning", message: ONE_AGENT });
  const hasChoice = named.length === 0 && offered.length > 2;
  const agents = ask && hasChoice ? await ask.agents(offered) : suggested.map(({ name }) => name);
  const chosen = offered.filter(({ name }) => agents.includes(name));
  const given = options.budget ?? (ask && (await askBudget(ask, chosen, tasks)));

  const cost = likelyCost(chosen, tasks);
  const message = `Trying ${listed(agents)} on up to ${counted(tasks, "task")}.${priceSentence(cost)}`;
  project.emit({ type: "notice", level: "info", message });
  return { agents, budget: given ?? ampleBudget(cost) };
}

/** Not asked where the agents are free, or where a model without a price would slip past any budget. */
async function askBudget(ask: Questions, agents: OfferedAgent[], tasks: number): Promise<number | undefined> {
  const cost = likelyCost(agents, tasks);
  if (cost === 0 || agents.some(({ budgetHolds }) => !budgetHolds)) return undefined;
  const suggestion = ampleBudget(cost) ?? tasks * agents.length * ASSUMED_COST;
  const work = `${listed(agents.map(({ name }) => name))} will try up to ${counted(tasks, "task")} from this repository's history.`;
  return await ask.budget(
    suggestion,
    `${work}${priceSentence(cost)} Nothing is spent until you accept the plan.`,
  );
}

function likelyCost(agents: OfferedAgent[], tasks: number): number | null {
  const costs = agents.map(({ roughCost }) => roughCost);
  return costs.every((cost) => cost !== null) ? tasks * sum(costs) : null;
}

function ampleBudget(cost: number | null): number | undefined {
  return cost ? Math.ceil(cost * BUDGET_MARGIN) : undefined;
}

function priceSentence(cost: number | null): string {
  return cost ? ` Expect roughly ${usd(cost)} in API charges.` : "";
}
