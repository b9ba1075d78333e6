import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** The folders that exist at an absolute path in which a name may end in `*`. The highest version comes first. */
export function foldersMatching(pattern: string): string[] {
  const name = basename(pattern);
  if (!pattern.includes("*")) return existsSync(`${pattern}/.`) ? [pattern] : [];
  return foldersMatching(dirname(pattern)).flatMap((parent) =>
    (name.endsWith("*") ? namesIn(parent).filter((one) => one.startsWith(name.slice(0, -1))) : [name])
      .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
      .map((one) => join(parent, one))
      .filter((path) => existsSync(`${path}/.`)),
  );
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
