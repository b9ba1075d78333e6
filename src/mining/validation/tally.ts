import type { SuiteRun } from "../../grading/run-suite.js";
import { type Statuses, statusesOf } from "../../grading/statuses.js";
import type { TestCase } from "../../toolchains/toolchain.js";
import type { TestNames } from "./test-names.js";

/** Every test that passed at least once with the fix, by what the repeats showed. */
export interface Tally {
  /** Failed without the fix, and passed with it. */
  fixed: string[];
  /** Passed with the fix, and was missing or skipped without it, as after an error in loading. */
  revealed: string[];
  steady: string[];
  flaky: string[];
}

/** The runs that a tally came from: all those with the fix, and one without. */
export interface Observed {
  withFix: SuiteRun[];
  withoutFix: Statuses;
}

export function tally(before: Statuses[], after: Statuses[]): Tally {
  const result: Tally = { fixed: [], revealed: [], steady: [], flaky: [] };
  const passes = (id: string, rounds: Statuses[]): number =>
    rounds.filter((round) => round.get(id) === "passed").length;
  for (const id of new Set(after.flatMap(passedIn))) {
    const without = passes(id, before);
    if (passes(id, after) < after.length || (without > 0 && without < before.length)) result.flaky.push(id);
    else if (without > 0) result.steady.push(id);
    else result[before.some((round) => round.get(id) === "failed") ? "fixed" : "revealed"].push(id);
  }
  return result;
}

/** Statuses by round. A busy machine must not change what is required, so a test that ever passed never timed out. */
export function despiteTimeouts(rounds: SuiteRun[][]): Statuses[] {
  const passing = new Set(rounds.flatMap((round) => passedIn(statusesOf(round))));
  const forgiven = (test: TestCase): TestCase =>
    test.timedOut && passing.has(test.id) ? { ...test, status: "passed" } : test;
  return rounds.map((round) => statusesOf(round.map((run) => ({ ...run, cases: run.cases.map(forgiven) }))));
}

export function passedIn(round: Statuses): string[] {
  return [...round].filter(([, status]) => status === "passed").map(([id]) => id);
}

/**
 * Sets aside, with the flaky tests, those that a right patch may not have: the ones named after the clock, and the
 * ones that only the human's fix gave rise to. Old tests that the product's files give rise to are `generated`.
 */
export function withFairNames(
  found: Tally,
  { withFix, withoutFix }: Observed,
  names: TestNames,
): Tally & { generated: string[] } {
  const marked = new Set(
    withFix.flatMap(({ cases }) => cases.flatMap((test) => (test.generated ? test.id : []))),
  );
  const isGenerated = (id: string): boolean => marked.has(id) || names.isGenerated(id);
  // Where its fellows all ran without the fix, no error hid a test: it did not exist.
  const complete = new Set([...withoutFix.keys()].map(groupOf));
  for (const [id, status] of withoutFix) if (status === "failed") complete.delete(groupOf(id));
  const isBornOfFix = (id: string): boolean =>
    !withoutFix.has(id) && (isGenerated(id) || (complete.has(groupOf(id)) && !names.isWritten(id)));

  const aside = new Set([
    ...[...found.fixed, ...found.revealed, ...found.steady].filter(names.movesWithClock),
    ...found.revealed.filter(isBornOfFix),
  ]);
  const kept = (ids: string[]): string[] => ids.filter((id) => !aside.has(id));
  return {
    fixed: kept(found.fixed),
    revealed: kept(found.revealed),
    steady: kept(found.steady),
    flaky: [...found.flaky, ...aside],
    generated: kept(found.steady).filter(isGenerated),
  };
}

/** The function whose parameter or subtest this is, or else the suite around it. */
function groupOf(id: string): string {
  return /^.*? > \w+(\([^)]*\))?(?=\[)|^.*? > Test\w*(?=\/)|^.*(?= > )/s.exec(id)?.[0] ?? "";
}
