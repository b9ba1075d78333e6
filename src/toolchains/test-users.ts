import { posix } from "node:path";
import type { Snapshot } from "../git/snapshot.js";
import { isCode } from "./file-kinds.js";

/** A helper with more users than this says little about a change that brings tests of its own. */
const MOST_USERS = 5;

/**
 * The `changed` files, and those of `candidates` that use one: by its name, or through a helper that does. `isUsedBy`
 * says whether a file's text names another file. Users that are left out still have to keep passing.
 */
export async function withUsers(
  changed: string[],
  candidates: string[],
  tree: Snapshot,
  isUsedBy: (path: string, text: string) => boolean = isNamedIn,
): Promise<string[]> {
  const texts = await Promise.all(candidates.map((path) => tree.read(path)));
  const usersOf = (start: string): string[] => {
    const found = new Set([start]);
    for (const path of found) {
      if (path !== start && hasTestName(path)) continue;
      for (const user of candidates.filter((_, at) => isUsedBy(path, texts[at] ?? ""))) found.add(user);
    }
    return [...found];
  };
  const most = changed.some(hasTestName) ? MOST_USERS : Infinity;
  const users = changed.map(usersOf).filter((found) => found.filter(hasTestName).length <= most);
  return [...new Set([...changed, ...users.flat()])];
}

export function hasTestName(path: string): boolean {
  return (
    isCode(path) &&
    /^(test_|tests?\.|Test[A-Z])|[._-](tests?|spec)\.|(Tests?|Spec)\.\w+$/.test(posix.basename(path))
  );
}

/** As a module or a class is named: by its file's name without the ending, as a whole word. */
export function isNamedIn(path: string, text: string): boolean {
  const { name } = posix.parse(path);
  if (!text.includes(name)) return false;
  return new RegExp(`(?<![\\w-])${name.replace(/\W/g, "\\$&")}(?![\\w-])`).test(text);
}
