import { digest } from "../domain/digest.js";
import type { Emit } from "../domain/events.js";
import { graderVersion } from "../domain/grading.js";
import type { Task } from "../domain/task.js";
import type { Graded } from "../grading/grade.js";
import type { WorkspacePorts } from "../workspace/ports.js";
import { referencePatch } from "../workspace/reference.js";

/** In the error of every trial on a task that cannot be solved here any more. Other tasks are not affected. */
export const BROKEN_TASK = "the human's fix no longer passes here";

export interface ReferenceCheckPorts {
  emit: Emit;
  grade(task: Task, patch: Buffer, machine: WorkspacePorts): Promise<Graded>;
  /** Told that the task holds under these conditions. */
  onRevalidated(task: Task, conditions: string): void;
}

/** Grades the human's fix again, once, on a new day or with other versions, since tests can depend on either. */
export class ReferenceCheck {
  private readonly failures = new Map<string, Promise<string | undefined>>();

  constructor(private readonly ports: ReferenceCheckPorts) {}

  async ensure(task: Task, machine: WorkspacePorts): Promise<void> {
    const { conditions } = await machine.environments.ensure(task.recipe, machine);
    if (conditions === task.validatedOn || task.gradedBy === "review") return;
    const key = digest([machine.repository.root, task.commit, graderVersion(task), conditions]);
    const check = this.failures.get(key) ?? this.check(task, conditions, machine);
    this.failures.set(key, check);
    check.catch(() => this.failures.delete(key));
    const failure = await check;
    if (failure === undefined) return;
    throw new Error(`${BROKEN_TASK} (${failure}). \`mergerate tasks drop ${task.id}\` leaves the task out.`);
  }

  private async check(task: Task, conditions: string, machine: WorkspacePorts): Promise<string | undefined> {
    const message = `Checking that the human's fix of ${task.id} still passes`;
    this.ports.emit({ type: "stage", message });
    const { grade } = await this.ports.grade(task, await referencePatch(task, machine.repository), machine);
    if (grade.outcome !== "resolved") return [grade.reason, ...grade.failing.slice(0, 1)].join(": ");
    this.ports.onRevalidated(task, conditions);
    return undefined;
  }
}
