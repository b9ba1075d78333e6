import { counted } from "../../domain/figures.js";
import type { Recipe, Suite } from "../../domain/recipe.js";
import type { TestTarget } from "../../grading/hidden-tests.js";
import { runAll } from "../../grading/judge.js";
import type { SuiteRun } from "../../grading/run-suite.js";
import { type TestTree, withTestTree } from "../../grading/run-tests.js";
import { statusesOf } from "../../grading/statuses.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import { logOfBothSides } from "../diagnosis/logs.js";
import { NothingFixed, nothingPasses, stillFailing } from "./failures.js";
import { despiteTimeouts, type Observed, passedIn, type Tally, tally } from "./tally.js";
import { Rejected } from "./verdict.js";

export interface Comparison extends Tally, Observed {
  /** With what the fix showed of its build and its suites, and a time limit that suits them. */
  recipe: Recipe;
}

export interface Sides {
  target: TestTarget;
  fix: Buffer;
  repeats: number | undefined;
}

const USUAL_REPEATS = 2;
/** A later run may be this many times slower than with the fix, on a busier machine, before it counts as hung. */
const SLOWDOWN = 10;
const SHORTEST_LIMIT = { mining: 45, grading: 120 };

/**
 * Runs the hidden tests with and without the fix, each side in one built tree. Once a side rejects most commits, and
 * only then are they repeated.
 */
export function compare(sides: Sides, ports: WorkspacePorts): Promise<Comparison> {
  const { target } = sides;
  const started = performance.now();
  return withTestTree(target, sides.fix, ports, async (fixed) => {
    const buildSeconds = (performance.now() - started) / 1000;
    const first = await runAll(fixed, target.recipe.suites);
    if (passedIn(statusesOf(first)).length === 0) throw nothingPasses(first, fixed);
    const found = await withTestTree(target, Buffer.alloc(0), ports, (unfixed) =>
      compareRounds(sides, first, fixed, unfixed),
    );
    const recipe: Recipe = {
      ...target.recipe,
      buildsCleanly: fixed.buildFailure === undefined,
      suites: target.recipe.suites.map((suite) => asObserved(suite, found.withFix)),
      timeoutSeconds: timeLimit("grading", found.withFix, buildSeconds),
    };
    return { ...found, recipe };
  });
}

async function compareRounds(
  { target, repeats = USUAL_REPEATS }: Sides,
  first: SuiteRun[],
  fixed: TestTree,
  unfixed: TestTree,
): Promise<Tally & Observed> {
  const { suites } = target.recipe;
  const timeoutSeconds = timeLimit("mining", first);
  const after = [first];
  const before = [await runAll(unfixed, suites, timeoutSeconds)];
  const log = (): string => logOfBothSides(fixed.log(), unfixed.log());
  for (;;) {
    const found = tally(despiteTimeouts(before), despiteTimeouts(after));
    if (found.fixed.length + found.revealed.length === 0) {
      // A test whose name holds the time varies too, but has never failed.
      const everyRun = statusesOf([...before, ...after].flat());
      const unsteady = found.flaky.filter((id) => everyRun.get(id) === "failed");
      if (unsteady.length > 0)
        throw new Rejected(
          "flaky",
          `${counted(unsteady.length, "test")} varied between repeats, such as ${JSON.stringify(unsteady[0])}.`,
          log(),
        );
      throw stillFailing(first, log()) ?? new NothingFixed(first, log());
    }
    // Where one test is flaky, others are likelier to be.
    if (after.length >= repeats + (found.flaky.length > 0 ? 2 : 0))
      return { ...found, withFix: after.flat(), withoutFix: statusesOf(before.flat()) };
    after.push(await runAll(fixed, suites));
    before.push(await runAll(unfixed, suites, timeoutSeconds));
  }
}

/** The suite, with what its runs with the fix showed. Maven exits 0 though tests fail, so the reports count too. */
export function asObserved(suite: Suite, withFix: SuiteRun[]): Suite {
  const isClean = ({ exit, cases }: SuiteRun): boolean =>
    exit.code === 0 && cases.every(({ status }) => status !== "failed");
  return { ...suite, exitsCleanly: withFix.filter((run) => run.suite === suite).every(isClean) };
}

/** Seconds after which a step counts as hung, given how long the steps took with the fix. */
export function timeLimit(use: keyof typeof SHORTEST_LIMIT, withFix: SuiteRun[], buildSeconds = 0): number {
  const slowest = Math.max(buildSeconds, ...withFix.map(({ exit }) => exit.seconds));
  return Math.max(SHORTEST_LIMIT[use], Math.ceil(SLOWDOWN * slowest));
}
