import type { Demand } from "../domain/fairness.js";
import type { Repository } from "../git/repository.js";
import { listsPackages, packagesIn } from "../toolchains/manifest-entries.js";
import type { ReadChange, TaskChange } from "./change.js";
import { holds } from "./words.js";

/** Go and Cargo have the base's packages as well as the fix's, so a patch may keep any of them. */
const KEEPS_BOTH = /(^|\/)(go\.mod|Cargo\.toml)$/;
const IMPORT = /^\s*(import|from) /;

/** The packages that the fix drops. They are not installed, so a patch that kept using one would fail. */
export async function packageDemands(
  { base, commit, fixFiles }: TaskChange,
  { fix }: ReadChange,
  repository: Repository,
): Promise<Demand[]> {
  const manifests = fixFiles.filter((path) => listsPackages(path) && !KEEPS_BOTH.test(path));
  if (manifests.length === 0) return [];
  const [before, after] = await Promise.all([repository.snapshot(base), repository.snapshot(commit)]);
  const listed = new Map<string, string>();
  const kept = new Set<string>();
  for (const path of manifests) {
    const [old = "", current = ""] = await Promise.all([before.read(path), after.read(path)]);
    for (const name of packagesOf(path, old)) listed.set(name, path);
    // A package may now stand in a form that is not known for an entry.
    const words = current.toLowerCase().match(/[@\w./-]+/g) ?? [];
    for (const name of [...packagesOf(path, current), ...words]) kept.add(name);
  }
  const removed = fix.flatMap((part) => (manifests.includes(part.path) ? [] : part.removed));
  // Only in JavaScript is a package sure to be imported under its own name.
  const wasUsed = (name: string, path: string): boolean =>
    removed.some(
      (line) => holds(line.toLowerCase(), name) || (!path.endsWith("package.json") && IMPORT.test(line)),
    );
  return [...listed]
    .filter(([name, path]) => !kept.has(name) && wasUsed(name, path))
    .map(([name, file]) => ({ kind: "package", value: name, file, words: [name] }));
}

function packagesOf(path: string, manifest: string): string[] {
  let list = "";
  return manifest.split("\n").flatMap((line) => {
    if (/= *\[/.test(line)) list = line.trim();
    return packagesIn(path, [line.trim()], list ? [list] : []);
  });
}
