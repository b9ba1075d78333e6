import { hostname } from "node:os";
import { agentHost } from "../agents/host.js";
import { digest } from "../domain/digest.js";
import { counted } from "../domain/figures.js";
import { Launch } from "../domain/launch.js";
import type { Task } from "../domain/task.js";
import type { Validators } from "../mining/judge.js";
import { Baselined, type BaselineSpec } from "../mining/validation/baseline.js";
import { Validation } from "../mining/validation/verdict.js";
import { openScratch } from "../project/machine.js";
import { type Member, memberOf, membersOf, type Project } from "../project/project.js";
import { connect, shownAddress } from "../queue/connection.js";
import { Dispatcher } from "../queue/dispatcher.js";
import type { Executor } from "../trials/executor.js";
import { PlannedAgent } from "../trials/planned.js";
import type { RunJob, Sources } from "../trials/remote/jobs.js";
import { orderFor } from "../trials/remote/ordered-agents.js";
import { type RemotePorts, remoteExecutor } from "../trials/remote/remote-executor.js";
import { SharedSources } from "../trials/remote/shared-sources.js";
import { Cleanup } from "./cleanup.js";
import type { BaselineJob, ValidationJob } from "./worker-jobs.js";

/** Agents that are ready, and the place that runs them: these workers, or one machine. */
export interface Execution extends AsyncDisposable {
  plannedAgents: PlannedAgent[];
  executor: Executor;
  canRun(task: Task): boolean;
  takeBaseline(spec: BaselineSpec): Promise<Baselined>;
}

interface Cluster extends AsyncDisposable {
  dispatcher: Dispatcher;
  /** Makes sure that Redis holds these commits of a repository. */
  cover(member: Member, commits: string[]): Promise<Sources>;
}

/** The workers behind a Redis address. The coordinator itself needs no sandbox, program or key. */
async function openCluster(project: Project, url: string): Promise<Cluster> {
  const { store, env, emit } = project;
  await using stack = new Cleanup();
  const redis = stack.use(await connect(url, env, emit));
  const scratch = stack.use(await openScratch(env));
  const members = membersOf(project);
  const shared = new Map(
    members.map(({ repository }) => [
      repository,
      stack.use(new SharedSources({ redis, repository, scratch, emit })),
    ]),
  );
  const cover: Cluster["cover"] = async (member, commits) => {
    const sources = await shared.get(member.repository)?.cover(commits);
    if (!sources) throw new Error(`${member.repository.root} is not shared with the workers.`);
    return { ...sources, repositories: members.length };
  };
  const dispatcher = stack.use(await Dispatcher.open(redis, digest([hostname(), store.folder]), emit));
  const { workers, slots } = dispatcher.roster;
  emit({
    type: "notice",
    level: "info",
    message: `${counted(workers, "worker")} with ${counted(slots, "slot")} at ${shownAddress(url)}`,
  });
  return { dispatcher, cover, [Symbol.asyncDispose]: stack.handOver() };
}

export async function remoteValidators(
  project: Member,
  url: string,
  parallel?: number,
): Promise<Validators & AsyncDisposable> {
  const { dispatcher, cover, ...cluster } = await openCluster(project, url);
  return {
    ...cluster,
    parallel: () => dispatcher.slots(parallel),
    async execute(spec) {
      const payload = async (): Promise<ValidationJob> => ({
        kind: "validation",
        spec,
        sources: await cover(project, [spec.base, spec.commit]),
      });
      return Validation.parse(await dispatcher.dispatch({ payload, signal: project.signal }));
    },
  };
}

export async function executeOnWorkers(
  project: Project,
  names: string[],
  url: string,
  parallel?: number,
): Promise<Execution> {
  const { store, signal } = project;
  const host = agentHost(project);
  const orders = await Promise.all(names.map((name) => orderFor(name, host)));
  await using stack = new Cleanup();
  const { dispatcher, cover } = stack.use(await openCluster(project, url));
  // Workers went on while no coordinator was there, and what they spent counts.
  for (const note of await dispatcher.leftoverNotes()) store.launches.put(Launch.parse(note));

  const plannedAgents: PlannedAgent[] = [];
  const ordered = new Map<string, ReturnType<RemotePorts["orderOf"]>>();
  for (const order of orders) {
    const planned = PlannedAgent.parse(
      await dispatcher.dispatch({ payload: async (): Promise<RunJob> => ({ kind: "agent", order }), signal }),
    );
    plannedAgents.push(planned);
    ordered.set(order.name, { order, fingerprint: planned.agent.fingerprint });
  }
  const orderOf: RemotePorts["orderOf"] = (name) => {
    const found = ordered.get(name);
    if (!found) throw new Error(`No agent ${name} was ordered.`);
    return found;
  };
  const sourcesOf = (task: Task): Promise<Sources> =>
    cover(memberOf(project, task.id), [task.base, task.commit]);
  const executor = remoteExecutor({ dispatcher, sourcesOf, orderOf }, parallel);
  const takeBaseline: Execution["takeBaseline"] = async (spec) => {
    const payload = async (): Promise<BaselineJob> => ({
      kind: "baseline",
      spec,
      sources: await sourcesOf(spec.task),
    });
    return Baselined.parse(await dispatcher.dispatch({ payload, signal }));
  };
  return {
    plannedAgents,
    executor,
    canRun: () => true,
    takeBaseline,
    [Symbol.asyncDispose]: stack.handOver(),
  };
}
