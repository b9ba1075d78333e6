import { environmentId } from "../../domain/recipe.js";
import type { Snapshot } from "../../git/snapshot.js";
import type { TestTarget } from "../../grading/hidden-tests.js";
import { runAll } from "../../grading/judge.js";
import { withTestTree } from "../../grading/run-tests.js";
import { statusesOf } from "../../grading/statuses.js";
import type { Change } from "../../toolchains/toolchain.js";
import { InstallFailure } from "../../workspace/install.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import type { MiningSettings } from "../settings.js";
import type { NothingFixed } from "./failures.js";
import { planFor } from "./plan.js";
import { passedIn } from "./tally.js";
import { Rejected } from "./verdict.js";

/** A change under validation. */
export interface Subject {
  target: TestTarget;
  change: Change;
  manifests: string[];
  settings: MiningSettings;
}

const NO_PATCH = Buffer.alloc(0);

/**
 * Those of `ids` that passed at the parent commit, as it stood. An error in loading hides old tests along with new
 * ones, and the old ones show nothing about the fix.
 */
export async function passedAtParent(
  ids: string[],
  { target, change, settings }: Subject,
  ports: WorkspacePorts,
): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const { before, after } = change;
  const testPaths = change.testPaths.filter((path) => before.files.has(path));
  const own = (await planFor({ ...change, after: before, testPaths }, settings))?.recipe;
  const hasSameRunners = own?.suites.every(({ runner }) =>
    target.recipe.suites.some((suite) => suite.runner === runner),
  );
  const recipe =
    own && hasSameRunners ? { ...own, dependencies: target.recipe.dependencies } : (own ?? target.recipe);
  const passed = await passingIn({ base: target.base, commit: target.base, recipe }, ports);
  // A test keeps its name when its file is renamed.
  const moved = change.testPaths.filter((path) => before.files.has(path) !== after.files.has(path));
  const nameOf = (id: string): string => id.replace(moved.find((path) => id.startsWith(path)) ?? "", "");
  const names = new Set(passed?.map(nameOf));
  const extended = await functionsAddedTo(target, change.testPaths, ports);
  return new Set(ids.filter((id) => names.has(nameOf(id)) && !extended.has(id.split(/ > |::/).at(-1) ?? "")));
}

/** An old test that gained lines asks for something new under its old name. Git names the function above each hunk. */
async function functionsAddedTo(
  { base, commit }: TestTarget,
  paths: string[],
  { repository }: WorkspacePorts,
): Promise<Set<string>> {
  const literal = paths.map((path) => `:(literal)${path}`);
  const diff = await repository.git(["diff-tree", "-r", "-p", "-U0", base, commit, "--", ...literal]);
  const indentedAdditions = diff.toString().matchAll(/^@@ -\d+,0 \S+ @@ [^(\n]*?(\w+)\(.*\n\+[ \t]/gm);
  return new Set([...indentedAdditions].map(([, name = ""]) => name));
}

/** Says why tests pass without the fix: the new dependencies may be all that they need, or the new ones may not run. */
export async function explainPassing(
  rejection: NothingFixed,
  subject: Subject,
  ports: WorkspacePorts,
): Promise<Rejected> {
  const statuses = statusesOf(rejection.withFix);
  const withOld = await passingOnOldDependencies(subject, ports);
  const withNew = passedIn(statuses);
  // A name that holds the time differs between any two runs, so fewer tests must have passed.
  const needy = withOld && withOld.size < withNew.length && withNew.find((id) => !withOld.has(id));
  if (needy) {
    const detail = `${JSON.stringify(needy)} fails on the parent's dependencies, and passes on the new ones without the fix.`;
    return new Rejected("dependency-only", detail, rejection.log);
  }
  const { before, after, testPaths } = subject.change;
  const textOf = async (tree: Snapshot): Promise<string> =>
    (await Promise.all(testPaths.map((path) => tree.read(path)))).join("\n");
  const [old, current] = await Promise.all([textOf(before), textOf(after)]);
  const isNew = (id: string): boolean =>
    id
      .split(/ > |::/)
      .slice(1)
      .some((name) => current.includes(name) && !old.includes(name));
  const [skipped] = [...statuses].find(([id, status]) => status === "skipped" && isNew(id)) ?? [];
  return skipped
    ? new Rejected(
        "tests-skipped",
        `The new test ${JSON.stringify(skipped)} was skipped, and the rest pass without the fix.`,
        rejection.log,
      )
    : rejection;
}

async function passingOnOldDependencies(
  { target, change, manifests, settings }: Subject,
  ports: WorkspacePorts,
): Promise<Set<string> | undefined> {
  if (manifests.length === 0) return undefined;
  const old = await planFor(
    { ...change, after: withFilesOf(change.before, manifests, change.after) },
    settings,
  );
  if (!old || environmentId(old.recipe) === environmentId(target.recipe)) return undefined;
  const passed = await passingIn(
    { ...target, recipe: { ...target.recipe, dependencies: old.recipe.dependencies } },
    ports,
  );
  return passed && new Set(passed);
}

/** Undefined where the parent's dependencies cannot be installed any more. */
async function passingIn(target: TestTarget, ports: WorkspacePorts): Promise<string[] | undefined> {
  try {
    const runs = await withTestTree(target, NO_PATCH, ports, (tree) => runAll(tree, target.recipe.suites));
    return passedIn(statusesOf(runs));
  } catch (error) {
    if (error instanceof InstallFailure) return undefined;
    throw error;
  }
}

function withFilesOf(donor: Snapshot, paths: string[], tree: Snapshot): Snapshot {
  const files = new Map(tree.files);
  for (const path of paths) {
    const entry = donor.files.get(path);
    if (entry) files.set(path, entry);
    else files.delete(path);
  }
  return { commit: tree.commit, files, read: (path) => (paths.includes(path) ? donor : tree).read(path) };
}
