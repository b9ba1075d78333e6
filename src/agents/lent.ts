import type { Variables } from "../config/folders.js";
import type { DescribedAgent } from "../domain/agent.js";
import { locate } from "../sandbox/lending/locate.js";
import type { Mount } from "../sandbox/sandbox.js";
import { partsOf } from "./command.js";
import { grantedTo } from "./grants.js";
import type { AgentPorts } from "./host.js";
import { isOwnProgram, packagesOf } from "./own-files.js";
import { ensureRelease, installerOf, PINNED, releaseOf } from "./pinned.js";
import { harnessNamed } from "./registry.js";
import { programsOfSetup } from "./setup/named.js";

/** What an agent brings into its sandbox from this machine. */
export interface Lent {
  program: string;
  tools: string[];
  mounts: Mount[];
  /** The granted variables. */
  env: Record<string, string>;
}

export async function lentTo(agent: DescribedAgent, ports: AgentPorts): Promise<Lent> {
  const grants = grantedTo(agent.name, ports.agents);
  const env = Object.fromEntries(grants.variables.map((name) => [name, ports.agents.env[name] ?? ""]));
  const mounts = grants.paths.map((path): Mount => ({ source: path, target: path, mode: "read" }));

  if (agent.command !== undefined) {
    const { programs } = await partsOf(agent.command, ports.agents.env);
    return { program: "sh", tools: [...programs.keys()], mounts, env };
  }
  const harness = harnessNamed(agent.harness);
  const { program, needs = {} } = harness;
  const others = [...Object.keys(needs), ...(await programsOfSetup(agent, ports.agents)).keys()];
  const release = releaseOf(harness, agent.version);
  if (!(agent.pinned && agent.version && release))
    return { program, tools: [program, ...others], mounts, env };
  const installer = await installerOf(harness, ports);
  const source = await ensureRelease(release, agent.version, installer, ports);
  return {
    program: `${PINNED}/bin/${program}`,
    tools: [installer, ...others],
    mounts: [...mounts, { source, target: PINNED, mode: "read" }],
    env,
  };
}

/** Those that are more than the system's own small programs. One that this machine lacks may be in an image. */
export async function packagedTools(tools: string[], env: Variables): Promise<string[]> {
  const packaged: string[] = [];
  for (const tool of tools) {
    const program = await locate(tool, env);
    if (!program || isOwnProgram(program) || packagesOf(program).length > 0) packaged.push(tool);
  }
  return packaged;
}
