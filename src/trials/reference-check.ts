import { digest } from "../domain/digest.js";
import type { Emit } from "../domain/events.js";
import { graderVersion } from "../domain/grading.js";
import { remember } from "../domain/remember.js";
import type { Task } from "../domain/task.js";
import type { Graded } from "../grading/grade.js";
import type { Environment } from "../workspace/environments.js";
import { findLeak } from "../workspace/leaks.js";
import type { WorkspacePorts } from "../workspace/ports.js";
import { referencePatch } from "../workspace/reference.js";
import { brokenTask, exposedFix } from "./unfit-task.js";

export interface ReferenceCheckPorts {
  emit: Emit;
  grade(task: Task, patch: Buffer, machine: WorkspacePorts): Promise<Graded>;
  /** Told that the task holds under these conditions. */
  onRevalidated(task: Task, conditions: string): void;
}

/** On a new day or with other versions, searches what is installed for the fix, and grades the human's fix again. */
export class ReferenceCheck {
  private readonly faults = new Map<string, Promise<Error | undefined>>();

  constructor(private readonly ports: ReferenceCheckPorts) {}

  async ensure(task: Task, machine: WorkspacePorts): Promise<void> {
    const environment = await machine.environments.ensure(task.recipe, machine);
    if (environment.conditions === task.validatedOn) return;
    const key = digest([machine.repository.root, task.commit, graderVersion(task), environment.conditions]);
    const fault = await remember(this.faults, key, () => this.check(task, environment, machine));
    if (fault) throw fault;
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
