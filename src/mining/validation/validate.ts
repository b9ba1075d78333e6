import { counted } from "../../domain/figures.js";
import type { Task } from "../../domain/task.js";
import { gradePatch } from "../../grading/grade.js";
import { Missing } from "../../sandbox/missing-tool.js";
import { BASE_MANIFESTS, isWithin } from "../../toolchains/folders.js";
import type { Change } from "../../toolchains/toolchain.js";
import { InstallFailure } from "../../workspace/install.js";
import { findLeak } from "../../workspace/leaks.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import { capturedReference, referencePatch } from "../../workspace/reference.js";
import { changedFiles, linesChanged } from "../history/changes.js";
import { packageHolding } from "../packages.js";
import { rolesIn, type Split, splitChange } from "../split.js";
import { blameAbsentContent, refuseAbsentContent } from "./absent-content.js";
import { type Comparison, compare } from "./compare.js";
import { NothingFixed } from "./failures.js";
import { explainPassing, passedAtParent, type Subject } from "./parent.js";
import { type Plan, planFor } from "./plan.js";
import { reviewRecipe } from "./review-only.js";
import { type CommitSpec, Rejected, type Verdict } from "./verdict.js";

const MOST_FILES = 100;
const MOST_LINES = 5000;

type Draft = Omit<Task, "recipe" | "failToPass" | "passToPass" | "flaky" | "validatedOn">;

/** Decides whether one change is a task. It rejects only on a fault of ours or the machine's, which is no verdict. */
export async function validateCommit(spec: CommitSpec, ports: WorkspacePorts): Promise<Verdict> {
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
  const files = await changedFiles(spec, repository);
  const [before, after] = await Promise.all([
    repository.snapshot(spec.base),
    repository.snapshot(spec.commit),
  ]);
  const paths = files.map(({ path }) => path);
  const split = await splitChange(files, await rolesIn({ before, after, paths }, settings), repository);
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
  const change: Change = {
    before,
    after,
    date: spec.date,
    paths,
    testPaths: tests,
  };
  if (spec.gradedBy === "review") {
    const recipe = await reviewRecipe(change, settings);
    return withoutLeak({ ...draft, recipe, failToPass: [], passToPass: [], flaky: [] }, ports);
  }
  const plan = await planFor(change, settings);
  if (!plan) throw new Rejected("no-runner", `No test runner was found for ${JSON.stringify(tests[0])}.`);
  const target = { base: spec.base, commit: spec.commit, recipe: plan.recipe, testFiles };
  return testedTask(draft, plan, { target, change, manifests, settings }, ports).catch(
    async (error: unknown) => {
      throw error instanceof Rejected ? await blameAbsentContent(error, tests, after, repository) : error;
    },
  );
}

function refuseIncomplete({ tests, hasTests, code, manifests }: Split, gradedBy: Task["gradedBy"]): void {
  if (gradedBy === "tests" && !hasTests)
    throw new Rejected("no-tests", tests.length > 0 ? "It only deletes tests." : "It changes no test.");
  if (code.length + manifests.length === 0)
    throw new Rejected("no-fix", "It changes no code besides its tests.");
}

async function testedTask(draft: Draft, plan: Plan, subject: Subject, ports: WorkspacePorts): Promise<Task> {
  const fix = await referencePatch(draft, ports.repository);
  const { recipe, fixed, revealed, steady, flaky } = await compareUnderSomeBuild(plan, fix, subject, ports);
  const old = await passedAtParent(
    revealed,
    { ...subject, target: { ...subject.target, recipe: { ...plan.recipe, build: recipe.build } } },
    ports,
  );
  const failToPass = [...fixed, ...revealed.filter((id) => !old.has(id))];
  if (failToPass.length === 0 && old.size > 0)
    throw new Rejected(
      "migration",
      `${counted(old.size, "test")} cannot load without the change, and all passed before it.`,
    );
  if (failToPass.length === 0)
    throw new Rejected("flaky", "The deciding tests fail when they run with the others.");
  const task = await withoutLeak(
    { ...draft, recipe, failToPass, passToPass: [...steady, ...old], flaky },
    ports,
  );
  await refuseDependencyOnly(task, subject.manifests, ports);
  const captured = await capturedReference(task, ports);
  if (captured.equals(fix)) return task;
  const { grade, log } = await gradePatch(task, captured, ports);
  if (grade.outcome === "resolved") return task;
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
  const { grade, log } = await gradePatch(
    task,
    await ports.repository.diff(task.base, task.commit, manifests),
    ports,
  );
  if (grade.outcome === "resolved")
    throw new Rejected("dependency-only", "Its change of dependencies alone makes the tests pass.", log);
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
      return await compare({ ...plan, target, fix, repeats: subject.settings.repeats }, ports);
    } catch (error) {
      if (error instanceof NothingFixed) throw await explainPassing(error, { ...subject, target }, ports);
      if (!(error instanceof Rejected && ["build-failed", "no-report", "fails-after"].includes(error.reason)))
        throw error;
      failures.push(error);
    }
  }
  throw failures.find(({ reason }) => reason === "fails-after") ?? failures[0];
}

async function withoutLeak(task: Omit<Task, "validatedOn">, ports: WorkspacePorts): Promise<Task> {
  const environment = await ports.environments.ensure(task.recipe, ports);
  const leak = await findLeak(task, environment, ports);
  if (leak) throw new Rejected("leak", `An agent could read the fix in ${JSON.stringify(leak)}.`);
  return { ...task, validatedOn: environment.conditions };
}
