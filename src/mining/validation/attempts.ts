import { digest } from "../../domain/digest.js";
import { environmentId, type Step } from "../../domain/recipe.js";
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
import { NothingFixed } from "./failures.js";
import { type Plan, planFor } from "./plan.js";
import { isSameStep } from "./stated-recipe.js";
import { Rejected } from "./verdict.js";

/** A change, and the trees that are made of it. */
export interface Attempted extends Omit<TestTarget, "recipe"> {
  change: Change;
  fix: Buffer;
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
 * then as the toolchains would run it by themselves. Undefined if no toolchain knows its tests.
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
    { ...NOTHING_STATED, runtimes, packages, installs },
  ];
  const tried: Plan[] = [];
  const failures: unknown[] = [];
  for (const reading of readings) {
    const plan = await planFor({ ...change, stated: reading }, settings);
    if (!plan || tried.some((earlier) => covers(earlier, plan))) continue;
    tried.push(plan);
    try {
      const useful = await withUsefulSteps(plan, attempted, ports);
      const steps = reading.steps.filter((step) => useful.recipe.setup?.some((one) => isSameStep(one, step)));
      return await validate(useful, { ...change, stated: { ...reading, steps } });
    } catch (error) {
      if (!isDoubtful(error)) throw error;
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
  return undefined;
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
  plan: Plan,
  { change: _change, fix, settings, ...target }: Attempted,
  ports: WorkspacePorts,
): Promise<Plan> {
  const { setup = [], ...recipe } = plan.recipe;
  const trusted = proven.get(ports.environments) ?? new Set();
  proven.set(ports.environments, trusted);
  const id = environmentId(plan.recipe);
  if (settings.setup !== undefined || trusted.has(id) || setup.every(({ command }) => TRIVIAL.test(command)))
    return plan;
  // What a step does to a database cannot be seen from outside.
  const hasServices = Object.keys(recipe.services ?? {}).length > 0;
  const bare = { ...recipe, env: { ...recipe.env, ...KEEPING_DATA } };
  const useful = await withTestTree({ ...target, recipe: bare }, fix, ports, async (tree) => {
    const kept: Step[] = [];
    for (const step of setup) {
      const trial = checkOf(hasServices || TRIVIAL.test(step.command) ? step : failingUnlessItWrites(step));
      const { exit } = await tree.run(trial, Math.min(recipe.timeoutSeconds, MOST_STEP_SECONDS));
      if (exit.code === 0 && !exit.stoppedAt) kept.push(step);
    }
    return kept;
  });
  if (useful.length === setup.length) trusted.add(id);
  return { ...plan, recipe: useful.length > 0 ? { ...recipe, setup: useful } : recipe };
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
