import { posix } from "node:path";
import type { Snapshot } from "../../git/snapshot.js";
import type { Change } from "../toolchain.js";
import { DEFINES_TESTS, isNamedAsTest, roleOf, SCRIPT } from "./roles.js";

const DATA_FOLDER = /(^|\/)(_*fixtures?_*|__mocks__|_*snapshots_*|tap-snapshots|node_modules|templates?)\//;
const EXPORTS = /^(export\s|module\.exports\b|exports\.)/m;
const OTHER_RUNNER = /['"](@playwright\/test|cypress|tsd)['"]|\bcy\.\w+\(/;
const DRIVES_BROWSER = /(from\s*|require\()['"]@playwright\/test['"]|\bcy\.visit\(/;

/** Whether it is a test for Playwright or Cypress. Those need a browser and the running application, and we start neither. */
export async function isBrowserTest(path: string, tree: Snapshot): Promise<boolean> {
  return SCRIPT.test(path) && DRIVES_BROWSER.test((await tree.read(path)) ?? "");
}

/** The files among `paths` that define tests. A helper or fixture that is passed to a runner may count as a test. */
export async function testFilesAmong(paths: string[], tree: Snapshot, named: Set<string>): Promise<string[]> {
  const scripts = paths.filter(
    (path) => SCRIPT.test(path) && !path.endsWith(".d.ts") && tree.files.has(path) && !DATA_FOLDER.test(path),
  );
  const answers = await Promise.all(scripts.map((path) => named.has(path) || definesTests(path, tree)));
  return scripts.filter((_, at) => answers[at]);
}

async function definesTests(path: string, tree: Snapshot): Promise<boolean> {
  const text = (await tree.read(path)) ?? "";
  if (/\.test\.\w+$/.test(path)) return !DRIVES_BROWSER.test(text);
  if (OTHER_RUNNER.test(text)) return false;
  if (EXPORTS.test(text) && /help|util|support|shared|common|setup|\/_[^/]*$/i.test(path)) return false;
  // A module such as openapi-spec.js is named like a test, and exports what no test would.
  return DEFINES_TESTS.test(text) || (isNamedAsTest(path) && !/\bexports?\b/.test(text));
}

/** Every file that may be a test, those nearest to the change first. */
export function testsByDistance(change: Change, isInside: (path: string) => boolean): string[] {
  const stems = new Set(change.paths.map(stemOf));
  const folders = [...new Set(change.testPaths.map((path) => posix.dirname(path)))];
  const distance = (path: string): number =>
    stems.has(stemOf(path))
      ? 0
      : Math.min(...folders.map((folder) => posix.relative(folder, path).split("/").length));
  return [...change.after.files.keys()]
    .filter((path) => SCRIPT.test(path) && roleOf(path) === "test" && isInside(path))
    .map((path) => ({ path, distance: distance(path) }))
    .sort((a, b) => a.distance - b.distance)
    .map(({ path }) => path);
}

/** The tests that read the given data or helpers, judged by the names that they mention. */
export async function readersOf(data: string[], tests: string[], tree: Snapshot): Promise<string[]> {
  const readers = new Set<string>();
  for (const path of data) {
    const snapshotted = tests.filter((test) => posix.basename(path).startsWith(`${posix.basename(test)}.`));
    const folders = posix.dirname(path).split("/").slice(1).toReversed();
    const clues = [`/${stemOf(path)}`, posix.basename(path), ...folders.flatMap(asPathParts)];
    const found = snapshotted.length > 0 ? snapshotted : await firstMentioning(clues, tests, tree);
    for (const test of found) readers.add(test);
  }
  return [...readers];
}

/** Even a file that is named like a test may be a table of cases that another one loads. */
export function isImportedBy(path: string, text: string): boolean {
  const { name, ext } = posix.parse(path);
  const module = name === "index" ? posix.basename(posix.dirname(path)) : name;
  if (!text.includes(module)) return false;
  // A test that is named just as its subject, as test/parse.js is, would be taken for what `../lib/parse` imports.
  const folder = posix.basename(posix.dirname(name === "index" ? posix.dirname(path) : path));
  return ["./", `${folder}/`].some((start) =>
    ["'", '"', "`", ext, ".js", "/index"].some((end) => text.includes(`${start}${module}${end}`)),
  );
}

/** The tests that hold the first clue that any holds. The clues go from the most telling to the least. */
async function firstMentioning(clues: string[], tests: string[], tree: Snapshot): Promise<string[]> {
  const texts = await Promise.all(tests.map((test) => tree.read(test)));
  for (const clue of clues) {
    const found = tests.filter((_, at) => texts[at]?.includes(clue));
    if (found.length > 0) return found;
  }
  return [];
}

function asPathParts(name: string): string[] {
  return [`/${name}`, `'${name}'`, `"${name}"`, `${name}/`];
}

function stemOf(path: string): string {
  return posix.basename(path).replace(/(?<=.)\..*/, "");
}
