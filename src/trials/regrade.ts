import { isDiskFull, messageOf } from "../domain/errors.js";
import type { Emit } from "../domain/events.js";
import { counted } from "../domain/figures.js";
import { type Grading, graderVersion, gradingFinder, type Outcome, ungraded } from "../domain/grading.js";
import { groupBy } from "../domain/group-by.js";
import { environmentOf, type Task } from "../domain/task.js";
import type { Trial } from "../domain/trial.js";
import { DOES_NOT_APPLY, type Graded } from "../grading/grade.js";
import { gradingLog } from "../store/logs.js";
import type { Store } from "../store/store.js";

/** A stored patch whose grade was given under other rules than the task has today. */
export interface Outdated {
  task: Task;
  trial: Trial;
  grading: Grading;
}

export interface Regraded {
  trial: string;
  task: string;
  agent: string;
  attempt: number;
  before: Outcome;
  /** Null where the task has gone to reviewers. */
  outcome: Outcome | null;
  /** Why it is not resolved. */
  reason: string | null;
}

export interface RegradePorts {
  store: Store;
  signal: AbortSignal | undefined;
  /** Takes the task's baseline, if it has none. */
  prepare(task: Task): Promise<void>;
  grade(task: Task, patch: Buffer): Promise<Graded>;
}

const MOST_NAMED = 20;

/** Whoever made them: two agents can be compared only under the same rules. */
export function outdatedGrades(tasks: Task[], store: Store): Outdated[] {
  const scored = groupBy(
    store.gradings.all().filter(({ outcome }) => outcome !== "error"),
    ({ trial }) => trial,
  );
  const byTask = groupBy(store.trials.all(), ({ key }) => key.task);
  return tasks
    .filter(({ gradedBy }) => gradedBy === "tests")
    .flatMap((task) => {
      const version = graderVersion(task);
      const shown = gradingFinder(task, store.gradings);
      return (byTask.get(task.id) ?? []).flatMap((trial) => {
        const gradings = scored.get(trial.id) ?? [];
        const isCurrent = gradings.some(({ grader }) => grader === version);
        if (isCurrent || trial.patch === null || trial.key.environment !== environmentOf(task)) return [];
        const grading = gradings.find(({ grader }) => grader === shown(trial.id)?.grader) ?? gradings.at(-1);
        return grading ? { task, trial, grading } : [];
      });
    });
}

/** Calls no model. The earlier grading stays in the store. */
export async function regrade({ task, trial, grading }: Outdated, ports: RegradePorts): Promise<Regraded> {
  const { store, signal } = ports;
  const named = { trial: trial.id, task: task.id, agent: trial.agent.name, attempt: trial.key.attempt };
  try {
    await ports.prepare(task);
    if (task.gradedBy === "review") return { ...named, before: grading.outcome, outcome: null, reason: null };
    const { grade, log } = await ports.grade(task, store.patches.get(trial.patch ?? ""));
    signal?.throwIfAborted();
    // A patch from elsewhere that does not apply is its maker's failure.
    const outcome = grade.reason === DOES_NOT_APPLY ? grading.outcome : grade.outcome;
    store.logs.write(gradingLog(trial.id), log);
    store.gradings.put({ ...grade, outcome, trial: trial.id, grader: graderVersion(task) });
    return { ...named, before: grading.outcome, outcome, reason: grade.reason ?? null };
  } catch (error) {
    signal?.throwIfAborted();
    if (isDiskFull(error)) throw error;
    // Without this, reports would go on counting the earlier grade.
    const grade = ungraded(messageOf(error));
    store.gradings.put({ ...grade, trial: trial.id, grader: graderVersion(task) });
    return { ...named, before: grading.outcome, outcome: grade.outcome, reason: grade.reason };
  }
}

/** Says which grades changed. */
export function describeRegraded(all: Regraded[]): string {
  const changed = all.filter(({ before, outcome }) => before !== outcome);
  const lines = changed.slice(0, MOST_NAMED).map(({ agent, task, attempt, before, outcome, reason }) => {
    const now = outcome === "error" ? "unscored" : (outcome ?? "left to reviewers");
    return `  ${agent} on ${task}${attempt > 1 ? `, attempt ${attempt}` : ""}: was ${before}, now ${now}${reason ? ` (${reason})` : ""}`;
  });
  if (changed.length > MOST_NAMED)
    lines.push(`  and ${changed.length - MOST_NAMED} more, which --json lists`);
  const result = changed.length === 0 ? "No grade changed." : `${counted(changed.length, "grade")} changed:`;
  return [
    `Regraded ${all.length} stored ${all.length === 1 ? "patch" : "patches"} under today's rules, with no model call. ${result}`,
    ...lines,
  ].join("\n");
}

export function tellRegraded(all: Regraded[], emit: Emit): void {
  const level = all.some(({ before, outcome }) => before !== outcome) ? "warning" : "info";
  if (all.length > 0) emit({ type: "notice", level, message: describeRegraded(all) });
}
