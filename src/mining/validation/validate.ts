import { counted } from "../../domain/figures.js";
import type { Task } from "../../domain/task.js";
import type { Repository } from "../../git/repository.js";
import type { Snapshot } from "../../git/snapshot.js";
import { gradePatch } from "../../grading/grade.js";
import { judge, reasonAgainst } from "../../grading/judge.js";
import { withTestTree } from "../../grading/run-tests.js";
import { Missing } from "../../sandbox/missing-tool.js";
import { checkOf } from "../../toolchains/checks.js";
import { BASE_MANIFESTS, isWithin, testsConcerned } from "../../toolchains/folders.js";
import { isBrowserTest } from "../../toolchains/javascript/test-files.js";
import { hasTestName } from "../../toolchains/test-users.js";
import type { Change } from "../../toolchains/toolchain.js";
import { InstallFailure } from "../../workspace/install.js";
import { findLeak } from "../../workspace/leaks.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import { capturedReference, referencePatch } from "../../workspace/reference.js";
import { changedFiles, linesChanged } from "../history/changes.js";
import { packageHolding } from "../packages.js";
import type { MiningSettings } from "../settings.js";
import { type ChangedFile, rolesIn, type Split, splitChange } from "../split.js";
import { blameAbsentContent, refuseAbsentContent } from "./absent-content.js";
import { underSomePlan, withUsefulSteps } from "./attempts.js";
import { type Comparison, compare } from "./compare.js";
import { withDependencyNames } from "./dependency-names.js";
import { isHopeless, NothingFixed } from "./failures.js";
import { withoutAbsentServices } from "./missing.js";
import { explainPassing, passedAtParent, type Subject } from "./parent.js";
import type { Plan } from "./plan.js";
import { reviewRecipe } from "./review-only.js";
import { withFairNames } from "./tally.js";
import { readTestNames } from "./test-names.js";
import { forReviewIfUntested } from "./untested-fix.js";
import { type CommitSpec, Rejected, type Validation } from "./verdict.js";

const MOST_FILES = 100;
const MOST_LINES = 5000;

type Draft = Omit<Task, "recipe" | "failToPass" | "passToPass" | "flaky" | "validatedOn">;

/** Decides whether one change is a task. It rejects only on a fault of ours or the machine's, which is no verdict. */
export async function validateCommit(spec: CommitSpec, ports: WorkspacePorts): Promise<Validation> {
  try {
    return { task: await taskFrom(spec, ports) };
  } catch (error) {
    if (error instanceof Rejected) return { reason: error.reason, detail: error.message, log: error.log };
    if (error instanceof Missing)
      return { reason: "missing-tool", detail: `${error.message} ${error.next}`, log: "" };
    if (error instanceof InstallFailure)
      return { reason: "install-failed", detail: error.message, log: error.log };
    throw error;
  }
}

async function taskFrom({ settings, ...spec }: CommitSpec, ports: WorkspacePorts): Promise<Task> {
  const { repository } = ports;
  const { files, split, change } = await changeOf(spec, settings, repository);
  const { after } = change;
  const [fixLines = 0] = await linesChanged([{ ...spec, code: split.code }], repository);
  if (spec.base !== spec.commit) refuseIncomplete(split, spec.gradedBy);
  if (split.code.length > MOST_FILES || fixLines > MOST_LINES)
    throw new Rejected(
      "too-large",
      `Its fix changes ${counted(fixLines, "line")} in ${counted(split.code.length, "file")}.`,
    );
  await refuseAbsentContent(files, [...split.code, ...split.tests], after, repository);

  const { fixFiles, testFiles, tests, manifests } = split;
  const draft: Draft = { ...spec, fixFiles, testFiles, fixLines, package: packageHolding(split.code, after) };
  const attempted = { base: spec.base, commit: spec.commit, testFiles, change, settings };
  if (spec.gradedBy === "review") {
    const planned = await withoutAbsentServices(await reviewRecipe(change, settings), ports);
    const recipe = await withUsefulSteps(planned, attempted, ports);
    const validatedOn = await refuseLeak({ ...draft, recipe }, ports);
    return { ...draft, recipe, failToPass: [], passToPass: [], flaky: [], validatedOn };
  }
  const task = await underSomePlan(attempted, ports, (plan, planned) => {
    const target = { base: spec.base, commit: spec.commit, recipe: plan.recipe, testFiles };
    return testedTask(draft, plan, { target, change: planned, manifests, settings }, ports);
  }).catch(async (error: unknown) => {
    throw error instanceof Rejected ? await blameAbsentContent(error, tests, after, repository) : error;
  });
  if (!task) throw await lackOfRunner(tests, after);
  const judged = await forReviewIfUntested(task, split.code, change, ports);
  return judged.gradedBy === "review" ? judged : withDependencyNames(judged, ports);
}

export async function changeOf(
  spec: Pick<CommitSpec, "base" | "commit" | "date">,
  settings: MiningSettings,
  repository: Repository,
): Promise<{ files: ChangedFile[]; split: Split; change: Change }> {
  const files = await changedFiles(spec, repository);
  const [before, after] = await Promise.all([
    repository.snapshot(spec.base),
    repository.snapshot(spec.commit),
  ]);
  const paths = files.map(({ path }) => path);
  const split = await splitChange(files, await rolesIn({ before, after, paths }, settings), repository);
  return { files, split, change: { before, after, date: spec.date, paths, testPaths: split.tests } };
}

function refuseIncomplete({ tests, hasTests, code, manifests }: Split, gradedBy: Task["gradedBy"]): void {
  if (gradedBy === "tests" && !hasTests)
    throw new Rejected("no-tests", tests.length > 0 ? "It only deletes tests." : "It changes no test.");
  if (code.length + manifests.length === 0)
    throw new Rejected("no-fix", "It changes no code besides its tests.");
}

/** Browser tests are told apart, since no setting is amiss where a project has some. */
async function lackOfRunner(changed: string[], tree: Snapshot): Promise<Rejected> {
  const named = [...tree.files.keys()].filter((path) => hasTestName(path) || /\.cy\.\w+$/.test(path));
  const [test = ""] = testsConcerned(changed, named);
  return (await isBrowserTest(test, tree))
    ? new Rejected("browser-tests", `${JSON.stringify(test)} needs a browser and the running application.`)
    : new Rejected("no-runner", `No test runner was found for ${JSON.stringify(changed[0])}.`);
}

/** Only the hidden tests are run. The others wait for the baseline, which a task that is never run never pays for. */
async function testedTask(draft: Draft, plan: Plan, subject: Subject, ports: WorkspacePorts): Promise<Task> {
  const validatedOn = await refuseLeak({ ...draft, recipe: plan.recipe }, ports);
  const fix = await referencePatch(draft, ports.repository);
  const comparison = await compareUnderSomeBuild(plan, fix, subject, ports);
  const { recipe } = comparison;
  const tests = await testsOf({ ...draft, recipe }, comparison, plan, subject, ports);
  const task: Task = { ...draft, ...tests, recipe, validatedOn };
  await refuseDependencyOnly(task, subject.manifests, ports);
  await refuseUncapturable(task, fix, ports);
  // Of a build that fails with the fix, the steps that pass must still do so.
  const steps = recipe.buildsCleanly ? [] : recipe.build.map((step) => checkOf(step));
  const otherSuites = [...plan.otherSuites, ...steps];
  const minedWith = { ...subject.settings, stated: subject.change.stated };
  return { ...task, recipe: { ...recipe, otherSuites }, baseline: "pending", minedWith };
}

async function testsOf(
  draft: Draft & Pick<Task, "recipe">,
  comparison: Comparison,
  plan: Plan,
  subject: Subject,
  ports: WorkspacePorts,
): Promise<Pick<Task, "failToPass" | "passToPass" | "generated" | "flaky">> {
  const recipe = { ...plan.recipe, build: draft.recipe.build };
  const old = await passedAtParent(
    comparison.revealed,
    { ...subject, target: { ...subject.target, recipe } },
    ports,
  );
  const revealed = comparison.revealed.filter((id) => !old.has(id));
  if (comparison.fixed.length + revealed.length === 0)
    throw new Rejected(
      "migration",
      `${counted(old.size, "test")} cannot load without the change, and all passed before it.`,
    );
  const fair = withFairNames(
    { ...comparison, revealed, steady: [...comparison.steady, ...old] },
    comparison,
    await readTestNames(draft, subject.change.after),
  );
  const failToPass = [...fair.fixed, ...fair.revealed];
  if (failToPass.length === 0)
    throw new Rejected(
      "passes-before",
      `The tests that show the fix are named after its own code or after the date, such as ${JSON.stringify(comparison.fixed[0] ?? revealed[0])}.`,
    );
  return { failToPass, passToPass: fair.steady, generated: fair.generated, flaky: fair.flaky };
}

async function refuseUncapturable(task: Task, fix: Buffer, ports: WorkspacePorts): Promise<void> {
  const captured = await capturedReference(task, ports);
  if (captured.equals(fix)) return;
  const { grade, log } = await gradePatch(task, captured, ports);
  if (grade.outcome === "resolved") return;
  throw new Rejected(
    "not-capturable",
    `Captured as an agent's work is, without ignored or huge files, the fix fails: ${grade.reason}.`,
    log,
  );
}

/** Go and Cargo choose among installed versions by the tree's manifests, so theirs have to be tried by themselves. */
async function refuseDependencyOnly(task: Task, manifests: string[], ports: WorkspacePorts): Promise<void> {
  const paths = task.recipe.dependencies.flatMap(({ files }) => Object.keys(files));
  if (manifests.length === 0 || !paths.some((path) => isWithin(BASE_MANIFESTS, path))) return;
  const patch = await ports.repository.diff(task.base, task.commit, manifests);
  await withTestTree(task, patch, ports, async (tree) => {
    if (reasonAgainst(await judge(tree, task), task) === undefined)
      throw new Rejected(
        "dependency-only",
        "Its change of dependencies alone makes the tests pass.",
        tree.log(),
      );
  });
}

/** Tests that fail with the fix may only lack a build, so each one that the toolchains offer is tried. */
async function compareUnderSomeBuild(
  plan: Plan,
  fix: Buffer,
  subject: Subject,
  ports: WorkspacePorts,
): Promise<Comparison> {
  const failures: Rejected[] = [];
  for (const build of [plan.recipe.build, ...plan.otherBuilds]) {
    const target = { ...subject.target, recipe: { ...plan.recipe, build } };
    try {
      return await compare({ target, fix, repeats: subject.settings.repeats }, ports);
    } catch (error) {
      if (error instanceof NothingFixed) throw await explainPassing(error, { ...subject, target }, ports);
      if (!(error instanceof Rejected && ["build-failed", "no-report", "fails-after"].includes(error.reason)))
        throw error;
      failures.push(error);
      if (isHopeless(error)) break;
    }
  }
  throw failures.find(({ reason }) => reason === "fails-after") ?? failures[0];
}

/** Returns the conditions under which the search was made. */
async function refuseLeak(task: Draft & Pick<Task, "recipe">, ports: WorkspacePorts): Promise<string> {
  const environment = await ports.environments.ensure(task.recipe, ports);
  const leak = await findLeak(task, environment, ports);
  if (leak) throw new Rejected("leak", `An agent could read the fix in ${JSON.stringify(leak)}.`);
  return environment.conditions;
}
