import { type AgentHost, type AgentPorts, agentHost } from "../../agents/host.js";
import { proveAgent } from "../../agents/proof.js";
import { describeAgent, identifyAgent } from "../../agents/resolve.js";
import { settingsOf } from "../../agents/settings.js";
import { carriedFiles, readInstructions } from "../../agents/setup/carry.js";
import { isControl } from "../../domain/agent.js";
import { digest } from "../../domain/digest.js";
import { type PlannedAgent, plannedAgent } from "../planned.js";
import type { AgentOrder } from "./jobs.js";

/** What the coordinator can say of an agent with no key, program or sandbox. */
export async function orderFor(name: string, host: AgentHost): Promise<AgentOrder> {
  const settings = settingsOf(name, host);
  const { caps, prices } = host.config;
  const instructionsText = readInstructions(name, settings.instructions, host);
  return { name, settings, instructionsText, files: await carriedFiles(name, settings, host), caps, prices };
}

/** A worker's side: the ordered agents with its own programs, keys and grants. */
export class OrderedAgents {
  /** By price list. Trials that share a host pause together when a provider fails. */
  private readonly hosts = new Map<string, AgentHost>();

  constructor(private readonly own: Pick<AgentHost, "config" | "env" | "emit">) {}

  /** Asks the program for its version every time, since it may be upgraded while the worker runs. */
  async prepare(
    order: AgentOrder,
    ports: Omit<AgentPorts, "agents">,
  ): Promise<{ planned: PlannedAgent; agents: AgentHost }> {
    const { name, caps, instructionsText, files } = order;
    const { instructions, ...settings } = order.settings;
    const host = this.hostFor(order);
    const agents = {
      ...host,
      config: { ...host.config, caps, agents: isControl(name) ? {} : { [name]: settings } },
    };
    const candidate = {
      ...describeAgent(name, agents),
      ...(instructions && { instructions, instructionsText }),
      ...(files && { files }),
    };
    const agent = await identifyAgent(candidate, { ...ports, agents });
    await proveAgent(agent, {}, { ...ports, agents });
    return {
      agents,
      planned: await plannedAgent(agent, agents),
    };
  }

  private hostFor({ prices }: AgentOrder): AgentHost {
    const host =
      this.hosts.get(digest(prices)) ?? agentHost({ ...this.own, config: { ...this.own.config, prices } });
    this.hosts.set(digest(prices), host);
    return host;
  }
}
