import { posix } from "node:path";
import type { DependencySet } from "../../../domain/recipe.js";
import { FILE_MODE } from "../../../git/snapshot.js";
import { jsonObject } from "../../json.js";
import { requirements } from "../manifest.js";
import type { Workspace } from "../workspace.js";

type Files = DependencySet["files"];

/** What decides the installed packages. Scripts are left out, since the project's own must not run here. */
const INSTALL_KEYS = [
  "name",
  "version",
  "private",
  "workspaces",
  "bin",
  "installConfig",
  "dependencies",
  "devDependencies",
  "optionalDependencies",
  "peerDependencies",
  "dependenciesMeta",
  "peerDependenciesMeta",
  "overrides",
  "resolutions",
  "pnpm",
  "catalog",
  "catalogs",
  "patchedDependencies",
  "trustedDependencies",
  "allowScripts",
];
const SETTINGS =
  /^(\.yarnrc(\.yml)?|pnpm-workspace\.yaml|\.pnpmfile\.[cm]js|bunfig\.toml|\.yarn\/(releases|plugins|patches)\/.+|(.+\/)?patches\/.+\.(patch|diff))$/;
/** Settings that clash with resolving as of a date, or that would fetch another Node. */
const UNWANTED_NPM_SETTING = /^\s*(min-release-age|before|use-node-version)\s*=.*$/gm;

/** All that the install sees of the repository. */
export async function installFiles(workspace: Workspace, lockfile: string | undefined): Promise<Files> {
  const { tree, root } = workspace;
  const files: Files = {};
  const local = localDependencies(workspace);
  const prefix = root.folder === "." ? "" : `${root.folder}/`;
  for (const [path, { blob, mode }] of tree.files) {
    const isSetting = path.startsWith(prefix) && SETTINGS.test(path.slice(prefix.length));
    const isLocal = local.some((target) => path === target || path.startsWith(`${target}/`));
    if ((path === lockfile || isSetting || isLocal) && mode !== FILE_MODE.submodule) files[path] = { blob };
  }
  const npmrc = await tree.read(`${prefix}.npmrc`);
  if (npmrc !== undefined) files[`${prefix}.npmrc`] = { text: npmrc.replace(UNWANTED_NPM_SETTING, "") };
  return { ...files, ...(await manifestFiles(workspace)) };
}

async function manifestFiles({ tree, root, packages }: Workspace): Promise<Files> {
  const files: Files = {};
  for (const { folder, manifest } of packages) {
    const path = posix.join(folder, "package.json");
    const whole = jsonObject(await tree.read(path)) ?? {};
    files[path] = { text: JSON.stringify(Object.fromEntries(INSTALL_KEYS.map((key) => [key, whole[key]]))) };
    // A sibling's program is linked only if its file exists.
    for (const program of folder === root.folder ? [] : Object.values(manifest.bin)) {
      const file = posix.join(folder, program);
      if (file.startsWith(`${folder}/`)) files[file] = { text: "#!/usr/bin/env node\n" };
    }
  }
  return files;
}

/** The files without the project's own version numbers, so that a release does not start a new environment. */
export async function withoutVersions(files: Files, { tree }: Workspace): Promise<unknown> {
  const essence: Record<string, unknown> = { ...files };
  for (const [path, file] of Object.entries(files)) {
    if (!/(^|\/)(package|package-lock|npm-shrinkwrap)\.json$/.test(path)) continue;
    const content = jsonObject("text" in file ? file.text : await tree.read(path));
    if (!content) continue;
    const locked = Object.entries(content.packages ?? {}).map(([folder, entry]) =>
      folder.includes("node_modules/") ? [folder, entry] : [folder, { ...entry, version: undefined }],
    );
    essence[path] = { ...content, version: undefined, packages: locked };
  }
  return essence;
}

/** Tarballs and folders that are installed by path and are not packages of the workspace. */
function localDependencies({ packages }: Workspace): string[] {
  return packages
    .flatMap(({ folder, manifest }) =>
      Object.values(requirements(manifest)).flatMap((range) => {
        const target = /^(?:file:|link:|portal:|(?=\.\.?\/))(.+)/.exec(range)?.[1];
        return target === undefined ? [] : [posix.join(folder, target, ".")];
      }),
    )
    .filter((target) => !packages.some(({ folder }) => folder === target));
}
