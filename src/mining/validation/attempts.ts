import { posix } from "node:path";
import { digest } from "../../domain/digest.js";
import { environmentId, type Recipe, type Step } from "../../domain/recipe.js";
import { NOTHING_STATED, type Stated } from "../../domain/stated.js";
import type { TestTarget } from "../../grading/hidden-tests.js";
import { withTestTree } from "../../grading/run-tests.js";
import { Missing } from "../../sandbox/missing-tool.js";
import { checkOf } from "../../toolchains/checks.js";
import { quoted } from "../../toolchains/shell.js";
import type { Change } from "../../toolchains/toolchain.js";
import { readProject } from "../../workflows/read-project.js";
import type { Environments } from "../../workspace/environments.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import { KEEPING_DATA } from "../../workspace/setup.js";
import type { MiningSettings } from "../settings.js";
import { isHopeless, NothingFixed } from "./failures.js";
import { blameMissing, withoutAbsentServices } from "./missing.js";
import { type Plan, planFor } from "./plan.js";
import { isSameStep } from "./stated-recipe.js";
import { Rejected } from "./verdict.js";

/** A change, and the trees that are made of it. */
export interface Attempted extends Omit<TestTarget, "recipe"> {
  change: Change;
  settings: MiningSettings;
}

/** Rejections that another way of running the same tests may avoid. */
const DOUBTFUL = ["build-failed", "no-report", "fails-after", "tests-skipped", "flaky"];
/** A step that waits for something that never comes costs this much, once. */
const MOST_STEP_SECONDS = 300;
/** Commands that only make folders and files. They take no time, so one that fails costs nothing. */
const TRIVIAL = /^(\[ [^\]]* \] (\|\||&&) )?(mkdir|cp|mv|ln|touch|chmod|echo) [^;&|`(\n]*$/;

/** Lists of steps in which every one proved useful. Keeping a step is harmless, so later commits take them on trust. */
const proven = new WeakMap<Environments, Set<string>>();

/**
 * Tries the plans for a change until one gives a verdict on it: as the project states, then with CI's builds too,
 * then without CI's flags, and at last as the toolchains would run it by themselves.
 * Undefined if no toolchain knows its tests.
 */
export async function underSomePlan<Result>(
  attempted: Attempted,
  ports: WorkspacePorts,
  validate: (plan: Plan, change: Change) => Promise<Result>,
): Promise<Result | undefined> {
  const { change, settings } = attempted;
  const stated = await readProject(change.after, change.testPaths);
  const { runtimes, packages, installs } = stated;
  const readings: Stated[] = [
    stated,
    { ...stated, steps: settings.build === undefined ? stated.fullSteps : stated.steps },
    { ...stated, tests: [], otherTests: [] },
    { ...NOTHING_STATED, runtimes, packages, installs },
  ];
  const tried: Plan[] = [];
  const failures: unknown[] = [];
  for (const reading of readings) {
    const plan = await planFor({ ...change, stated: reading }, settings);
    if (!plan || !isWorthTrying(plan, tried, failures)) continue;
    tried.push(plan);
    try {
      const recipe = await withUsefulSteps(await withoutAbsentServices(plan.recipe, ports), attempted, ports);
      const steps = reading.steps.filter((step) => recipe.setup?.some((one) => isSameStep(one, step)));
      return await validate({ ...plan, recipe }, { ...change, stated: { ...reading, steps } });
    } catch (error) {
      if (!isDoubtful(error)) throw await blameMissing(error, plan.recipe, packages, ports);
      failures.push(error);
    }
  }
  if (tried[0]) throw await blameMissing(failures[0], tried[0].recipe, packages, ports);
  return undefined;
}

function isWorthTrying(plan: Plan, tried: Plan[], failures: unknown[]): boolean {
  if (failures.some(isHopeless) || tried.some((earlier) => covers(earlier, plan))) return false;
  // Parallel workers can make tests vary. Any other retry would only give a flaky test another chance to get in.
  const hasNewSuites = tried.every(({ recipe }) => digest(recipe.suites) !== digest(plan.recipe.suites));
  return hasNewSuites || !failures.some(isFlaky);
}

function isFlaky(error: unknown): boolean {
  return error instanceof Rejected && error.reason === "flaky";
}

function isDoubtful(error: unknown): boolean {
  if (error instanceof NothingFixed)
    return error.withFix.some(({ cases }) => cases.some(({ status }) => status === "skipped"));
  return error instanceof Missing || (error instanceof Rejected && DOUBTFUL.includes(error.reason));
}

/** Whether a later plan differs from an earlier one only by steps that were among that one's builds. */
function covers(earlier: Plan, later: Plan): boolean {
  const apartFromSetup = ({ recipe }: Plan): string => digest({ ...recipe, setup: [] });
  const [before = [], after = []] = [earlier.recipe.setup, later.recipe.setup];
  const known = [...before, ...earlier.otherBuilds.flat()];
  return (
    apartFromSetup(earlier) === apartFromSetup(later) &&
    after.length >= before.length &&
    after.every((step) => known.some((one) => isSameStep(one, step)))
  );
}

/** Of CI's steps, those are kept that succeed here with the human's fix, and leave something behind. */
export async function withUsefulSteps(
  planned: Recipe,
  attempted: Attempted,
  ports: WorkspacePorts,
): Promise<Recipe> {
  const { change, settings, ...target } = attempted;
  if (settings.setup !== undefined) return planned;
  const { setup: all = [], ...bare } = planned;
  const having = (setup: Step[]): Recipe => (setup.length > 0 ? { ...bare, setup } : bare);
  const steps = all.filter((step) => fileOfFixIn(step, attempted) === undefined);
  const trusted = proven.get(ports.environments) ?? new Set();
  proven.set(ports.environments, trusted);
  const id = environmentId(having(steps));
  if (trusted.has(id) || steps.every(({ command }) => TRIVIAL.test(command))) return having(steps);

  // What a step does to a database cannot be seen from outside.
  const hasServices = Object.keys(bare.services ?? {}).length > 0;
  const recipe = { ...bare, env: { ...bare.env, ...KEEPING_DATA } };
  const fix = await ports.repository.diff(target.base, target.commit);
  const useful = await withTestTree({ ...target, recipe }, fix, ports, async (tree) => {
    const kept: Step[] = [];
    for (const step of steps) {
      const trial = checkOf(hasServices || TRIVIAL.test(step.command) ? step : failingUnlessItWrites(step));
      const { exit } = await tree.run(trial, Math.min(recipe.timeoutSeconds, MOST_STEP_SECONDS));
      if (exit.code === 0 && !exit.stoppedAt) kept.push(step);
    }
    return kept;
  });
  if (useful.length === steps.length) trusted.add(id);
  return having(useful);
}

/** A new file of the human's that the step names. No other solution could know to make it, so the step can judge none. */
export function fileOfFixIn(
  { command, cwd }: Step,
  { change, testFiles = [] }: Pick<Attempted, "change" | "testFiles">,
): string | undefined {
  const named = command.split(/[\s;=<>"']+/).map((word) => posix.join(cwd, word));
  return named.find(
    (path) => change.after.files.has(path) && !change.before.files.has(path) && !testFiles.includes(path),
  );
}

/** Caches do not count. The pause lets the file system's clock move on. */
function failingUnlessItWrites({ command, cwd }: Step): Step {
  const changed = `find "$root" "$HOME" /tmp \\( -name .git -o -name '.*cache*' \\) -prune -o -cnewer "$mark" -print`;
  const lines = [
    "root=$PWD; mark=$(mktemp); sleep 0.05; export PYTHONDONTWRITEBYTECODE=1",
    `(cd ${quoted(cwd)} || exit\n${command}\n) && ${changed} | grep -q .`,
  ];
  return { command: lines.join("\n"), cwd: "." };
}
