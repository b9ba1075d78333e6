import { isDiskFull } from "../domain/errors.js";
import { counted } from "../domain/figures.js";
import type { Grade } from "../domain/grading.js";
import type { Task } from "../domain/task.js";
import type { WorkspacePorts } from "../workspace/ports.js";
import { referencePatch } from "../workspace/reference.js";
import { type Judgement, judge, reasonAgainst, withTampering } from "./judge.js";
import { PatchDoesNotApply, withTestTree } from "./run-tests.js";

export interface Graded {
  grade: Grade;
  log: string;
}

export interface GradeOptions {
  /** The patch was made elsewhere, so if it does not apply, that is its failure and not our capture's. */
  foreign?: boolean;
}

/** One run of the tests, in a fresh tree. */
interface Attempt extends Judgement {
  touchedTests: string[];
  log: string;
}

type Decision = Omit<Grade, "seconds"> & { log: string };

export const DOES_NOT_APPLY = "the patch does not apply";
/** Once more of its old tests than this fail with the human's fix, a task would let too much pass. */
const MOST_EXCUSED = 0.2;
const ABOUT_TIME = /time[ds]?[ -]?out|deadline|STACK_TRACE_ERROR/i;

/** Grades a patch. It rejects, and so scores nothing, when the install, the sandbox or the disk fails. */
export async function gradePatch(
  task: Task,
  patch: Buffer,
  ports: WorkspacePorts,
  { foreign }: GradeOptions = {},
): Promise<Graded> {
  const started = performance.now();
  const { log, ...grade } = await decide(task, patch, ports).catch((error: unknown): Decision => {
    if (!(error instanceof PatchDoesNotApply)) throw error;
    const outcome = foreign ? "unresolved" : "error";
    return { outcome, reason: DOES_NOT_APPLY, failing: [], touchedTests: [], log: error.message };
  });
  return { grade: { ...grade, seconds: (performance.now() - started) / 1000 }, log };
}

/**
 * No report says for sure whether the patch or the machine made a test fail. So a failure counts only when the human's
 * fix, run next as a control, does better, and the patch then fails again.
 */
async function decide(task: Task, patch: Buffer, ports: WorkspacePorts): Promise<Decision> {
  const isGreen = (run: Judgement): boolean => reasonAgainst(run, task) === undefined;
  const control = async (run: Judgement): Promise<Attempt> =>
    attempt(task, await referencePatch(task, ports.repository), ports, run);

  const first = await attempt(task, patch, ports);
  // Mining has shown that the base fails.
  if (isGreen(first) || (patch.length === 0 && !first.died)) return weigh(task, first, []);
  const controls = [await control(first)];
  const decision = weigh(task, first, controls);
  if (decision.outcome !== "unresolved") return decision;

  const second = await attempt(task, patch, ports);
  if (isGreen(second)) return weigh(task, second, []);
  // The machine may have slowed down again since the control.
  if (second.died || ABOUT_TIME.test(second.log) || second.failing.join() !== first.failing.join())
    controls.push(await control(second));
  return weigh(task, second, controls);
}

/** A control runs as much as the run that it is `compared` with. */
function attempt(task: Task, patch: Buffer, ports: WorkspacePorts, compared?: Judgement): Promise<Attempt> {
  return withTestTree(task, patch, ports, async (tree) => {
    const seen = await judge(tree, task, compared?.depth);
    const judgement = compared && !compared.tampering ? seen : await withTampering(seen, tree.site, task);
    return { ...judgement, touchedTests: tree.touchedTests, log: tree.log() };
  });
}

/** An old test that fails with the human's fix too, as one with a date in it comes to, says nothing of the patch. */
function weigh(task: Task, run: Attempt, controls: Attempt[]): Decision {
  const { touchedTests } = run;
  const lost = new Set(controls.flatMap(({ failing }) => failing));
  const required = new Set([...task.failToPass, ...task.passToPass]);
  const excused = run.failing.filter((id) => lost.has(id));
  const unfit = controls.find((control) => isUnfit(control, task));
  const error = (cause: string, control: Attempt | undefined): Decision => ({
    outcome: "error",
    reason: cause,
    failing: run.failing,
    touchedTests,
    log: `${run.log}\n[with the human's fix]\n${control?.log}`,
  });
  if (unfit) return error(`${reasonAgainst(run, task)}, and the human's fix fails here too`, unfit);
  const gone = excused.filter((id) => required.has(id)).length;
  const old = task.passToPass.length;
  if (gone > 0 && (gone === old || gone > Math.max(1, MOST_EXCUSED * old))) {
    const cause = `${gone} of the task's ${counted(old, "old test")} failed with the human's fix too, so it would let a wrong patch pass`;
    return { ...error(cause, controls.at(-1)), excused };
  }

  const failing = run.failing.filter((id) => !lost.has(id));
  const tampering = controls.some((control) => control.tampering) ? undefined : run.tampering;
  const reason = reasonAgainst({ ...run, failing, tampering }, task);
  const notes = excused.map((id) => `[not required, since it fails with the human's fix too: ${id}]\n`);
  return {
    outcome: reason === undefined ? "resolved" : "unresolved",
    reason,
    failing,
    ...(excused.length > 0 && { excused }),
    ...(tampering !== undefined && { tampered: true }),
    touchedTests,
    log: run.log + notes.join(""),
  };
}

/** The human's fix failed in a way that no excusing of single old tests makes up for. */
function isUnfit(control: Attempt, task: Task): boolean {
  if (reasonAgainst(control, task) === undefined) return false;
  const failed = new Set(control.failing);
  return (
    Boolean(control.died || control.brokenBuild || control.unexplained) ||
    isDiskFull(control.log) ||
    task.failToPass.some((id) => failed.has(id))
  );
}
