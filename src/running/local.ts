import { agentHost } from "../agents/host.js";
import { describeAgent, resolveAgent } from "../agents/resolve.js";
import { cacheFolder } from "../config/folders.js";
import type { Agent } from "../domain/agent.js";
import { InputError } from "../domain/errors.js";
import type { Task } from "../domain/task.js";
import { inEachMember } from "../project/each-member.js";
import { type Machine, openMachine } from "../project/machine.js";
import { memberOf, type Project } from "../project/project.js";
import { trialsThatFit } from "../trials/capacity.js";
import { type PlannedAgent, plannedAgent } from "../trials/planned.js";
import { localExecutor, TrialRunner } from "../trials/run-trial.js";
import { Cleanup } from "./cleanup.js";
import type { Execution } from "./cluster.js";

/** Each repository has a sandbox of its own. They share the agents, the slots and the turns at the tests. */
export async function executeLocally(
  project: Project,
  names: string[],
  parallel?: number,
): Promise<Execution> {
  const { store, emit, env } = project;
  const agents = agentHost(project);
  // A wrong name or a missing key is told before any sandbox starts.
  for (const name of names) describeAgent(name, agents);
  await using stack = new Cleanup();
  const bySandbox = new Map<string, Agent[]>();
  const { done } = await inEachMember(project, "cannot be run", async (member) => {
    const machine = stack.use(await openMachine(member));
    const { identity } = machine.sandbox;
    const resolved = bySandbox.get(identity) ?? [];
    for (const name of names.slice(resolved.length))
      resolved.push(await resolveAgent(name, { ...machine, agents }));
    refuseUnlike(resolved, [...bySandbox.values()][0] ?? resolved);
    bySandbox.set(identity, resolved);
    return machine;
  });
  const machines = new Map(done.map(({ member, result }) => [member.store, result]));
  const machineOf = ({ id }: Task): Machine => {
    const machine = machines.get(memberOf(project, id).store);
    if (!machine) throw new Error(`No sandbox was started for the task ${id}.`);
    return machine;
  };

  const plannedAgents: PlannedAgent[] = [];
  for (const agent of [...bySandbox.values()][0] ?? []) plannedAgents.push(await plannedAgent(agent, agents));
  const runner = new TrialRunner({
    emit,
    privateLoopback: done.every(({ result }) => result.sandbox.privateLoopback),
    cache: cacheFolder(env),
    onRevalidated: (task, validatedOn) =>
      store.tasks.put({ ...(store.tasks.get(task.id) ?? task), validatedOn }),
  });
  return {
    plannedAgents,
    executor: localExecutor(runner, (task) => ({ ...machineOf(task), agents }), parallel ?? trialsThatFit()),
    canRun: ({ id }) => machines.has(memberOf(project, id).store),
    async takeBaseline(spec) {
      const baseline = await import("../mining/validation/baseline.js");
      return runner.testInTurn(() => baseline.takeBaseline(spec, machineOf(spec.task)), project.signal);
    },
    [Symbol.asyncDispose]: stack.handOver(),
  };
}

/** Trials of two releases under one name would be pooled as one agent's. */
function refuseUnlike(agents: Agent[], first: Agent[]): void {
  const at = agents.findIndex(({ fingerprint }, place) => fingerprint !== first[place]?.fingerprint);
  if (at < 0) return;
  throw new InputError(
    `In its sandbox the agent ${JSON.stringify(agents[at]?.name)} has version ${agents[at]?.version ?? "none"}, and in the others ${first[at]?.version ?? "none"}.`,
    "Give the agent a `version`.",
  );
}
