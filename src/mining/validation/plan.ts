import { posix } from "node:path";
import type { Recipe, Step, Suite } from "../../domain/recipe.js";
import { alternativeBuilds } from "../../toolchains/builds.js";
import { checkOf } from "../../toolchains/checks.js";
import { withOverrides } from "../../toolchains/configured/overrides.js";
import { isCode } from "../../toolchains/file-kinds.js";
import { toolchains, withStatedVersions } from "../../toolchains/registry.js";
import type { Change, Detection, Toolchain } from "../../toolchains/toolchain.js";
import { readProject } from "../../workflows/read-project.js";
import type { MiningSettings } from "../settings.js";
import { surroundingsOf } from "./stated-recipe.js";

/** How a change would be tested, by all the toolchains that its tests belong to. */
export interface Plan {
  /** Its suites are the changed ones. */
  recipe: Recipe;
  otherSuites: Suite[];
  otherBuilds: Step[][];
}

export async function planFor(given: Change, settings: MiningSettings): Promise<Plan | undefined> {
  const stated = given.stated ?? (await readProject(given.after, given.testPaths));
  const change = { ...given, stated };
  // Any toolchain would claim a changed data file, so those whose languages the change is written in are asked first.
  const spoken = [...new Set([...toolchainsOf(change.paths), ...toolchainsOf(change.testPaths)])];
  const detected = await detectedBy(spoken, change, settings);
  if (!detected.some(({ changedSuites }) => changedSuites.length > 0)) {
    const others = toolchains.filter((toolchain) => !spoken.includes(toolchain));
    detected.push(...(await detectedBy(others, change, settings)));
  }
  const parts = withOverrides(detected, change, settings);
  if (parts.length === 0) return undefined;
  // JavaScript's toolchain has those of package.json already.
  const checks = stated.checks.filter(
    ({ source }) => settings.test === undefined && !source.endsWith("package.json"),
  );
  const own = {
    dependencies: parts.map(({ dependencies }) => withStatedVersions(dependencies, stated)),
    build: parts.flatMap(({ build }) => build),
  };
  return {
    recipe: {
      ...own,
      ...surroundingsOf(stated, settings, own),
      suites: parts.flatMap(({ changedSuites }) => changedSuites),
      testPaths: [...settings.testPaths, ...parts.flatMap(({ testPaths }) => testPaths)],
      timeoutSeconds: settings.testSeconds,
    },
    otherSuites: [...parts.flatMap(({ otherSuites }) => otherSuites), ...checks.map((step) => checkOf(step))],
    otherBuilds: alternativeBuilds(parts),
  };
}

function toolchainsOf(paths: string[]): Toolchain[] {
  const names = [...new Set(paths.filter(isCode).map((path) => `code${posix.extname(path)}`))];
  return toolchains.filter((toolchain) => names.some((name) => toolchain.roleOf(name)));
}

async function detectedBy(some: Toolchain[], change: Change, settings: MiningSettings): Promise<Detection[]> {
  const detected: Detection[] = [];
  for (const toolchain of some) {
    const detection = await toolchain.detect({ ...change, testCommand: settings.test });
    const isConcerned = change.paths.some((path) => toolchain.roleOf(path) === "source");
    if (detection && (detection.changedSuites.length > 0 || isConcerned)) detected.push(detection);
  }
  return detected;
}
