import { posix } from "node:path";
import { remember } from "../../domain/remember.js";
import type { Snapshot } from "../../git/snapshot.js";
import { isAside, isCode } from "../file-kinds.js";
import type { Change, Detection, Toolchain } from "../toolchain.js";
import { buildsFor } from "./build.js";
import { checksOf } from "./checks.js";
import { hookFilesOf } from "./hooks.js";
import { dependenciesOf } from "./install/dependencies.js";
import { configuredInvocations } from "./invocations.js";
import { language } from "./language.js";
import { layTests } from "./lay-tests.js";
import { Manifest } from "./manifest.js";
import { roleOf, SCRIPT } from "./roles.js";
import { combined, type RootDetection } from "./roots.js";
import { RUNNERS } from "./runners/index.js";
import { node } from "./runtime.js";
import { selectTests } from "./selection.js";
import { suitesOf } from "./suites.js";
import { packageOf, type Workspace, workspaceOf } from "./workspace.js";

export const javascript: Toolchain = {
  name: "javascript",
  runtime: node,
  language,
  runners: RUNNERS,
  roleOf,
  detect,
  layTests,
};

/** The changed tests that one install serves. */
interface Group {
  workspace: Workspace;
  testPaths: string[];
}

async function detect(change: Change): Promise<Detection | undefined> {
  const roots: RootDetection[] = [];
  for (const { workspace, testPaths } of await groupsOf(change)) {
    roots.push({
      root: workspace.root.folder,
      detection: await detectIn(workspace, { ...change, testPaths }),
    });
  }
  const tested = roots.filter(({ detection }) => detection.changedSuites.length > 0);
  // An example installs a release of the project, so its tests say nothing about the fix.
  const main = tested.filter(({ root }) => !isAside(posix.join(root, "package.json")));
  if (main.length > 1) return combined(main);
  return (main[0] ?? tested[0] ?? roots[0])?.detection;
}

async function groupsOf({ testPaths, after: tree }: Change): Promise<Group[]> {
  const present = testPaths.filter((path) => tree.files.has(path));
  const scripts = present.filter((path) => SCRIPT.test(path));
  // Code in another language is that language's test, and not data for ours.
  const data = present.filter((path) => !SCRIPT.test(path) && (!isCode(path) || /fixture/i.test(path)));
  const groups = new Map<string, Group>();
  const workspaces = new Map<string, Promise<Workspace | undefined>>();
  for (const path of [...scripts, ...data]) {
    const found = await remember(workspaces, posix.dirname(path), () => workspaceOf(path, tree));
    const workspace = found ?? withoutManifest(tree);
    const group = groups.get(workspace.root.folder);
    // Beside changed test code, data alone is not worth another install.
    if (group) group.testPaths.push(path);
    else if (scripts.length === 0 || SCRIPT.test(path))
      groups.set(workspace.root.folder, { workspace, testPaths: [path] });
  }
  return [...groups.values()];
}

/** node:test needs no package.json. */
function withoutManifest(tree: Snapshot): Workspace {
  const root = { folder: ".", manifest: Manifest.parse({}) };
  return { tree, root, packages: [root] };
}

async function detectIn(workspace: Workspace, change: Change): Promise<Detection> {
  const owners = [...new Set(change.testPaths.flatMap((path) => packageOf(path, workspace) ?? []))];
  const configured = await configuredInvocations(change.testCommand, workspace);
  const byOwner = await Promise.all(owners.map((owner) => selectTests(change, owner, workspace, configured)));
  const selections = byOwner.flat();
  const suites = await Promise.all(selections.map((selection) => suitesOf(selection, change, workspace)));
  const [build = [], ...otherBuilds] = await buildsFor(owners, selections, workspace);
  const checked = change.testCommand === undefined ? [...new Set([...owners, workspace.root])] : [];
  return {
    ...(await dependenciesOf(workspace, change.date)),
    build,
    otherBuilds,
    changedSuites: suites.flatMap(({ changed }) => changed),
    otherSuites: [...suites.flatMap(({ others }) => others), ...checksOf(checked, build, workspace)],
    testPaths: [...new Set(selections.flatMap(({ invocation }) => hookFilesOf(invocation, change.after)))],
    usesTestCommand: configured.length > 0,
  };
}
