import { posix } from "node:path";
import type { Snapshot } from "../../git/snapshot.js";
import { foldersWith, pathsWithin } from "../folders.js";
import { listAt, type Table, tableAt, tomlTable, valueAt } from "../toml.js";

export interface Project {
  tree: Snapshot;
  /** The folder of the package whose tests changed. */
  folder: string;
  pyproject: Table;
  /** The lockfile that governs it, which a workspace keeps further up. */
  lock: { manager: "uv" | "poetry"; folder: string; contents: Table } | undefined;
  /** Its own folder, and those of the packages of this repository that it uses. */
  packages: string[];
}

export async function projectOf(test: string, tree: Snapshot): Promise<Project> {
  const [folder = "."] = [
    ...foldersWith(["pyproject.toml", "setup.py", "setup.cfg", "Pipfile"], test, tree),
    ...foldersWith(["requirements.txt"], test, tree).toReversed(),
  ];
  const lock = await lockOf(folder, tree);
  const local = listAt(lock?.contents, "package").flatMap((entry) => {
    const source = tableAt(entry, "source");
    const path =
      source.editable ?? source.directory ?? (source.type === "directory" ? source.url : undefined);
    return typeof path === "string" ? [posix.join(lock?.folder ?? ".", path)] : [];
  });
  const packages = [...new Set([folder, ...local])].filter((path) => !path.startsWith(".."));
  return { tree, folder, pyproject: await pyprojectIn(folder, tree), lock, packages };
}

export async function pyprojectIn(folder: string, tree: Snapshot): Promise<Table> {
  return tomlTable(await tree.read(posix.join(folder, "pyproject.toml"))) ?? {};
}

async function lockOf(project: string, tree: Snapshot): Promise<Project["lock"]> {
  for (const folder of foldersWith(["uv.lock", "poetry.lock"], posix.join(project, "file"), tree)) {
    const manager = tree.files.has(posix.join(folder, "uv.lock")) ? "uv" : "poetry";
    const isWorkspace = valueAt(await pyprojectIn(folder, tree), "tool", "uv", "workspace") !== undefined;
    const contents = tomlTable(await tree.read(posix.join(folder, `${manager}.lock`)));
    if (contents && (folder === project || isWorkspace)) return { manager, folder, contents };
  }
  return undefined;
}

/** The folders from which a package's modules are imported. */
export function importRoots(folder: string, tree: Snapshot): string[] {
  const nested = ["src", "lib", "python"]
    .map((name) => posix.join(folder, name))
    .filter(
      (root) =>
        !tree.files.has(`${root}/__init__.py`) &&
        pathsWithin(root, tree).some((path) => path.endsWith(".py")),
    );
  return [...nested, folder];
}

/** A distribution's name as PEP 503 compares it, from the name itself or from a requirement. */
export function normalName(requirement: string): string {
  return (/^[\w.-]+/.exec(requirement.trim())?.[0] ?? "").toLowerCase().replace(/[-_.]+/g, "-");
}
