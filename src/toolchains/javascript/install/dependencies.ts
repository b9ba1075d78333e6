import { posix } from "node:path";
import { digest } from "../../../domain/digest.js";
import { INSIDE } from "../../../domain/inside.js";
import type { DependencySet, Step } from "../../../domain/recipe.js";
import { quoted } from "../../shell.js";
import type { Detection } from "../../toolchain.js";
import { requirements } from "../manifest.js";
import type { Package, Workspace } from "../workspace.js";
import { installFiles, withoutVersions } from "./files.js";
import { MANAGER_HOME, type Manager, managerOf, usesBun } from "./managers.js";

/** node-gyp would download the headers that lie beside Node. */
const OWN_HEADERS = `prefix=$(node -p 'path.join(process.execPath, "../..")'); [ ! -f "$prefix/include/node/node.h" ] || export npm_config_nodedir="$prefix"`;

export async function dependenciesOf(
  workspace: Workspace,
  date: string,
): Promise<Pick<Detection, "dependencies" | "tooling">> {
  const { root, packages } = workspace;
  const manager = await managerOf(workspace, date);
  const files = await installFiles(workspace, manager.lockfile);
  const needsNothing =
    packages.length === 1 && Object.keys(requirements(root.manifest)).length === 0 && !usesBun(root);
  const patches = /\bpatch-package\b/.test(
    `${root.manifest.scripts.postinstall} ${root.manifest.scripts.prepare}`,
  );
  const stepOf = (command: string): Step => ({
    command: `export npm_config_cache="${INSIDE.downloads}/npm"; ${OWN_HEADERS}; ${command}`,
    cwd: root.folder,
  });
  const tooling = provision(manager).map(stepOf);
  const install = [
    ...tooling,
    ...[installCommand(manager, root), ...(patches ? ["patch-package"] : [])].map(stepOf),
  ];
  const folders = packages.map(({ folder }) => posix.join(folder, "node_modules"));
  const period = manager.lockfile === undefined ? quarterOf(date) : undefined;
  const dependencies: DependencySet = {
    toolchain: "javascript",
    tools: ["node"],
    key: needsNothing
      ? "none"
      : digest([await withoutVersions(files, workspace), manager.packages, patches, period]),
    files,
    install: needsNothing ? [] : install,
    inventory: { command: `node "${INSIDE.programs}/list-packages.mjs" ${quoted(...folders)}`, cwd: "." },
    folders,
    env: { npm_config_update_notifier: "false", ...manager.env },
    path: [
      `${MANAGER_HOME}/node_modules/.bin`,
      posix.join(INSIDE.workspace, root.folder, "node_modules/.bin"),
    ],
    offlineEnv: { npm_config_offline: "true", ...manager.offlineEnv },
  };
  return { dependencies, tooling };
}

/**
 * A copy of the project's own repository may hold the fix, so it is never fetched. Other development dependencies
 * from outside a registry tend to vanish, and tests seldom need them, so a failed install is tried without them.
 */
function installCommand({ install }: Manager, { manifest }: Package): string {
  const drop = `node "${INSIDE.programs}/drop-remote.mjs"`;
  const own = /([\w.-]+\/[\w.-]+?)(\.git)?\/?$/.exec(manifest.repository ?? "")?.[1];
  return `${own ? `${drop} ${quoted(own)}; ` : ""}${install} || { ${drop} && { ${install}; }; }`;
}

function provision({ packages }: Manager): string[] {
  const install = `npm install --prefix "${MANAGER_HOME}" --engine-strict --ignore-scripts=false --no-audit --no-fund --prefer-offline`;
  return packages.length === 0 ? [] : [packages.map((name) => `${install} ${quoted(name)}`).join(" || ")];
}

/** Without a lockfile, commits of one quarter that ask for the same ranges share what the first one resolved. */
function quarterOf(date: string): string {
  const day = new Date(date);
  return `${day.getUTCFullYear()}-${Math.floor(day.getUTCMonth() / 3)}`;
}
