// The parts of the project's test command that cannot be required, and what the user is told of them.
import { counted } from "../../domain/figures.js";
import { listed } from "../../domain/phrases.js";
import type { Task } from "../../domain/task.js";
import type { SuiteRun } from "../../grading/run-suite.js";
import { statusesOf } from "../../grading/statuses.js";
import { isCheck } from "../../toolchains/checks.js";
import { describeExit } from "../../workspace/step-log.js";
import { isTypeScript } from "./hidden-linters.js";
import { passedIn } from "./tally.js";

/** pytest ends with this when it has found nothing to run. */
const NOTHING_COLLECTED = 5;

/** The tests that failed in some of the runs, and passed in none. */
export function alwaysFailingIn(runs: SuiteRun[]): string[] {
  const passing = testsPassingIn(runs);
  const statuses = statusesOf(runs.filter(({ suite }) => !isCheck(suite)));
  return [...statuses].flatMap(([id, status]) => (status === "failed" && !passing.has(id) ? id : []));
}

/** Why the task cannot judge a patch, where most of the tests that should guard it are `failing`. */
export function tooLittleLeft(failing: string[], runs: SuiteRun[], task: Task): string | undefined {
  const left = testsPassingIn(runs);
  for (const id of task.failToPass) left.delete(id);
  if (failing.length <= Math.max(1, left.size)) return undefined;
  return `${failing.length} of the project's ${counted(failing.length + left.size, "other test")} fail with it, such as ${JSON.stringify(failing[0])}, so a wrong patch could pass. Give them what they need under \`services\` or \`env\`, or leave them out of \`test\`, and mine again`;
}

export function describeLeftOut(kind: string, ids: string[]): string[] {
  if (ids.length === 0) return [];
  const names = listed(ids.map((id) => JSON.stringify(id)));
  return [`${kind} are not required: ${names}.`];
}

export function describeLinter({ cases }: SuiteRun, fixFiles: string[]): string {
  const part = fixFiles.some(isTypeScript) ? "counts only for its type errors" : "is not required";
  return `${JSON.stringify(cases[0]?.id ?? "A step")} ${part}: it also judges formatting.`;
}

/** What a run with the fix leaves unguarded, beyond the tests that it shows to fail. */
export function describeGap(run: SuiteRun): string[] {
  const { suite, exit, cases } = run;
  if (exit.code === 0 || (exit.code === NOTHING_COLLECTED && cases.length === 0)) return [];
  const ending = describeExit(exit);
  if (isCheck(suite))
    return [
      `${JSON.stringify(cases[0]?.id ?? "A step")} is not required: it fails with the human's fix (${ending}).`,
    ];
  if (cases.some(({ status }) => status === "failed")) return [];
  const what = `A run of ${suite.runner} in ${JSON.stringify(suite.cwd)}`;
  return testsPassingIn([run]).size === 0
    ? [`${what} is not required: nothing in it passes with the human's fix (${ending}).`]
    : [
        `${what} ends badly with the human's fix (${ending}), so only the tests that it reported are required.`,
      ];
}

function testsPassingIn(runs: SuiteRun[]): Set<string> {
  return new Set(runs.flatMap((run) => (isCheck(run.suite) ? [] : passedIn(statusesOf([run])))));
}
