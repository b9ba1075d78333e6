import { posix } from "node:path";
import type { Snapshot } from "../git/snapshot.js";

/**
 * The `changed` files, and those of `candidates` that use one: by its name, or through a helper that does. `isUsedBy`
 * says whether a file's text names another file.
 */
export async function withUsers(
  changed: string[],
  candidates: string[],
  tree: Snapshot,
  isUsedBy: (path: string, text: string) => boolean = isNamedIn,
): Promise<string[]> {
  const texts = await Promise.all(candidates.map((path) => tree.read(path)));
  const found = new Set(changed);
  for (const path of found) {
    for (const [at, candidate] of candidates.entries())
      if (!found.has(candidate) && isUsedBy(path, texts[at] ?? "")) found.add(candidate);
  }
  return [...found];
}

/** As a module or a class is named: by its file's name without the ending, as a whole word. */
export function isNamedIn(path: string, text: string): boolean {
  const { name } = posix.parse(path);
  if (!text.includes(name)) return false;
  return new RegExp(`(?<![\\w-])${name.replace(/\W/g, "\\$&")}(?![\\w-])`).test(text);
}
