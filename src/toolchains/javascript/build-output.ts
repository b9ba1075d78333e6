import { posix } from "node:path";
import type { Snapshot } from "../../git/snapshot.js";
import { pathsWithin } from "../folders.js";
import { roleOf } from "./roles.js";
import type { Package } from "./workspace.js";

const OUTPUT_FOLDER = /^(dist|build|out|lib|cjs|esm|es|distribution)(\/|$)/;
const IMPORT = /(?:from|import|require)\s*\(?\s*['"]([^'"\n]+)['"]/g;
const ENDINGS = ["", ".js", ".ts", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json"];

/** Whether a test imports what the package's build writes: a file that git lacks, or committed output. */
export async function importsOutput(tests: string[], member: Package, tree: Snapshot): Promise<boolean> {
  const hasSources = hasSourceFolder(member.folder, tree);
  const isOutput = (path: string): boolean =>
    OUTPUT_FOLDER.test(posix.relative(member.folder, path)) && (hasSources || !exists(path, tree));
  const entryIsBuilt = !hasSourceEntry(member, tree);
  const reachesOutput = (name: string, test: string): boolean => {
    if (!name.startsWith(".")) return entryIsBuilt && `${name}/`.startsWith(`${member.manifest.name}/`);
    const target = posix.join(posix.dirname(test), name, ".");
    return target === member.folder ? entryIsBuilt : isOutput(target);
  };
  for (const test of tests) {
    const imports = ((await tree.read(test)) ?? "").matchAll(IMPORT);
    if ([...imports].some(([, name = ""]) => reachesOutput(name, test))) return true;
  }
  return false;
}

/** Whether importing the package by name can reach a source file. */
export function hasSourceEntry({ folder, manifest }: Package, tree: Snapshot): boolean {
  const exported = JSON.stringify(manifest.exports ?? "").match(/\.\/[^"*]+(?=")/g) ?? [];
  const entries = exported.length > 0 ? exported : [manifest.main ?? "index"];
  const hasSources = hasSourceFolder(folder, tree);
  return entries.some(
    (entry) =>
      !/\.(json|d\.[cm]?ts|css)$/.test(entry) &&
      roleOf(entry) !== "test" &&
      exists(posix.join(folder, entry), tree) &&
      !(hasSources && OUTPUT_FOLDER.test(posix.normalize(entry))),
  );
}

function hasSourceFolder(folder: string, tree: Snapshot): boolean {
  return pathsWithin(posix.join(folder, "src"), tree).length > 0;
}

function exists(path: string, tree: Snapshot): boolean {
  const stems = [path, path.replace(/\.[cm]?js$/, ""), `${path}/index`];
  return stems.some((stem) => ENDINGS.some((ending) => tree.files.has(stem + ending)));
}
