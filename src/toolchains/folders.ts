import { posix } from "node:path";
import type { DependencySet, Step } from "../domain/recipe.js";
import type { Snapshot } from "../git/snapshot.js";
import { quoted } from "./shell.js";

/** The folders that hold a path, nearest first, ending with ".". */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." ? [folder] : [folder, ...foldersAbove(folder)];
}

/** The folders above a path that hold one of the named files, nearest first. */
export function foldersWith(names: string[], path: string, tree: Snapshot): string[] {
  return foldersAbove(path).filter((folder) =>
    names.some((name) => tree.files.has(posix.join(folder, name))),
  );
}

export function isWithin(folder: string, path: string): boolean {
  return folder === "." || path.startsWith(`${folder}/`);
}

export function pathsWithin(folder: string, tree: Snapshot): string[] {
  return [...tree.files.keys()].filter((path) => isWithin(folder, path));
}

/** The tests that a change bears on: those that it changed, or, for data and helpers, those in the nearest folder. */
export function testsConcerned(changed: string[], tests: string[]): string[] {
  const direct = tests.filter((test) => changed.includes(test));
  if (direct.length > 0) return direct;
  const folders = changed.flatMap(
    (path) => foldersAbove(path).find((folder) => tests.some((test) => isWithin(folder, test))) ?? [],
  );
  return tests.filter((test) => folders.some((folder) => isWithin(folder, test)));
}

/** Files of a commit as an install takes them, optionally moved under another folder. */
export function blobsOf(paths: string[], tree: Snapshot, under = "."): DependencySet["files"] {
  return Object.fromEntries(
    paths.flatMap((path) => {
      const entry = tree.files.get(path);
      return entry ? [[posix.join(under, path), { blob: entry.blob }]] : [];
    }),
  );
}

/**
 * Where a manifest chooses among cached versions, an agent at the base needs the base's as well as the fix's.
 * The install finds the base's manifests in this folder.
 */
export const BASE_MANIFESTS = ".base";

/** An install step for the base's copy of a folder. The base may lack it, or no longer install, and loses no task. */
export function forBase(command: string, folder: string): Step {
  return { command: `cd ${quoted(posix.join(BASE_MANIFESTS, folder))} && { ${command}; } || true`, cwd: "." };
}
