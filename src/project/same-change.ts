import { posix } from "node:path";
import { digest } from "../domain/digest.js";
import { type Identity, isSameChange, type Task } from "../domain/task.js";
import { type FileLines, linesOf, surplus } from "../git/lines.js";
import type { Repository } from "../git/repository.js";
import { isAside, isCode } from "../toolchains/file-kinds.js";

type Files = Pick<Task, "base" | "commit" | "fixFiles" | "testFiles">;

/** A change with what it is known by. */
export type Identified<Change extends Files = Files> = Change & { identity: Omit<Identity, "task"> };

/** A backport or a second landing is adapted a little, and a squash holds more besides. */
const LEAST_OVERLAP = 0.7;
/** A shorter line, such as a brace, could be anyone's. */
const SHORTEST_TRACED_LINE = 8;
/** A number in a subject, one that the text says it works on, and a tracker's key that is no standard's name. */
const TICKET_MENTIONS = [
  /(?<=\0\w+\n.{0,300})#\d+\b/g,
  /(?<=\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|part of|follow-?up (?:to|on|for)):? (?:issue )?)#\d+\b/gi,
  /(?<=^(?:PR-URL|Pull-Request|Part-of): .{0,300}\/)\d+(?=>?$)/gim,
  /\b(?!(?:UTF|UCS|SHA|MD|AES|CRC|ISO|IEEE|RFC|PEP|ECMA|ES|HTTP|TLS|GPT|CWE|BSD|GPL)-)[A-Z][A-Z\d]{1,15}-\d+\b/g,
];

/** What stays the same when a change is rebased, cherry-picked or landed again. */
export async function identityOf(change: Files, repository: Repository): Promise<Omit<Identity, "task">> {
  const log = ["log", "--no-show-signature", "--no-notes", "--format=%x00%H%n%B"];
  const [{ fix, tests }, messages] = await Promise.all([
    linesOfChange(change, repository),
    repository.git([...log, `${change.base}..${change.commit}`, "--"]),
  ]);
  const commits = messages.toString().match(/(?<=\0|cherry[ -]picked from commit )[0-9a-f]{40,}/g) ?? [];
  const withPrevious = (lines: string[]): string[] => lines.map((line, at) => `${lines[at - 1]}\n${line}`);
  const inPlace = fix.map(({ path, before, after }) => ({
    path,
    before: withPrevious(before),
    after: withPrevious(after),
  }));
  const markOf = (files: FileLines[]): string[] =>
    edits(files).length > 0 ? [digest(files.map((file) => [file.path, edits([file])]))] : [];
  return {
    // The same fix and tests wherever in their files they stand, or the same fix at the same place.
    marks: [change.commit, ...markOf([...fix, ...tests]), ...markOf(inPlace)],
    commits,
    lines: edits(fix).length > 0 ? digest([edits(fix), edits(tests)]) : undefined,
    traces: tracesOf(messages.toString(), fix),
  };
}

function tracesOf(messages: string, fix: FileLines[]): Identity["traces"] {
  const tickets = TICKET_MENTIONS.flatMap((mention) => messages.match(mention) ?? []);
  const only = (side: "before" | "after", other: "before" | "after"): string[] =>
    fix.flatMap((file) =>
      surplus(file[side], file[other])
        .filter(({ length }) => length >= SHORTEST_TRACED_LINE)
        .map((line) => digest([file.path, line]).slice(0, 10)),
    );
  return {
    tickets: [...new Set(tickets.map((ticket) => ticket.replace(/^\d/, "#$&")))],
    wrote: only("after", "before"),
    rewrote: only("before", "after"),
  };
}

/** The same change in its lines, be its files where they were or moved. */
export async function isCopy(one: Identified, other: Identified, repository: Repository): Promise<boolean> {
  if (sharesAny(one.identity.marks, other.identity.marks)) return true;
  if (one.identity.lines === undefined || one.identity.lines !== other.identity.lines) return false;
  // Where the other's files are there too, this is the like change to another part of the project.
  const { files } = await repository.snapshot(one.commit);
  return codeOf(other).some((path) => !files.has(path));
}

/** One holds a commit of the other, or a cherry-pick of it. */
export function sharesCommit(one: Identified, other: Identified): boolean {
  const names = ({ fixFiles }: Files): string[] => fixFiles.map((path) => posix.basename(path));
  return sharesAny(one.identity.commits, other.identity.commits) && sharesAny(names(one), names(other));
}

/**
 * Two tasks that mend the same test in the same file with much the same lines. Where the commits of one are gone,
 * only what the task says of itself is left to go by.
 */
export async function isAdapted(
  one: Task,
  other: Task,
  gone: ReadonlySet<string>,
  repository: Repository,
): Promise<boolean> {
  if (isSameChange(one, other) && sharesAny(one.fixFiles, other.fixFiles)) return true;
  const untested = one.failToPass.length + other.failToPass.length === 0;
  if (!untested && !sharesAny(one.failToPass, other.failToPass)) return false;
  if (!sharesAny(codeOf(one), codeOf(other))) return false;
  if (gone.has(one.id) || gone.has(other.id))
    return one.title === other.title && digest(codeOf(one)) === digest(codeOf(other));
  if (untested && one.title !== other.title) return false;
  const [ours, theirs] = await Promise.all([
    linesOfChange(one, repository),
    linesOfChange(other, repository),
  ]);
  const [ourTests, theirTests] = [edits(ours.tests), edits(theirs.tests)];
  // Another fix for the very same tests is a second try at the same work.
  if (ourTests.length > 0 && digest(ourTests) === digest(theirTests)) return true;
  return (
    overlap(edits(ours.fix), edits(theirs.fix)) >= LEAST_OVERLAP &&
    (untested || overlap(ourTests, theirTests) >= LEAST_OVERLAP)
  );
}

async function linesOfChange(
  change: Files,
  repository: Repository,
): Promise<{ fix: FileLines[]; tests: FileLines[] }> {
  const code = codeOf(change);
  const files = await linesOf(change, [...code, ...change.testFiles], repository);
  const among = (paths: string[]): FileLines[] => files.filter(({ path }) => paths.includes(path));
  return { fix: among(code), tests: among(change.testFiles) };
}

/** Release notes and lockfiles are what a rebase most often changes. */
function codeOf({ fixFiles }: Files): string[] {
  const product = fixFiles.filter((path) => !isAside(path));
  return product.some(isCode) ? product.filter(isCode) : product;
}

function edits(files: FileLines[]): string[] {
  return files
    .flatMap(({ before, after }) => [
      ...surplus(after, before).map((line) => `+${line}`),
      ...surplus(before, after).map((line) => `-${line}`),
    ])
    .sort();
}

/** The share of the smaller change that the larger holds, by characters, so that braces count for little. */
function overlap(one: string[], other: string[]): number {
  const size = (lines: string[]): number => lines.reduce((sum, { length }) => sum + length, 0);
  return (size(one) - size(surplus(one, other))) / (Math.min(size(one), size(other)) || 1);
}

function sharesAny(one: string[], other: string[]): boolean {
  const set = new Set(one);
  return other.some((item) => set.has(item));
}
