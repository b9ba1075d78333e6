import { posix } from "node:path";
import type { Suite } from "../../domain/recipe.js";
import type { Snapshot } from "../../git/snapshot.js";
import { checkOf } from "../checks.js";
import { foldersWith, pathsWithin } from "../folders.js";
import { withUsers } from "../test-users.js";
import type { Table } from "../toml.js";
import type { Change, Detection, Toolchain } from "../toolchain.js";
import { dependenciesOf } from "./dependencies.js";
import { doctest, doctestsOf, runsDoctests } from "./doctests.js";
import { featuresBehind, optionalAmong, statedFeatures } from "./features.js";
import { hasInlineTests } from "./inline-tests.js";
import { language } from "./language.js";
import { cargoTest, libtest } from "./libtest.js";
import { needsOfFile } from "./modules.js";
import { layTests, roleOf } from "./roles.js";
import { rustc } from "./runtime.js";
import { manifestOf, type Target, targetsOf, workspaceRoot } from "./targets.js";

export const rust: Toolchain = {
  name: "rust",
  runtime: rustc,
  language,
  runners: [libtest, doctest],
  roleOf,
  detect,
  layTests,
};

/** A crate in such a folder is data for a test. */
const FIXTURE = /(^|\/)(tests|fixtures?)\/./;

async function detect(change: Change): Promise<Detection | undefined> {
  const tree = change.after;
  const changed = await changedTestsByCrate(change);
  const [first] = changed.keys();
  if (first === undefined) return undefined;

  const root = await workspaceRoot(first, tree);
  const roots = new Set(await Promise.all([...changed.keys()].map((crate) => workspaceRoot(crate, tree))));
  const members = [...roots].flatMap((folder) => cratesIn(folder, tree));
  const features = await featuresBehind(change);
  const changedSuites: Suite[] = [];
  const otherSuites: Suite[] = [];
  for (const crate of new Set([...changed.keys(), ...members])) {
    if (!roots.has(await workspaceRoot(crate, tree))) continue;
    const manifest = await manifestOf(crate, tree);
    const targets = targetsOf(crate, manifest, tree);
    const concerned = await targetsUsing(changed.get(crate) ?? [], crate, targets, tree);
    const others = targets.filter((target) => !concerned.includes(target));
    const optional = optionalAmong(features, manifest);
    const featureSets = optional.length > 0 ? [[], optional] : [[]];
    if (concerned.length > 0) changedSuites.push(...featureSets.map((set) => suiteOf(crate, concerned, set)));
    if (others.length > 0) otherSuites.push(suiteOf(crate, others));
    otherSuites.push(...extrasOf(crate, manifest, targets, change));
  }
  if (changedSuites.length === 0) return undefined;
  return {
    dependencies: await dependenciesOf(root, [...roots].slice(1), change),
    build: [],
    changedSuites,
    otherSuites,
    testPaths: await testOnlyFiles(change),
  };
}

/** `cargo test` also runs the documentation's tests and compiles any examples, and CI may run it with more features. */
function extrasOf(crate: string, manifest: Table, targets: Target[], change: Change): Suite[] {
  const features = statedFeatures(change, crate, manifest);
  const hasLibrary = targets.some(({ flags }) => flags.includes("--lib"));
  return [
    ...(targets.length > 0 && features.length > 0 ? [suiteOf(crate, targets, features)] : []),
    ...(hasLibrary && runsDoctests(change, crate, manifest) ? [doctestsOf(crate)] : []),
    ...(manifest.package ? [checkOf({ command: "cargo build --offline --examples", cwd: crate })] : []),
  ];
}

function cratesIn(root: string, tree: Snapshot): string[] {
  return pathsWithin(root, tree)
    .filter((path) => posix.basename(path) === "Cargo.toml" && !FIXTURE.test(posix.dirname(path)))
    .map((path) => posix.dirname(path));
}

/** A helper or a data file may serve any target, and a target's own file may be another's module too. */
async function targetsUsing(
  paths: string[],
  crate: string,
  targets: Target[],
  tree: Snapshot,
): Promise<Target[]> {
  if (paths.length === 0) return [];
  const tests = pathsWithin(posix.join(crate, "tests"), tree).filter((path) => path.endsWith(".rs"));
  const own = paths.map((path) => posix.join(crate, path));
  const users = (await withUsers(own, tests, tree, isUsedBy)).map((path) => posix.relative(crate, path));
  const holding = targets.filter((target) => users.some(target.holds));
  return holding.length > 0 ? holding : targets;
}

function isUsedBy(path: string, text: string): boolean {
  const { name, base, dir } = posix.parse(path);
  return text.includes(`${base}"`) || text.includes(`mod ${name === "mod" ? posix.basename(dir) : name};`);
}

/** Each crate's changed tests, relative to it. */
async function changedTestsByCrate({ testPaths, after }: Change): Promise<Map<string, string[]>> {
  const changed = new Map<string, string[]>();
  for (const path of testPaths) {
    const crate = foldersWith(["Cargo.toml"], path, after).find((folder) => !FIXTURE.test(folder));
    if (crate !== undefined && (await isTestOfOurs(path, after)))
      changed.set(crate, [...(changed.get(crate) ?? []), posix.relative(crate, path)]);
  }
  return changed;
}

async function isTestOfOurs(path: string, tree: Snapshot): Promise<boolean> {
  if (roleOf(path) === "test") return tree.files.has(path) && !/\.([cm]?[jt]sx?|py|go)$/.test(path);
  return path.endsWith(".rs") && hasInlineTests((await tree.read(path)) ?? "");
}

/** Changed files that only tests compile, whatever their names. No patch could guess them, so they are laid whole. */
async function testOnlyFiles({ paths, after }: Change): Promise<string[]> {
  const files: string[] = [];
  for (const path of paths.filter((name) => name.endsWith(".rs") && roleOf(name) === "mixed")) {
    if (after.files.has(path) && (await needsOfFile(path, after)).test) files.push(path);
  }
  return files;
}

function suiteOf(crate: string, targets: Target[], features: string[] = []): Suite {
  const flags = targets.flatMap((target) => target.flags);
  return { runner: libtest.name, command: cargoTest(flags, features), cwd: crate };
}
