import { digest } from "../../domain/digest.js";
import type { Recipe } from "../../domain/recipe.js";
import { NOTHING_STATED, type Stated } from "../../domain/stated.js";
import type { Task } from "../../domain/task.js";
import { judge } from "../../grading/judge.js";
import { withTestTree } from "../../grading/run-tests.js";
import { Missing } from "../../sandbox/missing-tool.js";
import { hasTestName } from "../../toolchains/test-users.js";
import type { Change } from "../../toolchains/toolchain.js";
import { readProject } from "../../workflows/read-project.js";
import { InstallFailure } from "../../workspace/install.js";
import { findLeak } from "../../workspace/leaks.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import { referencePatch } from "../../workspace/reference.js";
import type { MiningSettings } from "../settings.js";
import { withUsefulSteps } from "./attempts.js";
import { withoutAbsentServices } from "./missing.js";
import { planFor } from "./plan.js";
import { type Sample, samplesOf } from "./samples.js";

/**
 * A patch can break any package, module or project of the repository. The task's recipe grows to install, build and
 * test them all. One that cannot be added is named in `unguarded`.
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
  const leaveOut = ({ folder, holdsTests }: Sample, why: string): void => {
    const name = JSON.stringify(folder);
    unguarded.push(
      `${holdsTests ? `The tests of ${name} are` : `The build of ${name} is`} not required: ${why}.`,
    );
  };
  const add = async (samples: Sample[]): Promise<void> => {
    const [first, second] = samples;
    if (!first) return;
    const recipe = await widened(task, change, [...added, ...samples], settings, ports);
    const wider = await validated(task, recipe, ports);
    if (typeof wider !== "string") {
      widest = wider;
      added.push(...samples);
    } else if (second) {
      const half = Math.ceil(samples.length / 2);
      await add(samples.slice(0, half));
      await add(samples.slice(half));
    } else leaveOut(first, wider);
  };

  const runnable: Sample[] = [];
  for (const sample of await samplesOf(change, task.recipe, settings)) {
    const { path, holdsTests } = sample;
    if (!holdsTests || (await planFor({ ...change, paths: [path], testPaths: [path] }, settings)))
      runnable.push(sample);
    else if (hasTestName(path)) leaveOut(sample, `no test runner was found for ${JSON.stringify(path)}`);
  }
  await add(runnable);
  return { ...widest, ...(unguarded.length > 0 && { unguarded }) };
}

/** The task's recipe, grown to cover the projects of `samples` too. The hidden suites stay as they were validated. */
async function widened(
  task: Task,
  change: Change,
  samples: Sample[],
  settings: MiningSettings,
  ports: WorkspacePorts,
): Promise<Recipe> {
  const { recipe, base, commit, testFiles } = task;
  const pathsOf = (tests: boolean): string[] =>
    samples.filter(({ holdsTests }) => holdsTests === tests).map(({ path }) => path);
  const testPaths = [...change.testPaths, ...pathsOf(true)];
  const paths = [...change.paths, ...pathsOf(false)];
  const stated = await statedAlsoFor(testPaths, change);
  const [own, plan] = [
    await planFor(change, settings),
    await planFor({ ...change, paths, testPaths, stated }, settings),
  ];
  if (!own || !plan) return recipe;
  const { dependencies, build, suites } = plan.recipe;
  const mined = recipe.otherSuites ?? [];
  const further = without(own.recipe.setup ?? [], plan.recipe.setup ?? []);
  const wider: Recipe = {
    ...recipe,
    dependencies,
    build: [...recipe.build, ...without(recipe.build, build)],
    env: { ...beyond(own.recipe.env, plan.recipe.env), ...withLongerPaths(recipe.env, plan.recipe.env) },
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
  const further = (
    ["runtimes", "services", "variables", "steps", "checks", "tests", "otherTests"] as const
  ).map((key) => {
    const known = new Set(narrow[key].map((finding) => digest(finding)));
    return [key, [...stated[key], ...wide[key].filter((finding) => !known.has(digest(finding)))]];
  });
  return { ...stated, ...Object.fromEntries(further) };
}

/** A stated PYTHONPATH ends with the folders of the projects that were known when it was read. */
function withLongerPaths(
  mined: Record<string, string> = {},
  planned: Record<string, string> = {},
): Record<string, string> {
  const entries = Object.entries(mined).map(([name, value]) => {
    const folders = planned[name]?.split(":") ?? [];
    const isList = name.endsWith("PATH") && folders.length > 1;
    return [name, isList ? [...new Set([...value.split(":"), ...folders])].join(":") : value];
  });
  return Object.fromEntries(entries);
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
