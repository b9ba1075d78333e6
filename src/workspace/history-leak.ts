import { once } from "node:events";
import { posix } from "node:path";
import { createInterface } from "node:readline";
import { execa } from "execa";
import { groupBy } from "../domain/group-by.js";
import type { Task } from "../domain/task.js";
import { GitError, gitEnvironment } from "../git/git.js";
import { bareLine, linesOf } from "../git/lines.js";
import type { Repository } from "../git/repository.js";
import { isAside, isCode } from "../toolchains/file-kinds.js";
import { ownVariables } from "./git-folder.js";

export type Answer = Pick<Task, "base" | "commit" | "fixFiles"> & Partial<Pick<Task, "testFiles">>;

/** A line that the answer adds to a file. */
interface Line {
  text: string;
  path: string;
}

/** This share of the fix, or of its tests, by characters, gives it away. */
const TELLING_SHARE = 0.5;
/** So do this many long lines in one file, whatever else the fix holds. */
const TELLING_LINES = 6;
const LONG_LINE = 24;
/** A shorter line says nothing outside its own file, and less than this in all says nothing anywhere. */
const FEWEST_CHARACTERS = 12;
const MESSAGE = "";

/**
 * Whether the commits of `gitFolder` hold the fix or its tests, as they do where it landed and was taken out again. It
 * may have been in another file, formatted otherwise, or in a patch or a message. Lines that the base has elsewhere
 * are no secret.
 */
export async function historyHoldsAnswer(
  gitFolder: string,
  task: Answer,
  source: Repository,
): Promise<boolean> {
  const fixFiles = task.fixFiles.filter((path) => !isAside(path));
  const parts = [fixFiles.some(isCode) ? fixFiles.filter(isCode) : fixFiles, task.testFiles ?? []];
  const files = await linesOf(task, parts.flat(), source);
  const added = files.flatMap(({ path, before, after }) => {
    const old = new Set(before);
    return [...new Set(after)]
      .filter((text) => !old.has(text) && isTelling(text))
      .map((text) => ({ text, path }));
  });
  if (added.length === 0) return false;
  const { places, spellings } = await placesInHistory(added, gitFolder, source);
  if (places.size === 0) return false;

  const atBase = await linesAtBase(spellings, task.base, source);
  const foundIn = ({ text, path }: Line): string[] =>
    [...(places.get(text) ?? [])].filter((place) =>
      place === path
        ? true
        : !atBase.has(text) && (text.length >= FEWEST_CHARACTERS || isNamedAlike(place, path)),
    );
  const size = (lines: Line[]): number => lines.reduce((sum, { text }) => sum + text.length, 0);
  return parts.some((paths) => {
    const lines = added.filter(({ path }) => paths.includes(path));
    const found = lines.filter((line) => foundIn(line).length > 0);
    const long = found.filter(({ text }) => text.length >= LONG_LINE && !atBase.has(text)).flatMap(foundIn);
    return (
      size(found) >= Math.max(TELLING_SHARE * size(lines), Math.min(FEWEST_CHARACTERS, size(lines)), 1) ||
      [...groupBy(long, (place) => place).values()].some(({ length }) => length >= TELLING_LINES)
    );
  });
}

/** Braces and imports are in every file. */
function isTelling(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text) && !/^(import|from.*import|use\w+::|#include)/.test(text);
}

function isNamedAlike(one: string, other: string): boolean {
  return posix.parse(one).name === posix.parse(other).name;
}

/** For each line, the files that it was ever added to or removed from. Only changed lines are read, as a stream. */
async function placesInHistory(
  lines: Line[],
  gitFolder: string,
  source: Repository,
): Promise<{ places: Map<string, Set<string>>; spellings: Set<string> }> {
  const wanted = new Set(lines.map(({ text }) => text));
  const kinds = lines.map(({ path }) => (isCode(path) ? `*${posix.extname(path)}` : `:(literal)${path}`));
  const family = kinds.some((kind) => /^\*\.[cm]?[jt]sx?$/.test(kind))
    ? ["*.js", "*.jsx", "*.ts", "*.tsx"]
    : [];
  const paths = new Set([...kinds, ...family, "*.patch", "*.diff", "*.orig", "*.bak"]);
  const log = ["log", "-p", "-U0", "--text", "--full-history", "-M100%", "--format=%x00%n%B", "--no-prefix"];
  const settings = ["-c", "log.showRoot=false", "-c", "core.quotePath=false"];
  const git = execa("git", [...settings, ...log, "HEAD", "--", ...paths], {
    cwd: gitFolder,
    env: gitEnvironment(ownVariables(gitFolder, source)),
    extendEnv: false,
    stdin: "ignore",
    buffer: { stdout: false },
    reject: false,
    detached: true,
  });
  const places = new Map<string, Set<string>>();
  const spellings = new Set<string>();
  let place = MESSAGE;
  const reader = createInterface({ input: git.stdout, crlfDelay: Infinity });
  reader.on("line", (line) => {
    if (line === "\0") place = MESSAGE;
    else if (/^(---|\+\+\+) (?!\/dev\/null)/.test(line)) place = line.slice(4).trimEnd();
    // A patch that was committed has a sign of its own after git's.
    const spelling = line.replace(/^[+-]\+?/, "").trim();
    const text = bareLine(spelling);
    if (!wanted.has(text)) return;
    places.set(text, (places.get(text) ?? new Set<string>()).add(place));
    spellings.add(spelling);
  });
  const [{ failed, stderr }] = await Promise.all([git, once(reader, "close")]);
  if (failed) throw new GitError(`git log failed: ${stderr}`);
  return { places, spellings };
}

async function linesAtBase(spellings: Set<string>, base: string, source: Repository): Promise<Set<string>> {
  const search = ["grep", "-hIF", "--no-color", "--no-line-number", "--no-column", "-f", "-", base];
  const found = await source.git(search, [...spellings].join("\n")).catch((error: unknown) => {
    // git grep fails when it finds nothing.
    if (error instanceof GitError) return "";
    throw error;
  });
  return new Set(found.toString().split("\n").map(bareLine));
}
