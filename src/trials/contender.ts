import { z } from "zod";
import { grantsOf, roughTrialCost } from "../agents/catalog.js";
import type { AgentHost } from "../agents/host.js";
import { Agent } from "../domain/agent.js";

const Names = z.array(z.string());

/** An agent as the machine that will run it sees it. */
export const Contender = z.object({
  agent: Agent,
  /** US dollars for a trial of assumed size, or null where that cannot be told. */
  roughCost: z.number().nullable(),
  grants: z.object({ hosts: Names, variables: Names, paths: Names }),
});
export type Contender = z.infer<typeof Contender>;

export async function contenderOf(agent: Agent, host: AgentHost): Promise<Contender> {
  return { agent, roughCost: roughTrialCost(agent, host), grants: await grantsOf(agent, host) };
}

/** A control, or a command on a machine that has no key. */
export function callsNoModel({ grants }: Contender): boolean {
  return grants.hosts.length === 0;
}
