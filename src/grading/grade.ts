import { isDiskFull } from "../domain/errors.js";
import { counted } from "../domain/figures.js";
import type { Grade } from "../domain/grading.js";
import { SERVICE_FAILED } from "../domain/inside.js";
import type { Task } from "../domain/task.js";
import type { Exit } from "../sandbox/sandbox.js";
import type { WorkspacePorts } from "../workspace/ports.js";
import { referencePatch } from "../workspace/reference.js";
import { describeExit } from "../workspace/step-log.js";
import type { SuiteRun } from "./run-suite.js";
import { PatchDoesNotApply, runTests, type TestRun } from "./run-tests.js";
import { statusesOf } from "./statuses.js";

export interface Graded {
  grade: Grade;
  log: string;
}

export interface GradeOptions {
  /** The patch was made elsewhere, so if it does not apply, that is its failure and not our capture's. */
  foreign?: boolean;
}

interface Judgement extends Omit<Grade, "seconds"> {
  log: string;
  /** The machine, as well as the patch, could be to blame. */
  died: boolean;
}

/** A shell reports a child that was killed, as the kernel does when memory runs out, as 128 + 9. */
const KILLED = 137;

/** Grades a patch. It rejects, and so scores nothing, when the install, the sandbox or the disk fails. */
export async function gradePatch(
  task: Task,
  patch: Buffer,
  ports: WorkspacePorts,
  options: GradeOptions = {},
): Promise<Graded> {
  const started = performance.now();
  const { outcome, reason, failing, touchedTests, log } = await judgeFairly(task, patch, ports).catch(
    (error: unknown) => notApplied(error, options),
  );
  const seconds = (performance.now() - started) / 1000;
  return { grade: { outcome, reason, failing, touchedTests, seconds }, log };
}

function notApplied(error: unknown, { foreign }: GradeOptions): Judgement {
  if (!(error instanceof PatchDoesNotApply)) throw error;
  return {
    outcome: foreign ? "unresolved" : "error",
    reason: "the patch does not apply",
    failing: [],
    touchedTests: [],
    log: error.message,
    died: false,
  };
}

async function judgeFairly(task: Task, patch: Buffer, ports: WorkspacePorts): Promise<Judgement> {
  const first = await judge(task, patch, ports);
  if (first.outcome === "resolved" || !(first.died || fixesTheTask(first, task))) return first;
  const control = await judge(task, await referencePatch(task, ports.repository), ports);
  const isSound = control.outcome === "resolved" || (!control.died && fixesTheTask(control, task));
  if (first.died) return isSound ? first : asOurError(first, control);

  // An old test may have come to fail with any patch, as one with a date in it does, and then says nothing of this one.
  const excused = new Set(isSound ? control.failing : []);
  const passToPass = task.passToPass.filter((id) => !excused.has(id));
  // Or it may be flakier than mining could see. Every agent gets this same second run.
  const second = await judge({ ...task, passToPass }, patch, ports);
  const notes = [...excused].map((id) => `[not required, since it fails with the human's fix too: ${id}]\n`);
  return { ...second, log: second.log + notes.join("") };
}

function fixesTheTask({ failing }: Judgement, { failToPass }: Task): boolean {
  const failed = new Set(failing);
  return !failToPass.some((id) => failed.has(id));
}

function asOurError(judgement: Judgement, control: Judgement): Judgement {
  return {
    ...judgement,
    outcome: "error",
    reason: `${judgement.reason}, and the human's fix fails here too`,
    log: `${judgement.log}\n[with the human's fix]\n${control.log}`,
  };
}

async function judge(task: Task, patch: Buffer, ports: WorkspacePorts): Promise<Judgement> {
  const { suites } = task.recipe;
  const failToPass = new Set(task.failToPass);
  const isLost = ({ cases }: SuiteRun): boolean =>
    cases.some(({ id, status }) => status === "failed" && failToPass.has(id));
  const run = await runTests(task, patch, ports, isLost);

  const statuses = statusesOf(run.suites);
  const ranAll = run.suites.length === suites.length;
  const failing = [...task.failToPass, ...task.passToPass].filter(
    (id) => statuses.get(id) !== "passed" && (ranAll || statuses.has(id)),
  );
  const reason = reasonAgainst(run, failing, task);
  const exits = [run.buildFailure, ...run.suites.map(({ exit }) => exit)];
  return {
    outcome: reason === undefined ? "resolved" : "unresolved",
    reason,
    failing,
    touchedTests: run.touchedTests,
    log: run.log,
    died: exits.some(died) || isDiskFull(run.log),
  };
}

export function reasonAgainst(
  run: Pick<TestRun, "buildFailure" | "suites">,
  failing: string[],
  task: Pick<Task, "failToPass">,
): string | undefined {
  if (task.failToPass.length === 0) return "the task has no test that could show a fix";
  if (failing.length > 0) {
    const stopped = run.suites.find(({ exit }) => died(exit));
    if (stopped) return `the tests did not finish: ${describeExit(stopped.exit)}`;
    if (run.buildFailure) return `the build failed: ${describeExit(run.buildFailure)}`;
    return `${counted(failing.length, "required test")} did not pass`;
  }
  const unexplained = run.suites.find(
    ({ suite, exit, cases }) =>
      suite.exitsCleanly && exit.code !== 0 && !cases.some(({ status }) => status === "failed"),
  );
  return (
    unexplained && `the report shows no failure, yet the tests ended with ${describeExit(unexplained.exit)}`
  );
}

function died(exit: Exit | undefined): boolean {
  return (
    exit !== undefined && (exit.stoppedAt !== undefined || [null, KILLED, SERVICE_FAILED].includes(exit.code))
  );
}
