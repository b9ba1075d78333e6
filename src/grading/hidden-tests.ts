import { posix } from "node:path";
import type { Recipe } from "../domain/recipe.js";
import { FILE_MODE, type Snapshot, type TreeEntry } from "../git/snapshot.js";
import { foldersAbove } from "../toolchains/folders.js";
import { toolchainNamed } from "../toolchains/registry.js";
import { type RoleOf, roleFinder } from "../toolchains/roles.js";
import { asProduct, isCollected, shippedAmong, testFolderOf } from "../toolchains/shipped.js";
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
 * Lays the fix commit's tests and test configuration over a staged patch, and takes out those of the patch that
 * the runner would collect or load. Returns the tests and configuration that the patch had touched.
 */
export async function layHiddenTests(staging: Staging, target: TestTarget): Promise<string[]> {
  const [patched, differences] = await Promise.all([
    staging.differencesFrom(target.base),
    staging.differencesFrom(target.commit),
  ]);
  const patchedByPath = new Map(patched.map((change) => [change.path, change]));
  const { isTest, mixedBy } = testFinder(target, await rolesAfter(patched, differences, staging, target));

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

/**
 * Names are only a guess at what is a test. Mining has judged the files that the human changed, the base says which of
 * its other files are shipped, and a file that the patch adds stays unless it would be run as a test.
 */
async function rolesAfter(
  patched: Difference[],
  fromCommit: Difference[],
  staging: Staging,
  target: TestTarget,
): Promise<RoleOf> {
  const byName = rolesByName(target);
  const hidden = new Set(target.testFiles);
  const isDoubtful = ({ path }: Difference): boolean =>
    byName(path)?.role === "test" && byName(path)?.toolchain !== undefined && !hidden.has(path);
  // Where a map lacks a path, that tree has the staged file.
  const inBase = new Map(patched.map(({ path, other }) => [path, other?.blob ?? "absent"]));
  const inCommit = new Map(fromCommit.map(({ path, other }) => [path, other?.blob ?? "absent"]));
  const isInFix = (path: string): boolean =>
    target.testFiles !== undefined && inBase.get(path) !== inCommit.get(path);
  const product = new Set(
    [...patched, ...fromCommit]
      .filter(isDoubtful)
      .map(({ path }) => path)
      .filter(isInFix),
  );
  const own = patched.filter((change) => isDoubtful(change) && !product.has(change.path));
  if (own.length > 0) {
    const { before, after } = await staging.snapshots(target.base, patched);
    const edited = own.filter(({ other }) => other).map(({ path }) => path);
    const added = own.filter(({ other }) => !other).map(({ path }) => path);
    for (const path of await shippedAmong(edited, before, byName)) product.add(path);
    for (const path of await shippedAmong(added, after, byName)) product.add(path);
    for (const path of await apartFromTests(added, [...before.files.keys(), ...hidden], after, byName))
      product.add(path);
  }
  return asProduct(product, byName);
}

/** New files that only a folder's name marks, in a folder that no test of the project knows. */
async function apartFromTests(
  added: string[],
  existing: string[],
  tree: Snapshot,
  roleOf: RoleOf,
): Promise<string[]> {
  const known = new Set(existing.flatMap(foldersAbove));
  const apart = added.filter((path) => {
    const folder = testFolderOf(path, roleOf);
    return folder !== undefined && !known.has(folder) && roleOf(posix.basename(path))?.role !== "test";
  });
  const collected = await Promise.all(apart.map((path) => isCollected(path, tree)));
  return apart.filter((_, at) => !collected[at]);
}

function rolesByName({ recipe }: TestTarget): RoleOf {
  return roleFinder(
    recipe.dependencies.map((set) => toolchainNamed(set.toolchain)),
    recipe.testPaths,
  );
}

/** The staged files that are named as tests. */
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

export function testFinder(target: TestTarget, roleOf: RoleOf = rolesByName(target)): TestFinder {
  const named = new Set(target.testFiles);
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
