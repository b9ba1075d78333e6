import { agentHost } from "../agents/host.js";
import { expandAgents } from "../agents/settings.js";
import type { Agent } from "../domain/agent.js";
import { InputError } from "../domain/errors.js";
import type { Task } from "../domain/task.js";
import { miningSettings } from "../mining/settings.js";
import { memberOf, type Project } from "../project/project.js";
import { Baselines, type TakeBaseline } from "../trials/baselines.js";
import type { Executor } from "../trials/executor.js";
import { type PlannedAgent, separateTwins } from "../trials/planned.js";
import { Cleanup } from "./cleanup.js";
import { executeLocally } from "./local.js";

export interface RunSessionOptions {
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
  /** False where no sandbox could be started for the task's repository. That has been said. */
  canRun(task: Task): boolean;
}

export async function openRunSession(project: Project, options: RunSessionOptions): Promise<RunSession> {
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
    const { config, repository } = memberOf(project, task.id);
    const settings = await miningSettings(config, repository);
    // Ctrl-C also ends the tests, so what they showed after it cannot be kept.
    return execution.takeBaseline({ task, settings }).finally(() => project.signal?.throwIfAborted());
  };
  return {
    project,
    plannedAgents,
    agents,
    executor: baselines.before(executor, take),
    canRun: execution.canRun,
    [Symbol.asyncDispose]: stack.handOver(),
  };
}
