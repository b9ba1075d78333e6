import { posix } from "node:path";
import { digest } from "../domain/digest.js";
import type { Step, Suite } from "../domain/recipe.js";
import { testsConcerned } from "../toolchains/folders.js";
import { languageOf } from "../toolchains/registry.js";
import { quoted } from "../toolchains/shell.js";
import type { TestCase } from "../toolchains/toolchain.js";
import type { Staging } from "../workspace/staging.js";
import { stagedTests, type TestTarget } from "./hidden-tests.js";
import type { SuiteRun } from "./run-suite.js";

/**
 * A patch runs in the same process as its tests, where it can disarm an assertion, hook the runner or write the
 * report itself. So a suite that passed is run once more, with tests that cannot pass written into the hidden tests'
 * own files. It is a run apart, so that nothing that dislikes those tests can touch the grade.
 */
export interface PlantingSite {
  target: TestTarget;
  staging: Staging;
  /** Runs a suite in the built tree, and logs nothing. */
  run(suite: Suite): Promise<SuiteRun>;
}

type Planted = NonNullable<Suite["planted"]>;

const MOST_FILES = 5;
const MOST_TESTS = 24;

/**
 * In a tree with the human's fix: the suites of `runs`, where one for each runner has the planted tests that were seen
 * to fail. Only those count later, so a project whose compiler or runner refuses them loses the check, and no patch.
 */
export async function withPlantedTests(
  site: PlantingSite,
  runs: SuiteRun[],
  deciding: string[],
): Promise<Suite[]> {
  const suites: Suite[] = [];
  for (const { suite, cases } of runs) {
    const ids = new Set(cases.map(({ id }) => id));
    const own = deciding.filter((id) => ids.has(id));
    const isGuarded = suites.some(({ runner, planted }) => runner === suite.runner && planted);
    const planted = own.length > 0 && !isGuarded ? await prove(site, suite, own) : undefined;
    suites.push({ ...suite, planted });
  }
  return suites;
}

async function prove(site: PlantingSite, suite: Suite, deciding: string[]): Promise<Planted | undefined> {
  const every = await candidates(site, deciding);
  if (every.length === 0) return undefined;
  const plainest = every.map(([path, marks]) => [path, marks.slice(0, 1)] as const);
  const attempts: Planted[] = [
    { tests: Object.fromEntries(every) },
    // The tests may run from the build's output.
    ...(site.target.recipe.build.length > 0 ? [{ tests: Object.fromEntries(every), rebuilds: true }] : []),
    { tests: Object.fromEntries(plainest) },
  ];
  for (const attempt of attempts) {
    const { cases } = await runPlanted(site, suite, attempt);
    const failing = Object.entries(attempt.tests)
      .map(([path, marks]) => [path, marks.filter((mark) => statusOf(mark, cases) === "failed")] as const)
      .filter(([, marks]) => marks.length > 0);
    if (failing.length > 0) return { ...attempt, tests: Object.fromEntries(failing) };
  }
  return undefined;
}

/** Why the passes of the hidden tests are not to be believed, if so. Run it last: it may leave the build changed. */
export async function findTampering(
  site: PlantingSite,
  suites: Suite[],
  deciding: string[],
): Promise<string | undefined> {
  for (const suite of suites) {
    if (!suite.planted) continue;
    const first = await signOfTampering(site, suite, suite.planted, deciding);
    if (first === "passed")
      return "the patch tampers with the tests: one that cannot pass was reported to pass";
    // A runner may crash by chance, between the real tests and the planted ones.
    if (first === "missing" && (await signOfTampering(site, suite, suite.planted, deciding)))
      return "the patch tampers with the tests: the report of passes left out one that cannot pass";
  }
  return undefined;
}

async function signOfTampering(
  site: PlantingSite,
  suite: Suite,
  planted: Planted,
  deciding: string[],
): Promise<"passed" | "missing" | undefined> {
  const { cases, exit, tests } = await runPlanted(site, suite, planted);
  const byFile = tests.map((marks) => marks.map((mark) => statusOf(mark, cases)));
  if (byFile.flat().includes("passed")) return "passed";
  // A run that shows nothing, as when the planted tests do not compile, claims nothing either.
  const wanted = new Set(deciding);
  const claimsSuccess = cases.some(({ id, status }) => status === "passed" && wanted.has(id));
  const finished = exit.code !== null && !exit.stoppedAt;
  return claimsSuccess && finished && byFile.some((statuses) => !statuses.includes("failed"))
    ? "missing"
    : undefined;
}

function statusOf(mark: string, cases: TestCase[]): TestCase["status"] | undefined {
  const statuses = cases.filter(({ id }) => id.includes(mark)).map(({ status }) => status);
  return statuses.includes("failed") ? "failed" : statuses[0];
}

/** The files likeliest to hold the deciding tests, each with the marks of all the tests that it could take. */
async function candidates(
  { staging, target }: PlantingSite,
  deciding: string[],
): Promise<[string, string[]][]> {
  const changed = target.testFiles ?? [];
  const others = (await stagedTests(staging, target))
    .map(({ path }) => path)
    .filter((path) => languageOf(path));
  const names = deciding.join("\n");
  const isNamed = (path: string): boolean => names.includes(posix.parse(path).name);
  // Where only data or a helper changed, the tests that decide are in files that did not.
  const readers = testsConcerned(
    changed,
    others.filter((path) => !changed.includes(path)),
  );
  for (const paths of [[...others.filter((path) => names.includes(`${path} > `)), ...changed], readers]) {
    const found: [string, string[]][] = [];
    for (const path of new Set([...paths.filter(isNamed), ...paths])) {
      const marks = found.length < MOST_FILES ? (await plantingIn(path, staging))?.marks : undefined;
      if (marks) found.push([path, marks]);
    }
    if (found.length > 0) return found;
  }
  return [];
}

/** A test's mark is made of what it does, so a mark that an earlier release proved never stands for another test. */
async function plantingIn(
  path: string,
  staging: Staging,
  wanted?: string[],
): Promise<{ marks: string[]; offset: number; text: string } | undefined> {
  const planting = languageOf(path)?.planting;
  const source = planting && (await staging.textOf(path));
  if (!planting || source === undefined) return undefined;
  const tests = [...new Set(planting.failures(source))]
    .slice(0, MOST_TESTS)
    .map((body) => ({ body, mark: digest([path, body]).slice(0, 10) }))
    .filter(({ mark }) => wanted?.includes(mark) ?? true)
    .map((test) => ({ ...test, name: `test_must_fail_${test.mark}` }));
  const added = tests.length > 0 ? planting.plant(path, source, tests) : undefined;
  const offset = Buffer.byteLength(source.slice(0, added?.at));
  return added && { marks: tests.map(({ mark }) => mark), offset, text: added.text };
}

/** The shell edits the files and puts them back, since the host follows no path in a tree where a patch has run. */
async function runPlanted(
  { staging, target, run }: PlantingSite,
  suite: Suite,
  planted: Planted,
): Promise<SuiteRun & { tests: string[][] }> {
  const from = (path: string): string => quoted(`./${posix.relative(suite.cwd, path)}`);
  const [edits, undoing, tests]: [string[], string[], string[][]] = [[], [], []];
  for (const [path, wanted] of Object.entries(planted.tests)) {
    const { marks, offset, text } = (await plantingIn(path, staging, wanted)) ?? {};
    if (!marks || offset === undefined || text === undefined) continue;
    const copy = `"$unplanted/${tests.push(marks)}"`;
    const parts = `${offset > 0 ? `head -c ${offset} ${copy}; ` : ""}printf %s ${quoted(text)}; tail -c +${offset + 1} ${copy}`;
    edits.push(`cat ${from(path)} > ${copy} && { ${parts}; } > ${from(path)}`);
    undoing.push(`cat ${copy} > ${from(path)}`);
  }
  const apart = ({ command, cwd }: Step): string => `(cd ${from(cwd)} || exit\n${command}\n)`;
  const steps = [...(planted.rebuilds ? target.recipe.build : []), suite].map(apart);
  const lines = [
    "unplanted=$(mktemp -d) || exit",
    ...edits,
    ...steps,
    "status=$?",
    ...undoing,
    "exit $status",
  ];
  return { ...(await run({ ...suite, command: lines.join("\n") })), tests };
}
