import { posix } from "node:path";
import type { Recipe } from "../../domain/recipe.js";
import { NOTHING_STATED } from "../../domain/stated.js";
import { isCode } from "../../toolchains/file-kinds.js";
import type { Change } from "../../toolchains/toolchain.js";
import { packageHolding } from "../packages.js";
import type { MiningSettings } from "../settings.js";
import { holdsTests, rolesUnder } from "../split.js";
import { planFor } from "./plan.js";
import { surroundingsOf } from "./stated-recipe.js";

const SAMPLE_TESTS = 10;

/**
 * Dependencies and a build for a task that has no hidden tests, so that an agent can still run the project. They
 * are detected from the tests that its package already has.
 */
export async function reviewRecipe(change: Change, settings: MiningSettings): Promise<Recipe> {
  const roleOf = rolesUnder(settings);
  const code = [...change.after.files.keys()].filter(isCode);
  const tests = [
    ...code.filter((path) => roleOf(path)?.role === "test"),
    ...code.filter((path) => holdsTests(path, roleOf)),
  ];
  const folder = packageHolding(change.paths, change.after);
  const extensions = new Set(change.paths.map((path) => posix.extname(path)));
  const near = preferring(tests, (path) => path.startsWith(`${folder}/`));
  const sample = preferring(near, (path) => extensions.has(posix.extname(path))).slice(0, SAMPLE_TESTS);
  const plan = await planFor({ ...change, testPaths: sample }, settings);
  const bare: Recipe = {
    dependencies: [],
    build: [],
    suites: [],
    testPaths: settings.testPaths,
    timeoutSeconds: settings.testSeconds,
    ...surroundingsOf(NOTHING_STATED, settings, { dependencies: [], build: [] }),
  };
  return { ...(plan?.recipe ?? bare), suites: [] };
}

function preferring(paths: string[], isBetter: (path: string) => boolean): string[] {
  return paths.some(isBetter) ? paths.filter(isBetter) : paths;
}
