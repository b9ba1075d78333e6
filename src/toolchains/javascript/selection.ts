import { posix } from "node:path";
import picomatch from "picomatch";
import { NOTHING_STATED } from "../../domain/stated.js";
import { isWithin } from "../folders.js";
import { withUsers } from "../test-users.js";
import type { Change } from "../toolchain.js";
import {
  type Invocation,
  plainInvocation,
  scriptedInvocations,
  withStatedInvocations,
} from "./invocations.js";
import { RUNNERS } from "./runners/index.js";
import { isBrowserTest, isImportedBy, readersOf, testFilesAmong, testsByDistance } from "./test-files.js";
import { type Package, packageOf, requirementsFor, type Workspace } from "./workspace.js";

/** The test files that one invocation runs for a change. */
export interface Selection {
  invocation: Invocation;
  changed: string[];
  others: string[];
}

export async function selectTests(
  change: Change,
  owner: Package,
  workspace: Workspace,
  configured: Invocation[],
): Promise<Selection[]> {
  const { tree } = workspace;
  const isInside = (path: string): boolean => packageOf(path, workspace) === owner;
  const touched = change.testPaths.filter((path) => isInside(path) && tree.files.has(path));
  const forBrowser = await Promise.all(touched.map((path) => isBrowserTest(path, tree)));
  if (touched.length > 0 && forBrowser.every(Boolean)) return [];
  const nearby = testsByDistance(change, isInside);
  const invocations =
    configured.length > 0
      ? configured
      : await invocationsFor(change, owner, workspace, [...touched, ...nearby]);
  const named = new Set(invocations.flatMap(({ targets }) => targets));
  const direct = await testFilesAmong(touched, tree, named);
  const rest = nearby.filter((path) => !touched.includes(path));
  // What a script's own pattern names is a test, whatever it is called.
  const isNamed = picomatch([...named].filter((target) => /\*.*\.\w+\.\w+$/.test(target)));
  const odd = [...tree.files.keys()].filter(
    (path) => isNamed(path) && isInside(path) && !touched.includes(path),
  );
  const unchanged = [...new Set([...(await testFilesAmong(rest, tree, named)), ...odd])];
  const data = touched.filter((path) => !direct.includes(path));
  const tests = [...direct, ...unchanged];
  const readers = await readersOf(data, tests, tree);
  const users = new Set(await withUsers(touched, nearby, tree, isImportedBy));
  const reached = [...new Set([...direct, ...readers, ...tests.filter((path) => users.has(path))])];
  const changed = reached.length > 0 ? reached : unchanged;
  const others = unchanged.filter((path) => !changed.includes(path));

  const claimant = (path: string): Invocation | undefined => invocations.find((one) => runs(one, path));
  // Where the scripts name none of the tests, they are compiled first or the script's list is out of date.
  const fallback = changed.some(claimant) ? undefined : invocations[0];
  return invocations
    .map((invocation) => ({
      invocation,
      changed: changed.filter((path) => (claimant(path) ?? fallback) === invocation),
      others: others.filter((path) => claimant(path) === invocation),
    }))
    .filter(
      ({ invocation, changed, others }) =>
        changed.length + others.length > 0 ||
        (invocation.isStandard && invocation.runner.findsTests && invocation.targets.length === 0),
    );
}

async function invocationsFor(
  change: Change,
  owner: Package,
  workspace: Workspace,
  tests: string[],
): Promise<Invocation[]> {
  const own = await scriptedInvocations(owner, workspace);
  const atRoot = owner === workspace.root ? [] : await scriptedInvocations(workspace.root, workspace);
  // A root configuration that lists projects is what the package's own configuration is written for.
  const listsProjects = atRoot.some(({ settings }) =>
    /\bprojects['"]?\s*:|vitest\.workspace\./.test(settings),
  );
  const scripted = listsProjects || own.length === 0 ? atRoot : own;
  const { tests: calls, otherTests } = change.stated ?? NOTHING_STATED;
  const known = await withStatedInvocations(scripted, calls, owner, workspace);
  if (scripted.length > 0) return known;
  // Without scripts, the job's calls are all of the project's test command. What they leave out needs something else.
  if (known.length > 0) {
    return [...known, ...(await withStatedInvocations([], otherTests, owner, workspace))];
  }
  const installed = requirementsFor(owner, workspace);
  const texts = await Promise.all(tests.slice(0, 5).map((path) => workspace.tree.read(path)));
  const sample = texts.join("\n");
  const runner =
    RUNNERS.find(({ module }) => new RegExp(`(from\\s*|require\\()['"]${module}['"]`).test(sample)) ??
    RUNNERS.find(({ module }) => Object.hasOwn(installed, module));
  return runner ? [await plainInvocation(runner, owner, workspace)] : [];
}

export function runs({ targets, cwd, runner }: Invocation, path: string): boolean {
  if (targets.length === 0) return isWithin(cwd, path);
  const isFilter = runner.name === "vitest" || runner.name === "jest";
  return targets.some(
    (target) =>
      isWithin(target, path) ||
      path.replace(/\.\w+$/, "") === target ||
      picomatch.isMatch(path, target) ||
      (isFilter && path.includes(posix.relative(cwd, target))),
  );
}
