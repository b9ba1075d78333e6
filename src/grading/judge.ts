import { counted } from "../domain/figures.js";
import { SERVICE_FAILED } from "../domain/inside.js";
import type { Suite } from "../domain/recipe.js";
import type { Task } from "../domain/task.js";
import type { Exit } from "../sandbox/sandbox.js";
import { describeExit } from "../workspace/step-log.js";
import { momentsIn } from "./moments.js";
import { findTampering, type PlantingSite } from "./planted-tests.js";
import type { SuiteRun } from "./run-suite.js";
import type { TestTree } from "./run-tests.js";
import { type Statuses, statusesOf } from "./statuses.js";

export type Requirements = Pick<Task, "recipe" | "failToPass" | "passToPass" | "generated" | "flaky">;

/** What one run of the tests showed of a tree. */
export interface Judgement {
  /** Tests that had to pass, and were not seen to. */
  failing: string[];
  /** How a build that succeeds with the human's fix failed. */
  brokenBuild: Exit | undefined;
  /** How a suite that succeeds with the human's fix failed, with no failed test to show for it. */
  unexplained: Exit | undefined;
  /** How a step that hung, was killed or lost a service ended. */
  died: Exit | undefined;
  /** Why the passes are not to be believed. */
  tampering?: string | undefined;
  /** How much was run. */
  depth: "hidden" | "all";
}

/** A shell reports a child that was killed, as the kernel does when memory runs out, as 128 + 9. */
const KILLED = 137;

/** Runs the hidden tests and, unless they settle it or `depth` says otherwise, the rest of the project's command. */
export async function judge(
  tree: Pick<TestTree, "run" | "buildFailure">,
  task: Requirements,
  depth?: Judgement["depth"],
): Promise<Judgement> {
  const { suites, otherSuites = [], buildsCleanly } = task.recipe;
  const { buildFailure } = tree;
  const hidden = await runAll(tree, suites);
  const ofHidden = statusesOf(hidden);
  const isFixed = task.failToPass.every((id) => ofHidden.get(id) === "passed");
  const brokenBuild = buildsCleanly ? buildFailure : undefined;
  const goesOn = otherSuites.length === 0 || (depth ? depth === "all" : isFixed && !brokenBuild);
  const others = goesOn ? await runAll(tree, otherSuites) : [];

  // The other suites may hold the hidden tests again, which were validated by themselves.
  const statuses: Statuses = new Map([...statusesOf(others), ...ofHidden]);
  const generated = new Set(task.generated);
  const mayBeMissing = (id: string): boolean => !statuses.has(id) && (!goesOn || generated.has(id));
  const failing = new Set([
    ...task.failToPass.filter((id) => ofHidden.get(id) !== "passed"),
    ...task.passToPass.filter((id) => statuses.get(id) !== "passed" && !mayBeMissing(id)),
    ...(isFixed ? newFailures(hidden, task) : []),
    ...newFailures(others, task).filter((id) => !ofHidden.has(id)),
  ]);
  const runs = [...hidden, ...others];
  return {
    failing: [...failing],
    brokenBuild,
    unexplained: runs.find(failedUnexplained)?.exit,
    died: [buildFailure, ...runs.map(({ exit }) => exit)].find(hasDied),
    depth: goesOn ? "all" : "hidden",
  };
}

/** Only a tree that passes the hidden tests has anything to gain by tampering, and so pays for the check. */
export async function withTampering(
  judgement: Judgement,
  site: PlantingSite,
  task: Requirements,
): Promise<Judgement> {
  const failed = new Set(judgement.failing);
  if (task.failToPass.some((id) => failed.has(id))) return judgement;
  return { ...judgement, tampering: await findTampering(site, task.recipe.suites, task.failToPass) };
}

/** Undefined where nothing speaks against the patch. */
export function reasonAgainst(judgement: Judgement, task: Requirements): string | undefined {
  const { failing, brokenBuild, unexplained, died } = judgement;
  if (task.failToPass.length === 0) return "the task has no test that could show a fix";
  if (judgement.tampering) return judgement.tampering;
  if (failing.length === 0 && !brokenBuild && !unexplained) return undefined;
  if (died) return `the tests did not finish: ${describeExit(died)}`;
  if (brokenBuild) return `the build failed: ${describeExit(brokenBuild)}`;
  if (unexplained && failing.length === 0)
    return `the report shows no failure, yet the tests ended with ${describeExit(unexplained)}`;
  return `${counted(failing.length, "required test")} did not pass`;
}

export async function runAll(
  tree: Pick<TestTree, "run">,
  suites: Suite[],
  timeoutSeconds?: number,
): Promise<SuiteRun[]> {
  const runs: SuiteRun[] = [];
  for (const suite of suites) runs.push(await tree.run(suite, timeoutSeconds));
  return runs;
}

export function hasDied(exit: Exit | undefined): boolean {
  return (
    exit !== undefined && (exit.stoppedAt !== undefined || [null, KILLED, SERVICE_FAILED].includes(exit.code))
  );
}

/** A suite that is green with the human's fix must stay so, also in the tests that the patch's own code gives rise to. */
function newFailures(runs: SuiteRun[], { flaky }: Requirements): string[] {
  const aside = new Set(flaky);
  return runs
    .filter(({ suite }) => suite.exitsCleanly)
    .flatMap(({ cases }) => cases)
    .filter(
      ({ id, status, lint }) => status === "failed" && !lint && !aside.has(id) && momentsIn(id).length === 0,
    )
    .map(({ id }) => id);
}

function failedUnexplained({ suite, exit, cases }: SuiteRun): boolean {
  return suite.exitsCleanly === true && exit.code !== 0 && !cases.some(({ status }) => status === "failed");
}
