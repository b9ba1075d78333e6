import { posix } from "node:path";
import picomatch from "picomatch";
import type { Snapshot } from "../../git/snapshot.js";
import type { Invocation } from "./invocations.js";
import { roleOf, SCRIPT } from "./roles.js";
import { mocha } from "./runners/mocha.js";
import { valuesOf } from "./settings.js";
import { testFilesAmong } from "./test-files.js";

/** Flags and settings whose values are files that a runner loads. */
const HOOK_SETTINGS = [
  "setupFiles",
  "setupFilesAfterEnv",
  "globalSetup",
  "globalTeardown",
  "testEnvironment",
  "snapshotSerializers",
  "preload",
  "require",
  "file",
  "import",
  "--config",
  "-c",
  "-r",
];
const ENDINGS = ["", ".js", ".ts", ".cjs", ".mjs", "/index.js", "/index.ts"];
const SETUP_NAME = /^_|setup|bootstrap|helper|hooks|common|init|global|env/i;

/** The files that the runner's flags and configuration load, and that their names do not mark as tests. */
export function hookFilesOf({ settings, cwd }: Invocation, tree: Snapshot): string[] {
  return valuesOf(HOOK_SETTINGS, settings.replaceAll("<rootDir>", "."))
    .flatMap((name) => ENDINGS.map((ending) => posix.join(cwd, name + ending)))
    .filter((path) => tree.files.has(path) && (roleOf(path) ?? "source") === "source");
}

/** The files that Mocha loads along with the tests, and that define none: they set globals and root hooks. */
export async function setupFilesOf(
  { runner, targets, cwd, settings }: Invocation,
  tests: string[],
  tree: Snapshot,
): Promise<string[]> {
  if (runner !== mocha || runner.runsEverything?.(settings)) return [];
  const kinds = new Set(tests.map((path) => posix.extname(path)));
  const likely = [...tree.files.keys()].filter(
    (path) =>
      SETUP_NAME.test(posix.basename(path)) &&
      kinds.has(posix.extname(path)) &&
      !/fixture|\.d\.ts$/.test(path),
  );
  const loaded = (targets.length > 0 ? targets : [posix.join(cwd, "test")]).flatMap((target) =>
    tree.files.has(target) && SCRIPT.test(target)
      ? [target]
      : likely.filter((path) => posix.dirname(path) === target || picomatch.isMatch(path, target)),
  );
  const defining = await testFilesAmong(loaded, tree, new Set());
  return loaded.filter((path) => !defining.includes(path));
}
