import type { Suite } from "../../domain/recipe.js";
import type { Task } from "../../domain/task.js";
import { toolchainNamed } from "../../toolchains/registry.js";
import { readProject } from "../../workflows/read-project.js";
import type { Staging } from "../../workspace/staging.js";
import { layHiddenTests, type TestTarget } from "../hidden-tests.js";
import { hasDied } from "../judge.js";
import type { SuiteRun } from "../run-suite.js";
import { statusesOf } from "../statuses.js";

/** Leaves the patch with its own tests. What could stand in for a dependency is still taken out. */
export async function keepOwnTests(staging: Staging, { base, recipe }: TestTarget): Promise<string[]> {
  return layHiddenTests(staging, { base, recipe, commit: await staging.writeTree() });
}

/** Leaves the old code with the patch's tests. */
export async function layOwnTestsOnBase(staging: Staging, target: TestTarget): Promise<string[]> {
  const { base, recipe } = target;
  await keepOwnTests(staging, target);
  const commit = await staging.writeTree();
  await staging.reset(base);
  return layHiddenTests(staging, { base, recipe, commit });
}

/** What runs the tests that the staged patch touched. A configured command is the task's own. */
export async function suitesForOwnTests(staging: Staging, task: Task, touched: string[]): Promise<Suite[]> {
  const differences = await staging.differencesFrom(task.base);
  const { before, after } = await staging.snapshots(task.base, differences);
  const testPaths = touched.filter((path) => after.files.has(path));
  if (testPaths.length === 0) return [];
  if (task.minedWith?.test !== undefined) return task.recipe.suites;
  const paths = differences.map(({ path }) => path);
  const change = {
    before,
    after,
    paths,
    testPaths,
    date: task.date,
    stated: await readProject(after, testPaths),
  };
  const suites: Suite[] = [];
  for (const name of new Set(task.recipe.dependencies.map(({ toolchain }) => toolchain)))
    suites.push(...((await toolchainNamed(name).detect(change))?.changedSuites ?? []));
  return suites.length > 0 ? suites : task.recipe.suites;
}

/** A test that does not even load on the old code fails on it. Undefined where the runs do not tell. */
export function failsOnOldCode(patched: SuiteRun[], old: SuiteRun[]): boolean | undefined {
  const passing = [...statusesOf(patched)].filter(([, status]) => status === "passed");
  if (passing.length === 0 || old.some(({ exit }) => hasDied(exit))) return undefined;
  const before = statusesOf(old);
  const isRed = old.some(({ exit }) => exit.code !== 0);
  return passing.some(([id]) => before.get(id) === "failed" || (isRed && !before.has(id)));
}
