import type { Demand } from "../domain/fairness.js";
import type { Repository } from "../git/repository.js";
import type { Snapshot } from "../git/snapshot.js";
import { parseManifest, requirements } from "../toolchains/javascript/manifest.js";
import { listsPackages, packagesIn } from "../toolchains/manifest-entries.js";
import { normalName, projectOf } from "../toolchains/python/project.js";
import { requirementsOf } from "../toolchains/python/requirements.js";
import type { ReadChange, TaskChange } from "./change.js";
import { holds } from "./words.js";

/** These have the base's packages as well as the fix's, so a patch may keep any of them. */
const KEEPS_BOTH = /(^|\/)(go\.mod|Cargo\.toml|pom\.xml)$/;
const NPM = /(^|\/)package\.json$/;
const GRADLE = /\.gradle(\.kts)?$|\.versions\.toml$/;
/** Python's top module, or on the JVM the package without its class. */
const IMPORTED = /^\s*(?:import (?:static )?((?:[a-z]\w*\.)+)[A-Z*]|(?:import|from) (\w+))/;

/** The packages that the fix drops and the base's code used. They are not installed, so a patch that kept one would fail. */
export async function packageDemands(
  { base, commit, fixFiles }: TaskChange,
  { fix, templates }: ReadChange,
  repository: Repository,
): Promise<Demand[]> {
  const changed = fixFiles.filter(isManifest);
  if (changed.length === 0) return [];
  const [before, after] = await Promise.all([repository.snapshot(base), repository.snapshot(commit)]);
  const listed = new Map<string, string>();
  for (const path of changed) for (const name of await packagesOf(path, before)) listed.set(name, path);
  const kept = new Set<string>();
  for (const path of [...after.files.keys()].filter(isManifest))
    for (const name of [...(await packagesOf(path, after)), ...(await wordsOf(path, after))]) kept.add(name);

  const code = fix.filter(({ path }) => !isManifest(path));
  const removed = [...code, ...templates].flatMap((file) => file.removed);
  const left = importsIn(code.flatMap(({ lines }) => lines.map(({ text }) => text)));
  const losesImport = [...importsIn(removed)].some((name) => !left.has(name));
  const isRemoved = (name: string): boolean => removed.some((line) => holds(line.toLowerCase(), name));
  // Only in JavaScript is a package sure to be used under its own name: django-widget-tweaks is `widget_tweaks`.
  const wasUsed = (name: string, path: string): boolean =>
    NPM.test(path)
      ? isRemoved(name)
      : !left.has(name) && (losesImport || isRemoved(name.replace(/^\w+-/, "").replaceAll("-", "_")));
  return [...listed]
    .filter(([name, path]) => !kept.has(name) && wasUsed(name, path))
    .map(([name, file]) => ({ kind: "package", value: name, file, words: [name] }));
}

function isManifest(path: string): boolean {
  return (listsPackages(path) || path.endsWith(".versions.toml")) && !KEEPS_BOTH.test(path);
}

async function packagesOf(path: string, tree: Snapshot): Promise<string[]> {
  const text = (await tree.read(path)) ?? "";
  if (NPM.test(path)) {
    const manifest = parseManifest(text);
    return manifest ? Object.keys(requirements(manifest)) : [];
  }
  const entries = (lines: string[]): string[] =>
    lines.map((line) => line.trim()).filter((line) => /^[\w"']/.test(line) && !/^[\w+]+:\/\//.test(line));
  const names = packagesIn(path, entries(text.split("\n")), []);
  if (GRADLE.test(path)) return names;
  return [...names, ...entries(await requirementsOf(await projectOf(path, tree)))].map(normalName);
}

/** Outside package.json, a package may have moved to a form of entry that is not known, so any word counts. */
async function wordsOf(path: string, tree: Snapshot): Promise<string[]> {
  if (NPM.test(path)) return [];
  const text = (await tree.read(path))?.toLowerCase() ?? "";
  if (!GRADLE.test(path)) return (text.match(/[\w.-]+/g) ?? []).map(normalName);
  return text.replace(/",\s*name\s*=\s*"/g, ":").match(/[\w.-]+(:[\w.-]+)?/g) ?? [];
}

function importsIn(lines: string[]): Set<string> {
  const found = lines.map((line) => IMPORTED.exec(line) ?? []);
  return new Set(found.flatMap(([, jvm, python]) => jvm ?? python ?? []).map(normalName));
}
