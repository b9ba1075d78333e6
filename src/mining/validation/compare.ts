import { counted } from "../../domain/figures.js";
import type { Recipe, Suite } from "../../domain/recipe.js";
import type { TestTarget } from "../../grading/hidden-tests.js";
import type { SuiteRun } from "../../grading/run-suite.js";
import { type TestTree, withTestTree } from "../../grading/run-tests.js";
import { statusesOf } from "../../grading/statuses.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import { logOfBothSides } from "../logs.js";
import { NothingFixed, nothingPasses, stillFailing } from "./failures.js";
import { passedIn, type Tally, tally } from "./tally.js";
import { Rejected } from "./verdict.js";

export interface Comparison extends Tally {
  /** With the suites that decide something, and a time limit that suits them. */
  recipe: Recipe;
}

export interface Sides {
  /** Its recipe's suites are the changed ones. */
  target: TestTarget;
  fix: Buffer;
  otherSuites: Suite[];
  repeats: number | undefined;
}

const USUAL_REPEATS = 2;
/** A third round is nearly free for tests as quick as this, and lets a quarter as many flaky ones through. */
const QUICK_SECONDS = 1;
/** A later run may be this many times slower than with the fix, on a busier machine, before it counts as hung. */
const SLOWDOWN = 10;
const SHORTEST_LIMIT = { mining: 45, grading: 120 };

/**
 * Runs the tests with and without the fix, each side in one built tree. The changed tests go first, once a side,
 * since that rejects most commits. Only then are they repeated, and the other tests run.
 */
export function compare(sides: Sides, ports: WorkspacePorts): Promise<Comparison> {
  const { target } = sides;
  const started = performance.now();
  return withTestTree(target, sides.fix, ports, async (fixed) => {
    const buildSeconds = (performance.now() - started) / 1000;
    const first = await runAll(fixed, target.recipe.suites);
    if (passedIn(statusesOf(first)).length === 0) throw nothingPasses(first, fixed);
    const timeoutSeconds = Math.max(SHORTEST_LIMIT.mining, SLOWDOWN * slowest(first));
    return withTestTree(target, Buffer.alloc(0), ports, async (unfixed) => {
      const changed = await compareChanged(sides, first, fixed, unfixed, timeoutSeconds);
      const others = await compareOthers(sides, fixed, unfixed);
      const runs = [...changed.runs, ...others.runs];
      const flaky = new Set([...changed.tally.flaky, ...others.tally.flaky]);
      const decisive = new Set([...changed.tally.fixed, ...changed.tally.revealed]);
      const suites = [...new Set(runs.map(({ suite }) => suite))].map((suite) => ({
        ...suite,
        exitsCleanly: runs.every((run) => run.suite !== suite || run.exit.code === 0),
      }));
      // A failure outranks a pass of the same name, in whichever suite it happens.
      const passing = new Set(passedIn(statusesOf(runs)));
      const isSound = (id: string): boolean => passing.has(id) && !flaky.has(id);
      const limit = Math.max(SHORTEST_LIMIT.grading, SLOWDOWN * Math.max(buildSeconds, slowest(runs)));
      return {
        fixed: changed.tally.fixed.filter(isSound),
        revealed: changed.tally.revealed.filter(isSound),
        steady: [...new Set([...changed.tally.steady, ...others.tally.steady])].filter(
          (id) => isSound(id) && !decisive.has(id),
        ),
        flaky: [...flaky],
        recipe: { ...target.recipe, suites, timeoutSeconds: Math.ceil(limit / 60) * 60 },
      };
    });
  });
}

interface Rounds {
  tally: Tally;
  /** Those with the fix. */
  runs: SuiteRun[];
}

async function compareChanged(
  { target, repeats }: Sides,
  first: SuiteRun[],
  fixed: TestTree,
  unfixed: TestTree,
  timeoutSeconds: number,
): Promise<Rounds> {
  const { suites } = target.recipe;
  const after = [first];
  const before = [await runAll(unfixed, suites, timeoutSeconds)];
  const log = (): string => logOfBothSides(fixed.log(), unfixed.log());
  const least = repeats ?? USUAL_REPEATS + Number(slowest([...first, ...before.flat()]) < QUICK_SECONDS);
  for (;;) {
    const found = tally(before.map(statusesOf), after.map(statusesOf));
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
    if (after.length >= least + (found.flaky.length > 0 ? 2 : 0)) return { tally: found, runs: after.flat() };
    after.push(await runAll(fixed, suites));
    before.push(await runAll(unfixed, suites, timeoutSeconds));
  }
}

/** These tests only have to keep passing, so it is the side with the fix that is repeated. */
async function compareOthers(
  { otherSuites, repeats = USUAL_REPEATS }: Sides,
  fixed: TestTree,
  unfixed: TestTree,
): Promise<Rounds> {
  const tried = await runAll(fixed, otherSuites);
  const first = tried.filter((run) => !run.exit.stoppedAt && passedIn(statusesOf([run])).length > 0);
  const suites = first.map(({ suite }) => suite);
  const before = await runAll(unfixed, suites, Math.max(SHORTEST_LIMIT.mining, SLOWDOWN * slowest(first)));
  const after = [first];
  while (after.length < repeats) after.push(await runAll(fixed, suites));
  const found = tally([statusesOf(before)], after.map(statusesOf));
  // New tests that do not compile can hide the old ones, which still must not break.
  return { tally: { ...found, steady: [...found.steady, ...found.revealed] }, runs: after.flat() };
}

async function runAll(tree: TestTree, suites: Suite[], timeoutSeconds?: number): Promise<SuiteRun[]> {
  const runs: SuiteRun[] = [];
  for (const suite of suites) runs.push(await tree.run(suite, timeoutSeconds));
  return runs;
}

function slowest(runs: SuiteRun[]): number {
  return Math.max(0, ...runs.map(({ exit }) => exit.seconds));
}
