import { posix } from "node:path";
import type { Recipe } from "../domain/recipe.js";
import { FILE_MODE, type TreeEntry } from "../git/snapshot.js";
import { toolchainNamed } from "../toolchains/registry.js";
import { roleFinder } from "../toolchains/roles.js";
import type { Toolchain } from "../toolchains/toolchain.js";
import type { Difference, FileName, Placement, Staging } from "../workspace/staging.js";

/** The code of `base`, under a patch, meets the tests of `commit`. */
export interface TestTarget {
  base: string;
  commit: string;
  recipe: Recipe;
  /** Changed files that are tests whatever their names suggest. */
  testFiles?: string[];
}

/**
 * Lays the fix commit's tests and test configuration over a staged patch, and takes out any that the patch added.
 * Returns the tests and configuration that the patch had touched.
 */
export async function layHiddenTests(staging: Staging, target: TestTarget): Promise<string[]> {
  const [patched, differences] = await Promise.all([
    staging.differencesFrom(target.base),
    staging.differencesFrom(target.commit),
  ]);
  const { isTest, mixedBy } = testFinder(target);
  const patchedByPath = new Map(patched.map((change) => [change.path, change]));

  const placements: Placement[] = patched
    .filter((change) => shadowsDependencies(change, target.recipe))
    .map((change) => ({ ...change, entry: change.other }));
  for (const difference of differences) {
    const toolchain = mixedBy(difference.path);
    if (toolchain) {
      const entry = await withTestsOf(
        difference.other,
        ownVersion(difference, patchedByPath.get(difference.path)),
        difference.path,
        toolchain,
        staging,
      );
      placements.push({ ...difference, entry });
    } else if (isTest(difference.path)) placements.push({ ...difference, entry: difference.other });
  }

  const touched: string[] = [];
  for (const { path, staged, other } of patched) {
    const toolchain = mixedBy(path);
    if (toolchain ? (await withTestsOf(other, staged, path, toolchain, staging)) !== staged : isTest(path))
      touched.push(path);
  }
  await staging.place(placements);
  return touched;
}

/** The staged files that are for tests alone. */
export async function stagedTests(staging: Staging, target: TestTarget): Promise<FileName[]> {
  const { isTest } = testFinder(target);
  return (await staging.names()).filter(({ path }) => isTest(path));
}

export interface TestFinder {
  /** The file is for tests alone. */
  isTest(path: string): boolean;
  /** The toolchain that can tell the test parts of a file that also serves the product. */
  mixedBy(path: string): Toolchain | undefined;
}

export function testFinder({ recipe, testFiles }: TestTarget): TestFinder {
  const roleOf = roleFinder(
    recipe.dependencies.map((set) => toolchainNamed(set.toolchain)),
    recipe.testPaths,
  );
  const named = new Set(testFiles);
  return {
    isTest: (path) => {
      const role = roleOf(path)?.role;
      return role === "test" || role === "test-config" || (role !== "mixed" && named.has(path));
    },
    mixedBy: (path) => (roleOf(path)?.role === "mixed" ? roleOf(path)?.toolchain : undefined),
  };
}

/** A link put in place of a mixed file would lead to test parts that we never saw, so that edit is undone. */
function ownVersion(difference: Difference, change: Difference | undefined): TreeEntry | undefined {
  return change?.staged?.mode === FILE_MODE.symlink ? change.other : difference.staged;
}

async function withTestsOf(
  donor: TreeEntry | undefined,
  own: TreeEntry | undefined,
  path: string,
  toolchain: Toolchain,
  staging: Staging,
): Promise<TreeEntry | undefined> {
  if ([donor, own].some((entry) => entry?.mode === FILE_MODE.symlink || entry?.mode === FILE_MODE.submodule))
    return own;
  const [donorText, ownText] = await Promise.all([donor && staging.read(donor), own && staging.read(own)]);
  const text = toolchain.layTests(path, ownText, donorText);
  if (text === ownText) return own;
  return text === undefined
    ? undefined
    : { mode: own?.mode ?? FILE_MODE.file, blob: await staging.write(text) };
}

/** A link where a dependency folder is mounted, or a nearer node_modules, could stand in for the test runner. */
function shadowsDependencies({ path, other }: Difference, recipe: Recipe): boolean {
  const parts = path.split("/");
  return recipe.dependencies
    .flatMap((set) => set.folders)
    .some(
      (folder) =>
        `${folder}/`.startsWith(`${path}/`) ||
        (!other && posix.basename(folder) === "node_modules" && parts.includes("node_modules")),
    );
}
