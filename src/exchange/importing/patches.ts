import { isDiskFull, messageOf } from "../../domain/errors.js";
import { graderVersion, gradingId, ungraded } from "../../domain/grading.js";
import type { Task } from "../../domain/task.js";
import { type Trial, trialId } from "../../domain/trial.js";
import { NO_TOKENS } from "../../domain/usage.js";
import { type Graded, gradePatch } from "../../grading/grade.js";
import { Inspector } from "../../grading/inspection/inspector.js";
import { onMachine } from "../../project/on-machine.js";
import type { Member } from "../../project/project.js";
import { gradingLog } from "../../store/logs.js";
import { TaskCheck } from "../../trials/task-check.js";
import { takeBaselines } from "../portable/baselines.js";

/** A patch that was made elsewhere. */
export interface ImportedTrial {
  task: Task;
  trial: Trial;
  patch: Buffer;
}

const NOTE =
  "Made elsewhere: its time, steps and caps are unknown, and so is whether the agent could see the fix.";

/** Its `patch` is for the caller to store. */
export function importedTrial(
  { key, agent, variant, caps }: Pick<Trial, "key" | "agent" | "variant" | "caps">,
  { finishedAt, position, cost }: { finishedAt: string; position: number; cost: number | null },
): Trial {
  return {
    id: trialId(key),
    key,
    agent,
    variant,
    caps,
    finishedAt,
    patch: null,
    ending: "finished",
    usage: { tokens: NO_TOKENS, steps: 0, cost, models: [] },
    seconds: { setup: 0, agent: 0, capture: 0 },
    notes: [NOTE],
    provenance: { run: `import-${finishedAt}`, purpose: "imported", seed: 0, position },
  };
}

/** Grades those that have no grading yet, or an error. */
export async function gradeImported(entries: ImportedTrial[], project: Member): Promise<void> {
  const { store, emit, signal } = project;
  const outcomeOf = ({ task, trial }: ImportedTrial): string =>
    store.gradings.get(gradingId(trial.id, graderVersion(task)))?.outcome ?? "error";
  const kept = entries.filter(({ task }) => !task.dropped);
  const faults = await takeBaselines(project, [...new Set(kept.map(({ task }) => task))]);
  const tested = kept.filter(({ task }) => task.gradedBy === "tests");
  const checks = new TaskCheck({
    emit,
    grade: gradePatch,
    onRevalidated: (task, validatedOn) =>
      store.tasks.put({ ...(store.tasks.get(task.id) ?? task), validatedOn }),
  });
  const inspector = new Inspector();
  const waiting = tested.filter((entry) => outcomeOf(entry) === "error");
  await onMachine(project, "patches graded", waiting, async ({ task, trial, patch }, machine) => {
    const fault = faults.get(task.id);
    const { grade, log } = await (fault ? Promise.reject(new Error(fault)) : checks.ensure(task, machine))
      .then(() => gradePatch(task, patch, machine, { foreign: true }))
      .then((graded) => inspector.inspected(graded, task, patch, machine))
      .catch((error: unknown): Graded => {
        if (isDiskFull(error)) throw error;
        const reason = messageOf(error);
        return { grade: ungraded(reason), log: reason };
      });
    signal?.throwIfAborted();
    store.logs.write(gradingLog(trial.id), log);
    store.gradings.put({ ...grade, trial: trial.id, grader: graderVersion(task) });
    if (grade.outcome === "error")
      emit({
        type: "notice",
        level: "warning",
        message: `The patch for ${task.id} is unscored, and the same command tries again: ${grade.reason}`,
      });
  });
  const outcomes = tested.map(outcomeOf).filter((outcome) => outcome !== "error");
  const resolved = outcomes.filter((outcome) => outcome === "resolved").length;
  const message = `Resolved: ${resolved} of ${outcomes.length}. \`mergerate report\` and \`mergerate review\` now include these patches.`;
  if (outcomes.length > 0) emit({ type: "notice", level: "info", message });
}
