import { z } from "zod";
import type { Suite } from "../../domain/recipe.js";
import { NOTHING_STATED, type Stated } from "../../domain/stated.js";
import { environmentOf, Task } from "../../domain/task.js";
import { hasDied, runAll } from "../../grading/judge.js";
import { withPlantedTests } from "../../grading/planted-tests.js";
import type { SuiteRun } from "../../grading/run-suite.js";
import { withTestTree } from "../../grading/run-tests.js";
import { type Statuses, statusesOf } from "../../grading/statuses.js";
import type { Exit } from "../../sandbox/sandbox.js";
import { isCheck } from "../../toolchains/checks.js";
import type { Change } from "../../toolchains/toolchain.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import { referencePatch } from "../../workspace/reference.js";
import { describeExit } from "../../workspace/step-log.js";
import { MiningSettings } from "../settings.js";
import { fileOfFixIn } from "./attempts.js";
import { asObserved, timeLimit } from "./compare.js";
import { alwaysFailingIn, describeGap, describeLeftOut, describeLinter, tooLittleLeft } from "./gaps.js";
import { hiddenLinters, typeChecksIn } from "./hidden-linters.js";
import { withOtherProjects } from "./other-projects.js";
import { despiteTimeouts, passedIn, tally, withFairNames } from "./tally.js";
import { readTestNames } from "./test-names.js";
import { underCurrentRules } from "./upgrade.js";
import { changeOf } from "./validate.js";

/** Plain JSON, so that it can travel. `settings` are today's. */
export const BaselineSpec = z.object({ task: Task, settings: MiningSettings });
export type BaselineSpec = z.infer<typeof BaselineSpec>;

export const Baselined = z.union([z.object({ task: Task }), z.object({ fault: z.string() })]);
export type Baselined = z.infer<typeof Baselined>;

/** Finds what else must keep passing: all that the project's own test command checks, and that the human's fix passes. */
export async function takeBaseline(spec: BaselineSpec, ports: WorkspacePorts): Promise<Baselined> {
  const mined = spec.task.baseline ? spec.task : await underCurrentRules(spec.task, spec.settings, ports);
  const taken = { baseline: "taken", environment: environmentOf(spec.task) } as const;
  if (mined.gradedBy === "review" || !mined.minedWith) return { task: { ...mined, ...taken } };

  const settings = MiningSettings.parse(mined.minedWith);
  const timeoutSeconds = Math.max(settings.testSeconds, spec.settings.testSeconds);
  const { change } = await changeOf(mined, settings, ports.repository);
  const stated = { ...NOTHING_STATED, ...(mined.minedWith.stated as Stated | undefined) };
  const patient = { ...mined, ...taken, recipe: { ...mined.recipe, timeoutSeconds } };
  const wider = await withOtherProjects(patient, { ...change, stated }, settings, ports);
  const task = withoutChecksOfFix(wider, change);
  const runs = await runOtherSuites(task, ports);
  // Leaving such a suite out would make a slower machine require less.
  if ("died" in runs) {
    const fault = `the project's other tests did not finish with the human's fix: ${describeExit(runs.died)}. Raise \`testSeconds\` if they are slow, or set \`test\` and mine again if they hang`;
    return { fault };
  }

  const known = new Set([...task.failToPass, ...task.passToPass, ...task.flaky]);
  const unknown = (round: Statuses): Statuses => new Map([...round].filter(([id]) => !known.has(id)));
  const withFix = [...runs.withFix, ...runs.again];
  const tallied = tally([runs.atParent], despiteTimeouts([runs.withFix, runs.again]).map(unknown));
  const failing = (some: SuiteRun[]): string[] => alwaysFailingIn(some).filter((id) => !known.has(id));
  // Another project's tests may all need what this machine lacks, and the task can do without them.
  const own = [...runs.ofHidden, ...withFix.filter(({ suite }) => mined.recipe.otherSuites?.includes(suite))];
  const fault = tooLittleLeft(failing(own), own, task);
  if (fault) return { fault };

  const found = withFairNames(
    tallied,
    { withFix, withoutFix: runs.atParent },
    await readTestNames(task, change.after),
  );
  const required = [...found.steady, ...found.fixed, ...found.revealed];
  const excused = failing([...runs.ofHidden, ...withFix]);
  const everyRun = statusesOf(withFix);
  const varying = tallied.flaky.filter((id) => everyRun.get(id) === "failed");
  const unguarded = [
    ...new Set([
      ...(task.unguarded ?? []),
      ...runs.withFix.flatMap(describeGap),
      ...runs.linters.map((run) => describeLinter(run, task.fixFiles)),
      ...describeLeftOut("Tests that fail with the human's fix too", excused),
      ...describeLeftOut("Tests that pass only at times", varying),
    ]),
  ];
  return {
    task: {
      ...task,
      passToPass: [...task.passToPass, ...required],
      generated: [...(task.generated ?? []), ...found.generated],
      flaky: [...task.flaky, ...found.flaky, ...excused],
      ...(unguarded.length > 0 && { unguarded }),
      recipe: {
        ...task.recipe,
        suites: runs.suites,
        otherSuites: suitesCovering(required, runs.withFix).map((suite) => asObserved(suite, withFix)),
        timeoutSeconds: Math.max(
          mined.recipe.timeoutSeconds,
          timeLimit("grading", withFix, runs.buildSeconds),
        ),
      },
    },
  };
}

function withoutChecksOfFix(task: Task, change: Change): Task {
  const otherSuites: Suite[] = [];
  const unguarded = [...(task.unguarded ?? [])];
  for (const suite of task.recipe.otherSuites ?? []) {
    const file = isCheck(suite) ? fileOfFixIn(suite, { change, testFiles: task.testFiles }) : undefined;
    if (file === undefined) otherSuites.push(suite);
    else
      unguarded.push(
        `A step is not required: it names ${JSON.stringify(file)}, which only the human's fix has.`,
      );
  }
  return { ...task, ...(unguarded.length > 0 && { unguarded }), recipe: { ...task.recipe, otherSuites } };
}

interface OtherRuns {
  ofHidden: SuiteRun[];
  withFix: SuiteRun[];
  /** The same, with a second run in place of each that left a doubt. */
  again: SuiteRun[];
  /** Steps that turned out to judge style, and are in neither list. */
  linters: SuiteRun[];
  /** The parent commit as it stood, with its own tests. */
  atParent: Statuses;
  buildSeconds: number;
  /** Those of the hidden tests, with the tests that can be planted among them. */
  suites: Suite[];
}

async function runOtherSuites(task: Task, ports: WorkspacePorts): Promise<OtherRuns | { died: Exit }> {
  const { suites, otherSuites = [] } = task.recipe;
  const started = performance.now();
  const hidden = new Set([...task.failToPass, ...task.passToPass, ...task.flaky]);
  return withTestTree(task, await referencePatch(task, ports.repository), ports, async (tree) => {
    const buildSeconds = (performance.now() - started) / 1000;
    // In a grading the others meet whatever these leave behind.
    const ofHidden = await runAll(tree, suites);
    const tests: SuiteRun[] = [];
    for (const suite of otherSuites.filter((one) => !isCheck(one))) {
      const run = await tree.run(suite);
      if (hasDied(run.exit)) return { died: run.exit };
      tests.push(run);
    }
    const telling = tests.filter((run) => passedIn(statusesOf([run])).some((id) => !hidden.has(id)));
    const atParent = await statusesAtParent(task, telling, ports);
    const again: SuiteRun[] = [];
    for (const run of tests) {
      const isDoubtful = [...statusesOf([run])].some(
        ([id, status]) => !hidden.has(id) && status !== atParent.get(id),
      );
      again.push(isDoubtful || run.cases.some(({ timedOut }) => timedOut) ? await tree.run(run.suite) : run);
    }
    // These go last, since one may clean or rebuild the tree.
    const steps = await runAll(tree, otherSuites.filter(isCheck));
    const linters = await hiddenLinters(steps, task.fixFiles, tree);
    const checks = [
      ...steps.filter((step) => !linters.includes(step)),
      ...(await runAll(tree, typeChecksIn(linters, task.fixFiles))),
    ];
    for (const id of passedIn(statusesOf(checks))) atParent.set(id, "passed");
    return {
      ofHidden,
      withFix: [...tests, ...checks],
      again: [...again, ...checks],
      linters,
      atParent,
      buildSeconds,
      suites: await withPlantedTests(tree.site, ofHidden, task.failToPass),
    };
  });
}

async function statusesAtParent(task: Task, withFix: SuiteRun[], ports: WorkspacePorts): Promise<Statuses> {
  if (withFix.length === 0) return new Map();
  const parent = { ...task, commit: task.base, testFiles: [] };
  const suites = withFix.map(({ suite }) => suite);
  return withTestTree(parent, Buffer.alloc(0), ports, async (tree) =>
    statusesOf(await runAll(tree, suites, timeLimit("grading", withFix))),
  );
}

/** As few of the suites as hold all of `ids`, in their own order. Packages often share one command, or repeat tests. */
function suitesCovering(ids: string[], runs: SuiteRun[]): Suite[] {
  const left = new Set(ids);
  const needed = new Set(
    runs
      .toSorted((a, b) => b.cases.length - a.cases.length)
      .filter(
        ({ cases }) =>
          cases.filter((test) => (test.status === "passed" || test.timedOut) && left.delete(test.id)).length >
          0,
      ),
  );
  return runs.filter((run) => needed.has(run)).map(({ suite }) => suite);
}
