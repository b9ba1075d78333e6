import { posix } from "node:path";
import picomatch from "picomatch";
import type { Snapshot } from "../../git/snapshot.js";
import { foldersWith, isWithin } from "../folders.js";
import { jsonObject } from "../json.js";
import { groupsIn, type Shipping } from "../language.js";
import { DEFINES_TESTS, roleOf, SCRIPT } from "./roles.js";

/** Any relative path counts, since workers and plugins are loaded by other means than `import`. */
const RELATIVE = /["'`](\.\.?\/[^"'`$\s]*)/g;
const ALIASED = /\b(?:from|import|require)\s*\(?\s*["']([^"'.][^"'\n]*)["']/g;
const ASSERTS = /["']((node:)?assert(\/strict)?|chai|uvu)["']/;
const BUILD_OUTPUT = /^(dist|lib|build|out)\/((esm?|cjs|src)\/)?/;

export const shipping: Shipping = {
  isCollected: (_path, text) =>
    DEFINES_TESTS.test(text) || (ASSERTS.test(text) && !/\bexports?\b/.test(text)),
  importsOf: (path, text) => [
    ...groupsIn(text, RELATIVE).map((name) => moduleOf(posix.join("/", posix.dirname(path), name))),
    // An alias, or the name of a package of the workspace, stands for some folder.
    ...groupsIn(text, ALIASED).flatMap(
      (name) => /^(?:#\/?|@\w[^/]*\/[^/]+\/|[^/]*\/)(.+)/.exec(moduleOf(name))?.[1] ?? [],
    ),
    ...groupsIn(text, ALIASED).flatMap((name) => /^@\w[^/]*\/(.+\/.+)/.exec(moduleOf(name))?.[1] ?? []),
  ],
  moduleOf,
  publishes,
};

function moduleOf(path: string): string {
  return path
    .replace(SCRIPT, "")
    .replace(/(\.d)?$/, "")
    .replace(/\/index$/, "");
}

async function publishes(path: string, tree: Snapshot): ReturnType<Shipping["publishes"]> {
  const [root] = foldersWith(["package.json"], path, tree);
  // A package further inside a folder of tests is a fixture.
  if (root === undefined || roleOf(posix.join(posix.dirname(root), "code.js")) === "test") return undefined;
  const manifest = jsonObject(await tree.read(posix.join(root, "package.json"))) ?? {};
  const local = posix.relative(root, path);
  const entries = pathsIn([manifest.main, manifest.module, manifest.bin, manifest.exports]);
  const listed = pathsIn(manifest.files);
  const sources = [...entries, ...entries.map((entry) => entry.replace(BUILD_OUTPUT, "src/"))];
  if ([...sources, ...listed].some((entry) => moduleOf(entry) === moduleOf(local))) return "names";
  const holds = (entry: string): boolean => isWithin(entry, local) || picomatch.isMatch(local, entry);
  if (manifest.private || listed.some((entry) => entry.startsWith("!") && holds(entry.slice(1))))
    return undefined;
  // Without `exports`, users can import whatever lies beside the entry point.
  const folders = manifest.exports
    ? sources.flatMap((entry) => /^(.*[^/])\/\*/.exec(entry)?.[1] ?? [])
    : [
        ...entries.map((entry) => posix.dirname(entry)),
        ...listed.filter((entry) => roleOf(`${entry}/code.js`) === "test"),
      ];
  return folders.some((folder) => folder !== "." && holds(folder)) ? "along" : undefined;
}

/** The strings of a key, however it nests them. */
function pathsIn(value: unknown): string[] {
  if (typeof value === "string") return [value.replace(/^(!?)\.?\/|\/$/g, "$1")].filter(Boolean);
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(pathsIn) : [];
}
