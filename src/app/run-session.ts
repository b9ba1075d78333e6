import { agentHost } from "../agents/host.js";
import { describeAgent, resolveAgent } from "../agents/resolve.js";
import { expandAgents } from "../agents/settings.js";
import { cacheFolder } from "../config/folders.js";
import type { Agent } from "../domain/agent.js";
import { InputError } from "../domain/errors.js";
import { openMachine } from "../project/machine.js";
import type { Project } from "../project/project.js";
import { trialsThatFit } from "../trials/capacity.js";
import { type Contender, contenderOf } from "../trials/contender.js";
import type { Executor } from "../trials/executor.js";
import { localExecutor } from "../trials/local-executor.js";
import { Station } from "../trials/station.js";
import { separateTwins } from "../trials/twins.js";
import { Cleanup } from "./cleanup.js";

export interface SessionOptions {
  /** Names from the configuration, `HARNESS:MODEL`, `reference` or `nothing`. */
  agents: string[];
  /** Trials at once. The default suits the machine's cores and memory. */
  parallel?: number | undefined;
  /** The address of a Redis, to have its workers run the trials. */
  redis?: string | undefined;
}

/** Agents that are ready, and a place to run them. It holds the store's lock, and serves any number of policies. */
export interface RunSession extends AsyncDisposable {
  project: Project;
  agents: Agent[];
  contenders: Contender[];
  executor: Executor;
}

export type Crew = Pick<RunSession, "contenders" | "executor" | typeof Symbol.asyncDispose>;

export async function openRunSession(project: Project, options: SessionOptions): Promise<RunSession> {
  const names = expandAgents(options.agents, agentHost(project));
  if (names.length === 0) throw new InputError("No agent was named.", "Name one or more with --agent.");
  await using stack = new Cleanup();
  stack.use(project.store.lock());
  const { redis, parallel } = options;
  const { executor, ...crew } = stack.use(
    redis === undefined
      ? await localCrew(project, names, parallel)
      : await (await import("./cluster.js")).remoteCrew(project, names, redis, parallel),
  );
  const contenders = separateTwins(crew.contenders, project.store.trials.all());
  const agents = contenders.map(({ agent }) => agent);
  return { project, contenders, agents, executor, [Symbol.asyncDispose]: stack.handOver() };
}

async function localCrew(project: Project, names: string[], parallel?: number): Promise<Crew> {
  const { store, emit, env } = project;
  const agents = agentHost(project);
  // A wrong name or a missing key is told before any sandbox starts.
  for (const name of names) describeAgent(name, agents);
  await using stack = new Cleanup();
  const machine = stack.use(await openMachine(project));
  const ports = { ...machine, agents };
  const contenders: Contender[] = [];
  for (const name of names) contenders.push(await contenderOf(await resolveAgent(name, ports), agents));
  const station = new Station({
    emit,
    privateLoopback: machine.sandbox.privateLoopback,
    cache: cacheFolder(env),
    onRevalidated: (task, validatedOn) =>
      store.tasks.put({ ...(store.tasks.get(task.id) ?? task), validatedOn }),
  });
  const executor = localExecutor(station, ports, parallel ?? trialsThatFit());
  return { contenders, executor, [Symbol.asyncDispose]: stack.handOver() };
}
