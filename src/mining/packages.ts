import { groupBy } from "../domain/group-by.js";
import type { Snapshot } from "../git/snapshot.js";
import { foldersWith } from "../toolchains/folders.js";

export const MANIFESTS = [
  "package.json",
  "pyproject.toml",
  "setup.py",
  "go.mod",
  "Cargo.toml",
  "pom.xml",
  "build.gradle",
  "build.gradle.kts",
];

/** The folder of the package that holds most of the paths. Undefined for the repository's root. */
export function packageHolding(paths: string[], tree: Snapshot): string | undefined {
  const byPackage = groupBy(paths, (path) => foldersWith(MANIFESTS, path, tree)[0] ?? ".");
  const [folder] = [...byPackage].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  return folder === "." ? undefined : folder;
}
