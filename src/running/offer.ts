import { installedAgents, roughTrialCost } from "../agents/catalog.js";
import type { AgentHost } from "../agents/host.js";
import { describeAgent } from "../agents/resolve.js";
import { expandAgents } from "../agents/settings.js";
import type { Agent } from "../domain/agent.js";
import { InputError } from "../domain/errors.js";
import { counted, usd } from "../domain/figures.js";

/** An agent that the guided run could compare. */
export interface OfferedAgent {
  name: string;
  /** US dollars for one trial of assumed size, or null where that cannot be told. */
  roughCost: number | null;
  /** False where its model has no known price. */
  budgetHolds: boolean;
  /** Taken when nobody is asked. */
  suggested: boolean;
}

/** The guided run has no agent to offer, but the user may have one to run themselves. */
export class NoKey extends InputError {}

const SUGGESTED = 2;

/** The agents that are named, or else configured, or else installed with a key. It starts no program. */
export async function offerAgents(named: string[], tasks: number, host: AgentHost): Promise<OfferedAgent[]> {
  const { agents, matrices } = host.config;
  const wanted = expandAgents(named.length > 0 ? named : Object.keys({ ...agents, ...matrices }), host);
  if (wanted.length > 0) return wanted.map((name) => offerOf(describeAgent(name, host), true, host));

  // A program that the user installed says more about what they would buy than our built-in agent does.
  const found = await installedAgents(host);
  const installed = [...found.filter(({ program }) => program), ...found.filter(({ program }) => !program)];
  const usable = installed.filter(({ hasKey }) => hasKey);
  if (usable.length > 0) return usable.map((agent, at) => offerOf(agent, at < SUGGESTED, host));

  const needs = installed.map((agent) => {
    const cost = roughTrialCost(agent, host);
    const price = cost === null ? "" : `, roughly ${usd(cost * tasks)} for ${counted(tasks, "task")}`;
    return `\n  ${agent.name} needs ${agent.keyVariable}${price}`;
  });
  throw new NoKey(
    `Comparing agents takes an API key, and none is set.${needs.join("")}`,
    "Set a key and run `mergerate` again. With a subscription, Cursor or another agent that you run yourself, use `mergerate mine` and then `mergerate handout --agent NAME --out DIR`. `mergerate demo` needs no key either.",
  );
}

function offerOf(agent: Omit<Agent, "fingerprint">, suggested: boolean, host: AgentHost): OfferedAgent {
  const roughCost = roughTrialCost(agent, host);
  return {
    name: agent.name,
    roughCost,
    budgetHolds: roughCost !== null || agent.model === undefined,
    suggested,
  };
}
