import type { AgentHost } from "../agents/host.js";
import { lentTo, packagedTools } from "../agents/lent.js";
import { isControl } from "../domain/agent.js";
import { digest } from "../domain/digest.js";
import type { Emit } from "../domain/events.js";
import { graderVersion } from "../domain/grading.js";
import { remember } from "../domain/remember.js";
import type { Task } from "../domain/task.js";
import type { TrialSpec } from "../domain/trial.js";
import type { Graded } from "../grading/grade.js";
import type { Environment } from "../workspace/environments.js";
import { findLeak } from "../workspace/leaks.js";
import type { WorkspacePorts } from "../workspace/ports.js";
import { referencePatch } from "../workspace/reference.js";

export interface TaskCheckPorts {
  emit: Emit;
  grade(task: Task, patch: Buffer, machine: WorkspacePorts): Promise<Graded>;
  /** Told that the task holds under these conditions. */
  onRevalidated(task: Task, conditions: string): void;
}

type LendingPorts = WorkspacePorts & { agents: AgentHost };

/** Whether a task can be tried here. Each answer is found once, and a task that cannot is thrown as an error. */
export class TaskCheck {
  private readonly faults = new Map<string, Promise<Error | undefined>>();
  private readonly leaks = new Map<string, Promise<string | undefined>>();

  constructor(private readonly ports: TaskCheckPorts) {}

  /** On a new day or with other versions, searches what is installed for the fix, and grades the human's fix again. */
  async ensure(task: Task, machine: WorkspacePorts): Promise<void> {
    const environment = await machine.environments.ensure(task.recipe, machine);
    if (environment.conditions === task.validatedOn) return;
    const key = digest([machine.repository.root, task.commit, graderVersion(task), environment.conditions]);
    const fault = await remember(this.faults, key, () => this.check(task, environment, machine));
    if (fault) throw fault;
  }

  /** An agent's program may depend on a later release of the project, and cannot run with that hidden. */
  async ensureNoFixIsLent(spec: TrialSpec, ports: LendingPorts): Promise<void> {
    const { agent, task } = spec;
    if (isControl(agent.harness)) return;
    const key = digest([agent.fingerprint, task.base, task.commit, task.recipe.image]);
    const leak = await remember(this.leaks, key, () => findLeakInLent(spec, ports));
    if (leak) throw exposedFix(task, agent.name, leak);
  }

  private async check(
    task: Task,
    environment: Environment,
    machine: WorkspacePorts,
  ): Promise<Error | undefined> {
    const message = `Checking that the task ${task.id} still holds`;
    this.ports.emit({ type: "stage", message });
    const leak = await findLeak(task, environment, machine);
    if (leak) return exposedFix(task, "An agent", leak);
    if (task.gradedBy === "tests") {
      const { grade } = await this.ports.grade(task, await referencePatch(task, machine.repository), machine);
      if (grade.outcome !== "resolved")
        return brokenTask(task, [grade.reason, ...grade.failing.slice(0, 1)].join(": "));
    }
    this.ports.onRevalidated(task, environment.conditions);
    return undefined;
  }
}

async function findLeakInLent({ agent, task }: TrialSpec, ports: LendingPorts): Promise<string | undefined> {
  const { tools, mounts } = await lentTo(agent, ports);
  const programs = await packagedTools(tools, ports.agents.env);
  if (programs.length === 0 && mounts.length === 0) return undefined;
  return findLeak(task, { image: task.recipe.image, tools, mounts }, ports, programs);
}

// Errors reach the scheduler as text, from workers too, so these phrases are how it knows them.
const BROKEN = "the human's fix no longer passes here";
const EXPOSED = "could read the fix in";

export function brokenTask(task: Task, failure: string): Error {
  return new Error(`${BROKEN} (${failure}). ${howToDrop(task)}`);
}

export function exposedFix(task: Task, reader: string, file: string): Error {
  return new Error(`${reader} ${EXPOSED} ${JSON.stringify(file)}, so nothing was run. ${howToDrop(task)}`);
}

/** Such an error costs nothing, and says nothing of the trials on other tasks. */
export function concernsTaskAlone(error: string): boolean {
  return error.includes(BROKEN) || error.includes(EXPOSED);
}

function howToDrop(task: Task): string {
  return `\`mergerate tasks drop ${task.id}\` leaves the task out.`;
}
