import { posix } from "node:path";
import type { Suite } from "../../domain/recipe.js";
import type { Snapshot } from "../../git/snapshot.js";
import { foldersWith } from "../folders.js";
import type { Change, Detection, Toolchain } from "../toolchain.js";
import { dependenciesOf } from "./dependencies.js";
import { featuresBehind, optionalAmong } from "./features.js";
import { hasInlineTests } from "./inline-tests.js";
import { cargoTest, libtest } from "./libtest.js";
import { needsOfFile } from "./modules.js";
import { layTests, roleOf } from "./roles.js";
import { manifestOf, type Target, targetsOf, workspaceRoot } from "./targets.js";

export const rust: Toolchain = { name: "rust", runners: [libtest], roleOf, detect, layTests };

async function detect(change: Change): Promise<Detection | undefined> {
  const tree = change.after;
  const changed = await changedTestsByCrate(change);
  const [first] = changed.keys();
  if (first === undefined) return undefined;

  const root = await workspaceRoot(first, tree);
  const features = await featuresBehind(change);
  const changedSuites: Suite[] = [];
  const otherSuites: Suite[] = [];
  for (const [crate, paths] of changed) {
    if ((await workspaceRoot(crate, tree)) !== root) continue;
    const manifest = await manifestOf(crate, tree);
    const targets = targetsOf(crate, manifest, tree);
    if (targets.length === 0) continue;
    const holding = targets.filter((target) => paths.some(target.holds));
    // A helper or a data file may serve any of them.
    const concerned = holding.length > 0 ? holding : targets;
    const others = targets.filter((target) => !concerned.includes(target));
    const optional = optionalAmong(features, manifest);
    changedSuites.push(suiteOf(crate, concerned));
    if (optional.length > 0) changedSuites.push(suiteOf(crate, concerned, optional));
    if (others.length > 0) otherSuites.push(suiteOf(crate, others));
  }
  if (changedSuites.length === 0) return undefined;
  return {
    dependencies: await dependenciesOf(root, change),
    build: [],
    changedSuites,
    otherSuites,
    testPaths: await testOnlyFiles(change),
  };
}

/** Each crate's changed tests, relative to it. */
async function changedTestsByCrate({ testPaths, after }: Change): Promise<Map<string, string[]>> {
  const changed = new Map<string, string[]>();
  for (const path of testPaths) {
    const [crate] = foldersWith(["Cargo.toml"], path, after);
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
