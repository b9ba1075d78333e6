import { agentHost } from "../agents/host.js";
import { describeAgent, resolveAgent } from "../agents/resolve.js";
import { expandAgents } from "../agents/settings.js";
import { cacheFolder } from "../config/folders.js";
import type { Agent } from "../domain/agent.js";
import { InputError } from "../domain/errors.js";
import type { Task } from "../domain/task.js";
import { miningSettings } from "../mining/settings.js";
import { openMachine } from "../project/machine.js";
import type { Project } from "../project/project.js";
import { Baselines, type TakeBaseline } from "../trials/baselines.js";
import { trialsThatFit } from "../trials/capacity.js";
import type { Executor } from "../trials/executor.js";
import { type PlannedAgent, plannedAgent, separateTwins } from "../trials/planned.js";
import { localExecutor, TrialRunner } from "../trials/run-trial.js";
import { Cleanup } from "./cleanup.js";
import type { Execution } from "./cluster.js";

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
  plannedAgents: PlannedAgent[];
  executor: Executor;
  /** Takes a task's baseline if it has none. The executor does so by itself. */
  prepare(task: Task): Promise<void>;
}

export async function openRunSession(project: Project, options: SessionOptions): Promise<RunSession> {
  const names = expandAgents(options.agents, agentHost(project));
  if (names.length === 0) throw new InputError("No agent was named.", "Name one or more with --agent.");
  await using stack = new Cleanup();
  stack.use(project.store.lock());
  const { redis, parallel } = options;
  const { executor, ...execution } = stack.use(
    redis === undefined
      ? await executeLocally(project, names, parallel)
      : await (await import("./cluster.js")).executeOnWorkers(project, names, redis, parallel),
  );
  const plannedAgents = separateTwins(execution.plannedAgents, project.store.trials.all());
  const agents = plannedAgents.map(({ agent }) => agent);
  const baselines = new Baselines(project.store, project.emit);
  const take: TakeBaseline = async (task) => {
    const settings = await miningSettings(project.config, project.repository);
    // Ctrl-C also ends the tests, so what they showed after it cannot be kept.
    return execution.takeBaseline({ task, settings }).finally(() => project.signal?.throwIfAborted());
  };
  return {
    project,
    plannedAgents,
    agents,
    executor: baselines.before(executor, take),
    prepare: (task) => baselines.ensure(task, take),
    [Symbol.asyncDispose]: stack.handOver(),
  };
}

async function executeLocally(project: Project, names: string[], parallel?: number): Promise<Execution> {
  const { store, emit, env } = project;
  const agents = agentHost(project);
  // A wrong name or a missing key is told before any sandbox starts.
  for (const name of names) describeAgent(name, agents);
  await using stack = new Cleanup();
  const machine = stack.use(await openMachine(project));
  const ports = { ...machine, agents };
  const plannedAgents: PlannedAgent[] = [];
  for (const name of names) plannedAgents.push(await plannedAgent(await resolveAgent(name, ports), agents));
  const runner = new TrialRunner({
    emit,
    privateLoopback: machine.sandbox.privateLoopback,
    cache: cacheFolder(env),
    onRevalidated: (task, validatedOn) =>
      store.tasks.put({ ...(store.tasks.get(task.id) ?? task), validatedOn }),
  });
  const executor = localExecutor(runner, ports, parallel ?? trialsThatFit());
  const takeBaseline: Execution["takeBaseline"] = async (spec) => {
    const baseline = await import("../mining/validation/baseline.js");
    return runner.testInTurn(() => baseline.takeBaseline(spec, machine), project.signal);
  };
  return { plannedAgents, executor, takeBaseline, [Symbol.asyncDispose]: stack.handOver() };
}
