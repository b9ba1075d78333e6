import type { Emit } from "../domain/events.js";
import type { Task } from "../domain/task.js";
import type { Store } from "../store/store.js";
import type { Executor } from "./executor.js";
import { brokenTask } from "./task-check.js";

/** Takes a task's baseline, on this machine or on a worker. */
export type TakeBaseline = (task: Task) => Promise<{ task: Task } | { fault: string }>;

export function needsBaseline(task: Task): boolean {
  return task.baseline !== "taken" && task.gradedBy === "tests";
}

/** Takes each task's baseline when it is first needed, and keeps it. One that fails is not tried again by this command. */
export class Baselines {
  private readonly taking = new Map<string, Promise<Task>>();

  constructor(
    private readonly store: Store,
    private readonly emit: Emit,
  ) {}

  /** Changes `task` in place, since plans, policies and the ledger all hold it and must see the same requirements. */
  async ensure(task: Task, take: TakeBaseline): Promise<void> {
    if (!needsBaseline(task)) return;
    const taken = this.taking.get(task.id) ?? this.take(task, take);
    this.taking.set(task.id, taken);
    Object.assign(task, await taken);
  }

  /** An executor that takes the baseline before an agent is paid, since the task may turn out not to hold. */
  before(executor: Executor, take: TakeBaseline): Executor {
    return {
      ...executor,
      prepare: (task) => this.ensure(task, take),
      run: async (spec, control) => {
        await this.ensure(spec.task, take);
        return executor.run(spec, control);
      },
      grade: async (task, patch, signal) => {
        await this.ensure(task, take);
        return executor.grade(task, patch, signal);
      },
    };
  }

  private async take(before: Task, take: TakeBaseline): Promise<Task> {
    const { store, emit } = this;
    emit({ type: "baseline-started", task: before.id });
    const answer = await take(before).finally(() => emit({ type: "baseline-finished", task: before.id }));
    if ("fault" in answer) throw brokenTask(before, answer.fault);
    const { task } = answer;
    // These can be edited meanwhile.
    const { request, requestSource, dropped, sameAs } = store.tasks.get(task.id) ?? task;
    store.tasks.put({ ...task, request, requestSource, dropped, sameAs });
    const turned = "Its tests cannot judge a patch under today's rules, so reviewers grade it from now on.";
    for (const note of [...(task.gradedBy === before.gradedBy ? [] : [turned]), ...(task.unguarded ?? [])])
      emit({ type: "notice", level: "warning", message: `Task ${task.id}: ${note}` });
    return task;
  }
}
