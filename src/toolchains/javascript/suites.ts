import { posix } from "node:path";
import semver from "semver";
import type { Suite } from "../../domain/recipe.js";
import type { Change } from "../toolchain.js";
import { setupFilesOf } from "./hooks.js";
import { withOwnPrograms } from "./programs.js";
import { runs, type Selection } from "./selection.js";
import { requirementsFor, type Workspace } from "./workspace.js";

/** Linux allows a command 128 kB. */
const MOST_FILES_NAMED = 600;
const TYPE_ASSERTION = /expectTypeOf|assertType|@ts-expect-error/;

export async function suitesOf(
  { invocation, changed, others }: Selection,
  change: Change,
  workspace: Workspace,
): Promise<{ changed: Suite[]; others: Suite[] }> {
  const { runner, owner, cwd, start, settings, targets } = invocation;
  const major = majorOf(requirementsFor(owner, workspace)[runner.module]);
  const suiteFor = (paths: string[], typeTests = false): Suite => {
    const files = [...new Set(paths)].map((path) => posix.relative(cwd, path));
    const command = runner.command({ start, files, settings, major, typeTests });
    return { runner: runner.name, cwd, command: withOwnPrograms({ command, cwd }, workspace) };
  };
  const runsCompiledTests =
    targets.length > 0 && ![...workspace.tree.files.keys()].some((path) => runs(invocation, path));
  if (runsCompiledTests) return { changed: [suiteFor(targets)], others: [] };

  const setup = await setupFilesOf(invocation, [...changed, ...others], workspace.tree);
  const suitesFor = (paths: string[], typeTests = false): Suite[] =>
    batchesOf(paths.toSorted()).map((batch) => suiteFor([...setup, ...batch], typeTests));
  const changedSuites = suitesFor(changed, await addsTypeAssertions(changed, change));
  if (changed.length > 0 && runner.runsEverything?.(settings)) return { changed: changedSuites, others: [] };
  if (runner.findsTests && targets.length === 0)
    return { changed: changedSuites, others: [suiteFor([], true)] };
  return { changed: changedSuites, others: suitesFor(others, true) };
}

function batchesOf(paths: string[]): string[][] {
  return Array.from({ length: Math.ceil(paths.length / MOST_FILES_NAMED) }, (_, at) =>
    paths.slice(at * MOST_FILES_NAMED, (at + 1) * MOST_FILES_NAMED),
  );
}

/** Undefined for a range that allows any version, or that names none, such as `catalog:`. */
function majorOf(range: string | undefined): number | undefined {
  if (range === undefined || !semver.validRange(range)) return undefined;
  return semver.minVersion(range)?.major || undefined;
}

async function addsTypeAssertions(paths: string[], { before, after }: Change): Promise<boolean> {
  for (const path of paths) {
    const old = new Set((await before.read(path))?.split("\n"));
    const added = (await after.read(path))?.split("\n").filter((line) => !old.has(line)) ?? [];
    if (path.includes(".test-d.") || added.some((line) => TYPE_ASSERTION.test(line))) return true;
  }
  return false;
}
