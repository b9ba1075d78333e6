import { posix } from "node:path";
import { digest } from "../../domain/digest.js";
import { groupBy } from "../../domain/group-by.js";
import type { Recipe } from "../../domain/recipe.js";
import { NOTHING_STATED, type Stated } from "../../domain/stated.js";
import type { Task } from "../../domain/task.js";
import { judge } from "../../grading/judge.js";
import { withTestTree } from "../../grading/run-tests.js";
import { Missing } from "../../sandbox/missing-tool.js";
import { CONFIGURED } from "../../toolchains/configured/configured.js";
import { isAside, isCode } from "../../toolchains/file-kinds.js";
import { toolchains } from "../../toolchains/registry.js";
import { hasTestName } from "../../toolchains/test-users.js";
import type { Change } from "../../toolchains/toolchain.js";
import { readProject, testsWithServices } from "../../workflows/read-project.js";
import { InstallFailure } from "../../workspace/install.js";
import { findLeak } from "../../workspace/leaks.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import { referencePatch } from "../../workspace/reference.js";
import { packageHolding } from "../packages.js";
import type { MiningSettings } from "../settings.js";
import { withUsefulSteps } from "./attempts.js";
import { withoutAbsentServices } from "./missing.js";
import { planFor } from "./plan.js";

/** A project in one of these is data for a test, or somebody else's. */
const NOT_OURS =
  /(^|\/)(_*fixtures?_*|test[-_]?data|templates?|vendor|third[-_]party|node_modules|(tests?|src\/it)\/.+)(\/|$)/;

/** A test that stands for its project, so that the toolchains detect that project too. */
interface Sample {
  folder: string;
  test: string;
}

/**
 * A patch can break any package, module or project of the repository. The task's recipe grows to install, build and
 * test all those in the languages of the change. One that cannot be added is named in `unguarded`.
 */
export async function withOtherProjects(
  task: Task,
  change: Change,
  settings: MiningSettings,
  ports: WorkspacePorts,
): Promise<Task> {
  let widest = task;
  const added: Sample[] = [];
  const unguarded: string[] = [];
  const add = async (samples: Sample[]): Promise<void> => {
    const [first, second] = samples;
    if (!first) return;
    const testPaths = [...change.testPaths, ...[...added, ...samples].map(({ test }) => test)];
    const wider = await validated(task, await widened(task, change, testPaths, settings, ports), ports);
    if (typeof wider !== "string") {
      widest = wider;
      added.push(...samples);
    } else if (second) {
      const half = Math.ceil(samples.length / 2);
      await add(samples.slice(0, half));
      await add(samples.slice(half));
    } else unguarded.push(`The tests of ${JSON.stringify(first.folder)} are not required: ${wider}.`);
  };
  await add(await samplesOf(change));
  return { ...widest, ...(unguarded.length > 0 && { unguarded }) };
}

async function samplesOf({ paths, testPaths, after: tree }: Change): Promise<Sample[]> {
  const folderOf = (path: string): string => packageHolding([path], tree) ?? ".";
  const samples = toolchains.map(async (toolchain) => {
    // Every toolchain takes what lies in a test folder for a test, whatever its language.
    const speaks = (path: string): boolean => {
      const role = toolchain.roleOf(`code${posix.extname(path)}`);
      return isCode(path) && role !== undefined && toolchain.name !== CONFIGURED;
    };
    if (!paths.some((path) => speaks(path) && !isAside(path))) return [];
    const tested = new Set(testPaths.filter(speaks).map(folderOf));
    const tests = [...tree.files.keys()].filter(
      (path) => toolchain.roleOf(path) === "test" && speaks(path) && !isAside(path),
    );
    const ofProjects = [...groupBy(tests, folderOf)]
      .filter(([folder]) => !tested.has(folder) && !NOT_OURS.test(folder))
      .flatMap(([folder, own]) => {
        const test = own.find(hasTestName) ?? own[0];
        return test === undefined ? [] : { folder, test };
      });
    // CI may run a part of one project in a job of its own, with a database.
    const known = [...testPaths, ...ofProjects.map(({ test }) => test)];
    const ofJobs = await testsWithServices(tree, tests.filter(hasTestName), known);
    return [...ofProjects, ...ofJobs.map((test) => ({ folder: posix.dirname(test), test }))];
  });
  return (await Promise.all(samples)).flat();
}

/** The task's recipe, grown to run `testPaths` too. The hidden suites stay as they were validated. */
async function widened(
  task: Task,
  change: Change,
  testPaths: string[],
  settings: MiningSettings,
  ports: WorkspacePorts,
): Promise<Recipe> {
  const { recipe, base, commit, testFiles } = task;
  const stated = await statedAlsoFor(testPaths, change);
  const [own, plan] = [
    await planFor(change, settings),
    await planFor({ ...change, testPaths, stated }, settings),
  ];
  if (!own || !plan) return recipe;
  const { dependencies, build, suites } = plan.recipe;
  const mined = recipe.otherSuites ?? [];
  const further = without(own.recipe.setup ?? [], plan.recipe.setup ?? []);
  const wider: Recipe = {
    ...recipe,
    dependencies,
    build: [...recipe.build, ...without(recipe.build, build)],
    env: { ...beyond(own.recipe.env, plan.recipe.env), ...recipe.env },
    services: { ...beyond(own.recipe.services, plan.recipe.services), ...recipe.services },
    otherSuites: [...mined, ...without([...recipe.suites, ...mined], [...suites, ...plan.otherSuites])],
    testPaths: [...new Set([...recipe.testPaths, ...plan.recipe.testPaths])],
  };
  const present = await withoutAbsentServices(wider, ports);
  if (further.length === 0) return present;
  const setup = [...(recipe.setup ?? []), ...further];
  return withUsefulSteps({ ...present, setup }, { base, commit, testFiles, change, settings }, ports).catch(
    // `validated` meets the same failure, and says so.
    (error: unknown) =>
      error instanceof InstallFailure || error instanceof Missing ? present : Promise.reject(error),
  );
}

/** Mining may have left out some of what is stated, for good reason. Only what the further tests need is added. */
async function statedAlsoFor(testPaths: string[], change: Change): Promise<Stated> {
  const { after, stated = NOTHING_STATED } = change;
  const [narrow, wide] = [await readProject(after, change.testPaths), await readProject(after, testPaths)];
  const further = (["services", "variables", "steps", "tests"] as const).map((key) => {
    const known = new Set(narrow[key].map((finding) => digest(finding)));
    return [key, [...stated[key], ...wide[key].filter((finding) => !known.has(digest(finding)))]];
  });
  return { ...stated, ...Object.fromEntries(further) };
}

function beyond<Value>(
  known: Record<string, Value> = {},
  all: Record<string, Value> = {},
): Record<string, Value> {
  return Object.fromEntries(Object.entries(all).filter(([name]) => !Object.hasOwn(known, name)));
}

function without<Kind extends Recipe["build"][number]>(known: Kind[], steps: Kind[]): Kind[] {
  return steps.filter(
    ({ command, cwd }) => !known.some((step) => step.command === command && step.cwd === cwd),
  );
}

/** The task under the wider recipe, or why it does not hold there. */
async function validated(task: Task, recipe: Recipe, ports: WorkspacePorts): Promise<Task | string> {
  const environment = await ports.environments.ensure(recipe, ports).catch((error: unknown) => {
    if (error instanceof InstallFailure || error instanceof Missing) return undefined;
    throw error;
  });
  if (!environment) return "its dependencies did not install";
  const wider = { ...task, recipe, validatedOn: environment.conditions };
  if (await findLeak(wider, environment, ports)) return "its dependencies hold the fix";

  return withTestTree(wider, await referencePatch(task, ports.repository), ports, async (tree) => {
    if (tree.buildFailure && recipe.buildsCleanly) return "it does not build, even with the human's fix";
    const deciding = { ...wider, passToPass: [], recipe: { ...recipe, otherSuites: [] } };
    const holds = async (): Promise<boolean> => (await judge(tree, deciding)).failing.length === 0;
    return (await holds()) || (await holds()) ? wider : "the hidden tests fail once it is installed";
  });
}
