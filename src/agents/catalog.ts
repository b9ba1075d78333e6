import { type Agent, type DescribedAgent, isControl } from "../domain/agent.js";
import { chooseModel } from "../models/calls/model.js";
import { hasKey, makerOf, variableOf } from "../models/providers.js";
import { locate } from "../sandbox/lending/locate.js";
import { partsOf } from "./command.js";
import { grantedTo } from "./grants.js";
import type { AgentHost } from "./host.js";
import { isSystemPath } from "./own-files.js";
import { providersOf } from "./providers.js";
import { HARNESSES, harnessNamed } from "./registry.js";
import { defaultModel } from "./settings.js";
import { programsOfSetup } from "./setup/named.js";

const TYPICAL = { steps: 30, tokens: { input: 300, cacheRead: 35_000, cacheWrite: 1700, output: 400 } };

/** What `roughTrialCost` assumes, to show beside it. */
export const ROUGH_COST_BASIS = `assuming ${TYPICAL.steps} model calls, each reading 37,000 tokens (95% cached) and writing 400, at the rates that \`mergerate prices\` shows`;

export interface InstalledAgent {
  /** `HARNESS:MODEL` with a default model, ready for `--agent`. */
  name: string;
  harness: string;
  model: string;
  /** The program's path, or null for the harness that is part of mergerate. */
  program: string | null;
  /** The variable that must hold a key, and whether it does. */
  keyVariable: string | undefined;
  hasKey: boolean;
}

/** The harnesses that can run here. No program is started. */
export async function installedAgents(host: AgentHost): Promise<InstalledAgent[]> {
  const agents: InstalledAgent[] = [];
  for (const harness of HARNESSES) {
    const program = harness.release ? await locate(harness.program, host.env) : null;
    const model = defaultModel(harness, host);
    const provider = host.models.providers.find(({ name }) => name === makerOf(model));
    if (program === undefined || !provider) continue;
    const key = { keyVariable: variableOf(provider), hasKey: hasKey(provider) };
    agents.push({ name: `${harness.name}:${model}`, harness: harness.name, model, program, ...key });
  }
  return agents;
}

/** US dollars for one trial before any has run, within the cost cap. Null where the model or its price is unknown. */
export function roughTrialCost(
  agent: Pick<Agent, "harness" | "model" | "provider">,
  host: AgentHost,
): number | null {
  if (isControl(agent.harness)) return 0;
  const { model } = agent;
  const provider = host.models.providers.find(({ name }) => name === agent.provider);
  const call = model ? host.models.prices.costOf({ model, provider, tokens: TYPICAL.tokens }) : null;
  const { steps, usd } = host.config.caps;
  return call === null ? null : Math.min(call * Math.min(TYPICAL.steps, steps), usd);
}

/** All that an agent's sandbox is given beyond the workspace and the system's folders. */
export async function grantsOf(
  agent: DescribedAgent,
  host: AgentHost,
): Promise<{ hosts: string[]; variables: string[]; paths: string[] }> {
  if (isControl(agent.harness)) return { hosts: [], variables: [], paths: [] };
  const { paths, variables } = grantedTo(agent.name, host);
  const programs = (await programsOf(agent, host)).filter((path) => !isSystemPath(path));
  const user = agent.userModel
    ? [chooseModel(agent.userModel, host.models, "The simulated user").provider]
    : [];
  const hosts = [...providersOf(agent, host), ...user].map(({ baseUrl }) => new URL(baseUrl).host);
  return { hosts: [...new Set(hosts)], variables, paths: [...new Set([...programs, ...paths])] };
}

async function programsOf(agent: DescribedAgent, host: AgentHost): Promise<string[]> {
  const { env } = host;
  if (agent.command !== undefined) return [...(await partsOf(agent.command, env)).programs.values()];
  const program = agent.pinned ? undefined : await locate(harnessNamed(agent.harness).program, env);
  return [...(program ? [program] : []), ...(await programsOfSetup(agent, host)).values()];
}
