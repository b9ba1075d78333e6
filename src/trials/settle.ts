import { isDiskFull, MergerateError, messageOf } from "../domain/errors.js";
import type { Emit } from "../domain/events.js";
import { ungraded } from "../domain/grading.js";
import { countedCost, ended, type Launch } from "../domain/launch.js";
import type { TrialResult, TrialSpec } from "../domain/trial.js";
import { NO_TOKENS } from "../domain/usage.js";
import type { Graded } from "../grading/grade.js";
import type { Budget } from "./budget.js";
import type { Executor } from "./executor.js";
import type { Ledger } from "./ledger.js";
import type { PlannedTrial } from "./planned.js";

export interface SettlePorts {
  executor: Executor;
  ledger: Ledger;
  budget: Budget | undefined;
  signal: AbortSignal;
  emit: Emit;
  /** Ends the whole run with this error. */
  fail(error: unknown): void;
  onSpend(): void;
}

/** Runs the agent and stores what it made. A fault of ours becomes an errored trial, which is never scored. */
export async function buyPatch(trial: PlannedTrial, spec: TrialSpec, ports: SettlePorts): Promise<void> {
  const { executor, ledger, budget, signal } = ports;
  let launch = ledger.begin(trial, spec.provenance.run);
  const launches = new Map<string, Launch>();
  const onSpend = (soFar: Launch): void => {
    launch = soFar;
    launches.set(launch.id, launch);
    try {
      ledger.recordSpend(launch);
      budget?.charge(trial, countedCost(launch));
      ports.onSpend();
    } catch (error) {
      ports.fail(error);
    }
  };
  const result = await executor
    .run(spec, { launch, signal, onSpend, budgetLeft: budget && (() => budget.left) })
    .catch((error: unknown) => errored(reasonFor(error, signal), ended(launch)));
  // A worker that was killed leaves a launch whose last calls were never answered.
  for (const each of launches.values())
    if (countedCost(ended(each)) > countedCost(each)) ledger.recordSpend(ended(each));
  // An interruption may be what failed it, and a result with a patch is worth keeping even so.
  if (result.patch === null) signal.throwIfAborted();
  ledger.recordResult(trial, spec, result);
  executor.stored?.(trial.id);
  if (result.ending === "crashed") {
    const message = `${trial.agent.name} on ${trial.task.id} crashed, and what it left is graded. ${result.detail}`;
    ports.emit({ type: "notice", level: "warning", message });
  }
}

export async function gradeStored(
  trial: PlannedTrial,
  { executor, ledger, signal }: SettlePorts,
): Promise<void> {
  const graded = await executor
    .grade(trial.task, ledger.patchOf(trial), signal)
    .catch((error: unknown): Graded => {
      const reason = reasonFor(error, signal);
      return { grade: ungraded(reason), log: reason };
    });
  // Ctrl-C may have reached the tests before it reached us. The patch then waits for the next run.
  if (graded.grade.outcome !== "resolved") signal.throwIfAborted();
  ledger.recordGrade(trial, graded);
}

/** Throws what concerns the whole run and not one trial. */
function reasonFor(error: unknown, signal: AbortSignal): string {
  signal.throwIfAborted();
  if (isDiskFull(error)) throw error;
  return error instanceof MergerateError ? `${error.message} ${error.next}` : messageOf(error);
}

function errored(detail: string, { cost, assumed }: Launch): TrialResult {
  return {
    ending: "error",
    detail,
    usage: { tokens: NO_TOKENS, steps: 0, cost: assumed ? null : cost, models: [] },
    seconds: { setup: 0, agent: 0, capture: 0 },
    notes: [],
    patch: null,
    transcript: "",
  };
}
