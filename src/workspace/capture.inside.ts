// Stages what changed in the current folder into $GIT_DIR, and prints a JSON list of what it left out.
// Its arguments are paths to pass over.
import { execFileSync } from "node:child_process";
import { chmodSync, lstatSync, rmSync, type Stats } from "node:fs";

const MEGABYTE = 1024 * 1024;
const MOST_PER_FILE = 10 * MEGABYTE;
const MOST_IN_ALL = 50 * MEGABYTE;
const MOST_FILES = 5000;
const LITTER = ["node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".DS_Store"];

// Names are held as latin1, which keeps every byte of one that is not UTF-8.
const bytesOf = (name: string): Buffer => Buffer.from(name, "latin1");
const passedOver = process.argv.slice(2).map((path) => Buffer.from(path).toString("latin1"));

function git(args: string[], input = ""): string[] {
  const output = execFileSync("git", ["-c", "safe.directory=*", ...args], {
    input: bytesOf(input),
    maxBuffer: 256 * MEGABYTE,
  });
  return output.toString("latin1").split("\0").slice(0, -1);
}

function wanted(name: string): boolean {
  return !passedOver.some((path) => name === path || name.startsWith(`${path}/`));
}

function untracked(...flags: string[]): string[] {
  const litter = LITTER.map((name) => `--exclude=${name}`);
  return git(["ls-files", "-z", "--others", "--exclude-standard", ...litter, ...flags]).filter(wanted);
}

/** Git lists a repository nested in the tree as one folder. Its files are work too, so it is dissolved. */
function newFiles(): string[] {
  const names = untracked();
  const nested = names.filter((name) => name.endsWith("/"));
  for (const folder of nested) rmSync(bytesOf(`${folder}.git`), { recursive: true });
  return nested.length === 0 ? names : newFiles();
}

interface Entry {
  name: string;
  /** Undefined for what is no longer a file or a link. */
  stats: Stats | undefined;
}

function entryOf(name: string): Entry {
  try {
    const stats = lstatSync(bytesOf(name));
    return { name, stats: stats.isFile() || stats.isSymbolicLink() ? stats : undefined };
  } catch {
    return { name, stats: undefined };
  }
}

/** So that a cache or an environment that the agent left behind cannot use up the room that its work needs. */
function smallFoldersFirst(entries: Entry[]): Entry[] {
  const newFolders = new Set(untracked("--directory"));
  const placed = entries.map((entry) => {
    const parts = entry.name.split("/");
    const above = parts.map((_, at) => `${parts.slice(0, at).join("/")}/`);
    return { entry, depth: parts.length, place: above.find((path) => newFolders.has(path)) ?? entry.name };
  });
  const shares = new Map<string, number>();
  const shareOf = (place: string): number => shares.get(place) ?? 0;
  for (const { entry, place } of placed)
    shares.set(place, shareOf(place) + 1 / MOST_FILES + (entry.stats?.size ?? 0) / MOST_IN_ALL);
  return placed
    .sort((a, b) => shareOf(a.place) - shareOf(b.place) || a.depth - b.depth)
    .map(({ entry }) => entry);
}

// An index that did not write this tree knows none of its times, and would take every file for changed.
git(["update-index", "-q", "--ignore-submodules", "--refresh"]);
const differences = git(["diff-files", "-z", "--name-status", "--no-renames", "--ignore-submodules"]);
const changed = differences.filter((name, at) => at % 2 === 1 && wanted(name));
// Git also counts a file behind a link as deleted, where lstat would follow the link.
const deleted = new Set(
  differences.filter((name, at) => at % 2 === 1 && differences[at - 1] === "D" && wanted(name)),
);
const present = [
  ...changed.filter((name) => !deleted.has(name)).map(entryOf),
  ...smallFoldersFirst(newFiles().map(entryOf)),
];

const kept: string[] = [];
const leftOut: string[] = [];
let total = 0;
for (const { name, stats } of present) {
  if (!stats) deleted.add(name);
  else if (stats.size > MOST_PER_FILE || total + stats.size > MOST_IN_ALL) leftOut.push(name);
  else if (kept.length >= changed.length + MOST_FILES) leftOut.push(name);
  else {
    if (stats.isFile() && (stats.mode & 0o400) === 0) chmodSync(bytesOf(name), stats.mode | 0o400);
    total += stats.size;
    kept.push(name);
  }
}

const list = (names: Iterable<string>): string => [...names].map((name) => `${name}\0`).join("");
if (deleted.size > 0) git(["update-index", "--force-remove", "-z", "--stdin"], list(deleted));
if (kept.length > 0) git(["update-index", "--add", "--replace", "-z", "--stdin"], list(kept));
process.stdout.write(JSON.stringify(leftOut.map((name) => bytesOf(name).toString())));
