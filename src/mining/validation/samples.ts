import { posix } from "node:path";
import { groupBy } from "../../domain/group-by.js";
import type { Recipe } from "../../domain/recipe.js";
import type { Snapshot } from "../../git/snapshot.js";
import { CONFIGURED } from "../../toolchains/configured/configured.js";
import { isAside, isCode } from "../../toolchains/file-kinds.js";
import { foldersWith } from "../../toolchains/folders.js";
import { toolchains } from "../../toolchains/registry.js";
import { hasTestName } from "../../toolchains/test-users.js";
import type { Change, Toolchain } from "../../toolchains/toolchain.js";
import { oneOfEachFolder, runFinder } from "../../workflows/read-project.js";
import type { Run } from "../../workflows/runs.js";
import { MANIFESTS } from "../packages.js";
import type { MiningSettings } from "../settings.js";

/** A file that stands for its project, so that the toolchains detect that project too. */
export interface Sample {
  folder: string;
  path: string;
  /** Otherwise the project has no tests, and can only be compiled. */
  holdsTests: boolean;
}

type RunsOf = (tests: string[]) => Run[];

/** What lies in one of these is data for a test, or somebody else's. */
const NOT_OURS = /(^|\/)(_*fixtures?_*|test[-_]?data|templates?|vendor|third[-_]party|node_modules)(\/|$)/;
/** So is a whole project among another's tests. */
const AMONG_TESTS = /(^|\/)(tests?|src\/it)\/./;
/** Before this stands the module, which under Gradle needs no build file, and within it only the name of a package. */
const JVM_SOURCE = /(^|\/)src\/\w+\/(java|kotlin|scala|groovy)\/.*/;
const PROJECT_FILES = [...MANIFESTS, "setup.cfg", "Pipfile", "requirements.txt"];

/** One for each project of the repository, in any language, that the change's own tests are not part of. */
export async function samplesOf(change: Change, recipe: Recipe, settings: MiningSettings): Promise<Sample[]> {
  // A configured command is the whole of the project's, whatever other languages there are.
  const isWanted = (toolchain: Toolchain): boolean =>
    toolchain.name !== CONFIGURED &&
    (settings.test === undefined || change.paths.some((path) => isWrittenFor(toolchain, path)));
  const runsOf = await runFinder(change.after);
  const samples = toolchains.filter(isWanted).map((one) => samplesFor(one, change, recipe, runsOf));
  return (await Promise.all(samples)).flat();
}

async function samplesFor(
  toolchain: Toolchain,
  change: Change,
  recipe: Recipe,
  runsOf: RunsOf,
): Promise<Sample[]> {
  const { testPaths, after: tree } = change;
  const folderOf = (path: string): string =>
    JVM_SOURCE.test(path)
      ? path.replace(JVM_SOURCE, "") || "."
      : (foldersWith(PROJECT_FILES, path, tree)[0] ?? ".");
  const isTest = (path: string): boolean => toolchain.roleOf(path) === "test";
  const code = [...tree.files.keys()].filter((path) => isWrittenFor(toolchain, path));
  const tested = new Set(testPaths.filter((path) => isWrittenFor(toolchain, path)).map(folderOf));
  const runsIn = (folder: string): boolean =>
    [...recipe.suites, ...(recipe.otherSuites ?? [])].some(
      ({ cwd, runner }) => cwd === folder && toolchain.runners.some(({ name }) => name === runner),
    );

  const samples: Sample[] = [];
  for (const [folder, files] of groupBy(code, folderOf)) {
    if (tested.has(folder) || AMONG_TESTS.test(folder)) continue;
    const own = files.filter((path) => !NOT_OURS.test(path.replace(JVM_SOURCE, "")));
    const tests = own.filter(isTest);
    const named = oneOfEachFolder(tests.filter(hasTestName));
    // A test that CI runs brings along what CI states about the project.
    const test =
      named.find((one) => runsOf([one]).length > 0) ??
      named[0] ??
      tests[0] ??
      (runsIn(folder) ? undefined : await withInlineTests(own, toolchain, tree));
    const path = test ?? (toolchain.compilesUntested ? own[0] : undefined);
    if (path !== undefined) samples.push({ folder, path, holdsTests: test !== undefined });
  }
  const known = [...testPaths, ...samples.filter(({ holdsTests }) => holdsTests).map(({ path }) => path)];
  const ofJobs = testsWithServices(code.filter(isTest).filter(hasTestName), known, runsOf);
  return [...samples, ...ofJobs.map((path) => ({ folder: posix.dirname(path), path, holdsTests: true }))];
}

/** CI may run a part of one project in a job of its own, with a database. Gives a test for each, `known`'s aside. */
function testsWithServices(tests: string[], known: string[], runsOf: RunsOf): string[] {
  const jobOf = ({ job }: Run): string => `${job.source} ${job.name}`;
  const seen = new Set(runsOf(known).map(jobOf));
  return oneOfEachFolder(tests).filter((test) => {
    const [run] = runsOf([test]);
    return run !== undefined && run.services.length > 0 && !seen.has(jobOf(run)) && seen.add(jobOf(run));
  });
}

/** Every toolchain takes what lies in a test folder for a test, whatever its language, so only the ending is asked. */
function isWrittenFor(toolchain: Toolchain, path: string): boolean {
  return isCode(path) && toolchain.roleOf(`code${posix.extname(path)}`) !== undefined && !isAside(path);
}

async function withInlineTests(
  paths: string[],
  toolchain: Toolchain,
  tree: Snapshot,
): Promise<string | undefined> {
  for (const path of paths.filter((one) => toolchain.roleOf(one) === "mixed")) {
    const text = await tree.read(path);
    if (toolchain.layTests(path, text, undefined) !== text) return path;
  }
  return undefined;
}
