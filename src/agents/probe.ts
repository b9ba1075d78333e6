import { userConfigFile } from "../config/folders.js";
import type { DescribedAgent } from "../domain/agent.js";
import { InputError } from "../domain/errors.js";
import { INSIDE } from "../domain/inside.js";
import { locate } from "../sandbox/lending/locate.js";
import { lastWords, Output, type Said } from "../sandbox/output.js";
import { commandVersion, missingGrant, partsOf } from "./command.js";
import type { Harness } from "./harness.js";
import type { AgentPorts } from "./host.js";
import { lentTo } from "./lent.js";
import { installCommand } from "./pinned.js";

const PROBE_SECONDS = 300;

/** Starts the harness where trials will, so that a program that cannot run there fails before anything is spent. */
export async function probeHarness(
  agent: DescribedAgent,
  harness: Harness,
  ports: AgentPorts,
): Promise<string | undefined> {
  const { program, release, versionFlag = "--version" } = harness;
  if (!release) return undefined;
  const install = installCommand(harness);
  // The sandbox is tried before this machine's PATH is blamed, since an image may hold the program.
  const said = await inBox(agent, (found) => [found, versionFlag], ports).catch(async (error: unknown) => {
    ports.signal?.throwIfAborted();
    if (error instanceof InputError) throw error;
    throw (await missingProgram(agent, harness, install, ports)) ?? error;
  });
  const version = said.code === 0 ? /\d+\.\d+\.\d+(-[\w.]*\w)?/.exec(said.stdout)?.[0] : undefined;
  if (version) return agent.version ?? version;
  throw new InputError(
    `${JSON.stringify(`${program} ${versionFlag}`)} fails in the sandbox.${lastWords(said)}`,
    `Install it afresh with ${install}, or add what it needs to grants.${agent.name}.paths in ${userConfigFile(ports.agents.env)}.`,
  );
}

async function missingProgram(
  agent: DescribedAgent,
  { program, needs = {} }: Harness,
  install: string,
  { agents }: AgentPorts,
): Promise<InputError | undefined> {
  const own = `Install it with ${install}, or give the agent a \`version\` and mergerate will install that.`;
  const others = Object.entries(needs).map(([name, source]) => ({ name, next: `Install ${source}.` }));
  for (const { name, next } of agent.pinned ? others : [{ name: program, next: own }, ...others]) {
    if (await locate(name, agents.env)) continue;
    return new InputError(
      `The agent ${JSON.stringify(agent.name)} needs the program ${JSON.stringify(name)}, which is not on PATH.`,
      next,
    );
  }
  return undefined;
}

/** Checks that the command's program and scripts are there in the sandbox, and returns their digest. */
export async function probeCommand(
  agent: DescribedAgent,
  command: string,
  ports: AgentPorts,
): Promise<string | undefined> {
  const { env } = ports.agents;
  const parts = await partsOf(command, env);
  const succeeds = async (test: string, word: string): Promise<boolean> =>
    (await inBox(agent, () => ["sh", "-c", `${test} "$1"`, "sh", word], ports)).code === 0;

  for (const script of parts.scripts)
    if (!(await succeeds("test -r", script))) throw missingGrant(agent.name, script, env);
  const { first } = parts;
  if (first && isCheckable(first, command) && !(await succeeds("command -v", first))) {
    const real = parts.programs.get(first);
    throw new InputError(
      `The agent ${JSON.stringify(agent.name)} runs ${JSON.stringify(first)}, ${real ? "a link that its sandbox cannot see" : "and no such program was found"}.`,
      real
        ? `Write ${JSON.stringify(real)} in its place, or put its folder on PATH and write its name alone.`
        : "Put it on PATH, or write its absolute path, and make sure that it is executable.",
    );
  }
  return commandVersion(parts, ports.agents.models.providers);
}

/** A path in the repository may exist at some commits only, and a shell function is no program. */
function isCheckable(program: string, command: string): boolean {
  const isInRepository = /^[^/].*\//.test(program) || program.startsWith(INSIDE.workspace);
  return !isInRepository && !command.includes(`${program}()`);
}

async function inBox(
  agent: DescribedAgent,
  argv: (program: string) => string[],
  ports: AgentPorts,
): Promise<Said & { code: number | null }> {
  const { program, tools, mounts, env } = await lentTo(agent, ports);
  await using box = await ports.sandbox.open({
    tools,
    mounts,
    network: { mode: "none" },
    limits: ports.limits,
  });
  const output = new Output();
  const { code } = await box.run({
    argv: argv(program),
    cwd: "/",
    env,
    timeoutSeconds: PROBE_SECONDS,
    onOutput: output.add,
    signal: ports.signal,
  });
  return { ...output.read(), code };
}
