import { posix } from "node:path";
import picomatch from "picomatch";
import { parseDocument } from "yaml";
import { z } from "zod";
import type { Snapshot } from "../../git/snapshot.js";
import { foldersAbove } from "../folders.js";
import { jsonObject } from "../json.js";
import { type Manifest, parseManifest, requirements } from "./manifest.js";
import { roleOf } from "./roles.js";

export interface Package {
  /** Relative to the root of the tree, which is ".". */
  folder: string;
  manifest: Manifest;
}

/** Packages that one install serves. A lone package is its own root. */
export interface Workspace {
  tree: Snapshot;
  root: Package;
  /** The root comes first. */
  packages: Package[];
}

const PackageList = z.object({ packages: z.array(z.string()) });
const LERNA_DEFAULT = ["packages/*"];

/** The workspace whose install serves `path`. */
export async function workspaceOf(path: string, tree: Snapshot): Promise<Workspace | undefined> {
  const enclosing = await readPackages(foldersAbove(path), tree);
  // A package.json among tests belongs to a fixture, unless a workspace lists it.
  const nearest = enclosing.find(
    ({ folder, manifest }) =>
      folder === "." ||
      (roleOf(`${folder}/package.json`) === "mixed" && Object.keys(requirements(manifest)).length > 0),
  );
  for (const root of enclosing.toReversed()) {
    const declared = await declaredGlobs(root, tree);
    const globs = declared ?? (await lernaGlobs(root, tree));
    const members = foldersMatching(globs, root, tree);
    if (root !== nearest && !enclosing.some(({ folder }) => members.includes(folder))) continue;
    const packages = [root, ...(await readPackages(members, tree))];
    const isLerna = declared === undefined && members.length > 0;
    return { tree: isLerna ? withWorkspaces(globs, root, tree) : tree, root, packages };
  }
  const outermost = enclosing.at(-1);
  return outermost && { tree, root: outermost, packages: [outermost] };
}

export function packageOf(path: string, workspace: Workspace): Package | undefined {
  return foldersAbove(path)
    .map((folder) => workspace.packages.find((member) => member.folder === folder))
    .find((member) => member !== undefined);
}

/** What a package can import or start: what it asks for, and what the root does. */
export function requirementsFor(member: Package, { root }: Workspace): Record<string, string> {
  return { ...requirements(root.manifest), ...requirements(member.manifest) };
}

/** The packages, each after those of the workspace that it depends on. */
export function withDependencies(packages: Package[], workspace: Workspace): Package[] {
  const seen = new Set<Package>();
  const visit = (member: Package): Package[] => {
    if (seen.has(member)) return [];
    seen.add(member);
    const needed = requirements(member.manifest);
    const siblings = workspace.packages.filter(({ manifest }) => Object.hasOwn(needed, manifest.name ?? ""));
    return [...siblings.flatMap(visit), member];
  };
  return packages.flatMap(visit);
}

/** The members of a workspace as its package manager knows them. Undefined where it knows of none. */
async function declaredGlobs({ folder, manifest }: Package, tree: Snapshot): Promise<string[] | undefined> {
  const pnpm = await tree.read(posix.join(folder, "pnpm-workspace.yaml"));
  if (pnpm) return PackageList.safeParse(parseDocument(pnpm).toJS()).data?.packages ?? [];
  return manifest.workspaces.length > 0 ? manifest.workspaces : undefined;
}

async function lernaGlobs({ folder }: Package, tree: Snapshot): Promise<string[]> {
  const lerna = jsonObject(await tree.read(posix.join(folder, "lerna.json")));
  if (!lerna) return [];
  return PackageList.safeParse(lerna).data?.packages ?? LERNA_DEFAULT;
}

/** The tree as if the root declared a workspace, whose install links the packages as `lerna bootstrap` would. */
function withWorkspaces(workspaces: string[], root: Package, tree: Snapshot): Snapshot {
  const manifestPath = posix.join(root.folder, "package.json");
  const read = async (path: string): Promise<string | undefined> => {
    const text = await tree.read(path);
    return path === manifestPath ? JSON.stringify({ ...jsonObject(text), private: true, workspaces }) : text;
  };
  return { commit: tree.commit, files: tree.files, read };
}

function foldersMatching(globs: string[], root: Package, tree: Snapshot): string[] {
  const manifestGlob = (glob: string): string => posix.join(root.folder, glob, "package.json");
  const included = globs.filter((glob) => !glob.startsWith("!")).map(manifestGlob);
  if (included.length === 0) return [];
  const ignore = globs.filter((glob) => glob.startsWith("!")).map((glob) => manifestGlob(glob.slice(1)));
  const isMember = picomatch(included, { ignore: [...ignore, "**/node_modules/**"] });
  return [...tree.files.keys()]
    .filter((path) => path.endsWith("/package.json") && isMember(path))
    .map((path) => posix.dirname(path))
    .filter((folder) => folder !== root.folder);
}

async function readPackages(folders: string[], tree: Snapshot): Promise<Package[]> {
  const texts = await Promise.all(folders.map((folder) => tree.read(posix.join(folder, "package.json"))));
  return folders.flatMap((folder, at) => {
    const manifest = parseManifest(texts[at]);
    return manifest ? [{ folder, manifest }] : [];
  });
}
