import type { TestCase } from "../toolchains/toolchain.js";
import type { SuiteRun } from "./run-suite.js";

export type Statuses = Map<string, TestCase["status"]>;

/** One status for each id. Where an id repeats, a failure outranks a pass, so a twin never hides one. */
export function statusesOf(runs: SuiteRun[]): Statuses {
  const statuses: Statuses = new Map();
  for (const { id, status } of runs.flatMap((run) => run.cases.filter(({ lint }) => !lint))) {
    const earlier = statuses.get(id);
    if (earlier === undefined || earlier === "skipped" || status === "failed") statuses.set(id, status);
  }
  return statuses;
}
