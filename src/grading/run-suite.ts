import { mkdtemp } from "node:fs/promises";
import { basename, join, posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../domain/errors.js";
import { INSIDE } from "../domain/inside.js";
import type { Suite } from "../domain/recipe.js";
import type { Box, Exit } from "../sandbox/sandbox.js";
import { runnerNamed } from "../toolchains/registry.js";
import type { TestCase } from "../toolchains/toolchain.js";
import { runStep, type StepSettings } from "../workspace/run-step.js";
import type { StepLog } from "../workspace/step-log.js";
import { readReports } from "./reports.js";

export interface SuiteRun {
  suite: Suite;
  exit: Exit;
  /** Empty when the suite left no report that could be read. */
  cases: TestCase[];
}

const MOST_MESSAGES = 20;
const LONGEST_MESSAGE = 3000;

/** `reports` is the host's folder that the box has at `INSIDE.reports`. */
export async function runSuite(
  box: Box,
  suite: Suite,
  reports: string,
  settings: StepSettings,
  log: StepLog,
): Promise<SuiteRun> {
  const runner = runnerNamed(suite.runner);
  // A name that nobody could know beforehand, so that no earlier step has left a report there.
  const folder = await mkdtemp(join(reports, "suite-"));
  const env = { ...settings.env, MERGERATE_REPORTS: posix.join(INSIDE.reports, basename(folder)) };
  const exit = await runStep(box, suite, { ...settings, env }, log);
  try {
    const written = await readReports(folder);
    const inside = written.map(({ name, text }) => ({ name, text: box.asInside(text) }));
    const cases = runner
      .parse(inside, suite)
      .map((test) => ({ ...test, id: (suite.idPrefix ?? "") + test.id }));
    for (const { id, message = "" } of cases.filter((one) => one.message).slice(0, MOST_MESSAGES))
      log.note(stripVTControlCharacters(`FAIL ${id}\n${message.slice(0, LONGEST_MESSAGE)}\n`));
    if (cases.length === 0) log.note(`[${suite.runner} reported no test]`);
    return { suite, exit, cases };
  } catch (error) {
    log.note(`[no report of ${suite.runner} could be read: ${messageOf(error)}]`);
    return { suite, exit, cases: [] };
  }
}
