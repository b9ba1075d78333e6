import { counted } from "../../domain/figures.js";
import type { SuiteRun } from "../../grading/run-suite.js";
import type { TestTree } from "../../grading/run-tests.js";
import { statusesOf } from "../../grading/statuses.js";
import { describeExit } from "../../workspace/step-log.js";
import { onlyLacksInternet } from "../diagnosis/causes.js";
import { Rejected } from "./verdict.js";

/** The tests pass without the fix. Carries what they showed, so that the caller can say why. */
export class NothingFixed extends Rejected {
  constructor(
    readonly withFix: SuiteRun[],
    log: string,
  ) {
    super("passes-before", "No test that passes with the fix fails without it.", log);
  }
}

/** No other build or plan would make these tests pass, and an application's build can take minutes. */
export function isHopeless(error: unknown): boolean {
  return error instanceof Rejected && error.reason === "fails-after" && onlyLacksInternet(error.log);
}

/** Why no changed test passed, even with the fix. */
export function nothingPasses(runs: SuiteRun[], tree: TestTree): Rejected {
  if (tree.buildFailure)
    return new Rejected(
      "build-failed",
      `The build ended with ${describeExit(tree.buildFailure)}.`,
      tree.log(),
    );
  if (tree.setupFailure)
    return new Rejected("build-failed", `Set-up ended with ${describeExit(tree.setupFailure)}.`, tree.log());
  if (runs.some(({ cases }) => cases.length > 0))
    return (
      stillFailing(runs, tree.log()) ??
      new Rejected("tests-skipped", "Every changed test was skipped.", tree.log())
    );
  const ending = runs[0] ? describeExit(runs[0].exit) : "";
  return new Rejected("no-report", `The changed tests reported no result (${ending}).`, tree.log());
}

export function stillFailing(runs: SuiteRun[], log: string): Rejected | undefined {
  const failed = [...statusesOf(runs)].filter(([, status]) => status === "failed").map(([id]) => id);
  if (failed.length > 0)
    return new Rejected(
      "fails-after",
      `With the fix, ${counted(failed.length, "test")} failed, such as ${JSON.stringify(failed[0])}.`,
      log,
    );
  const broken = runs.find(({ exit }) => exit.code !== 0);
  return (
    broken &&
    new Rejected("fails-after", `With the fix, the tests ended with ${describeExit(broken.exit)}.`, log)
  );
}
