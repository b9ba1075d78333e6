import { parsePatch, type StructuredPatch } from "diff";

export interface Hunk {
  /** The line of the old file at which it begins, counted from 1. */
  oldStart: number;
  /** Each starts with "+", "-" or a space. `shownFiles` also keeps carriage returns, and git's "\ No newline" lines. */
  lines: string[];
}

/** One file of a patch, with nothing left of the patch's own form, such as blob hashes or headers. */
export interface DiffFile {
  path: string;
  status: "added" | "deleted" | "changed" | "renamed";
  /** The path that a renamed file had. */
  from?: string;
  hunks: Hunk[];
  /** What the lines do not show, such as a change of mode. */
  remark?: string | undefined;
  /** The lines that it adds and removes, where there were too many for `hunks`. */
  omitted?: DiffSize;
  isTest?: boolean;
  /** It is no patch at all, so it has no size. */
  isText?: boolean;
  /** The old file's lines, from which context expands. */
  base?: string[] | undefined;
}

export const NO_LINES = "A binary or empty file.";

export type DiffSize = Record<"added" | "removed", number>;

export function sizeOf({ hunks, omitted }: DiffFile): DiffSize {
  const count = (sign: string): number =>
    hunks.flatMap(({ lines }) => lines.filter((line) => line.startsWith(sign))).length;
  return omitted ?? { added: count("+"), removed: count("-") };
}

/** A patch's files in order of path. Past `mostLines` in all, a file is named and its lines are left out. */
export function diffFiles(patch: string, mostLines: number): DiffFile[] {
  const plain = (lines: string[]): string[] =>
    lines.filter((line) => !line.startsWith("\\")).map((line) => line.replace(/\r$/, "") || " ");
  const files = parsedFiles(patch).map((file) => ({
    ...file,
    hunks: file.hunks.map((hunk) => ({ ...hunk, lines: plain(hunk.lines) })),
  }));
  return withinLimit(files, mostLines);
}

export function withinLimit(files: DiffFile[], mostLines: number): DiffFile[] {
  let room = mostLines;
  return files
    .toSorted((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path)))
    .map((file) => {
      const size = file.hunks.reduce((total, { lines }) => total + lines.length, 0);
      if (size > room)
        return {
          ...file,
          hunks: [],
          omitted: sizeOf(file),
          remark: `${size.toLocaleString("en-US")} lines, too many to show.`,
        };
      room -= size;
      return file;
    });
}

export function parsedFiles(patch: string): DiffFile[] {
  try {
    const files = parsePatch(patch).filter((file) => file.oldFileName ?? file.newFileName);
    if (files.length > 0 || patch.trim() === "") return files.map(diffFile);
  } catch {
    // An imported prediction can be any text that an agent printed.
  }
  const hunks = [{ oldStart: 1, lines: patch.split("\n").map((line) => ` ${line}`) }];
  return [{ path: "(not a valid patch)", status: "changed", hunks, isText: true }];
}

function diffFile(file: StructuredPatch): DiffFile {
  const before = pathOf(file.oldFileName);
  const after = pathOf(file.newFileName);
  let status: DiffFile["status"] = "changed";
  if (file.isCreate || before === undefined) status = "added";
  if (file.isDelete || after === undefined) status = "deleted";
  const hunks = file.hunks.map(({ oldStart, lines }) => ({
    oldStart,
    lines: lines.map((line) => line || " "),
  }));
  return { path: after ?? before ?? "", status, hunks, remark: remarkOn(file, before, after) };
}

function pathOf(name: string | undefined): string | undefined {
  return name === "/dev/null" ? undefined : name?.replace(/^[ab]\//, "");
}

const MODES: Record<string, string> = {
  100755: "Executable.",
  120000: "A symbolic link.",
  160000: "A submodule.",
};

function remarkOn(file: StructuredPatch, before?: string, after?: string): string | undefined {
  if (before && after && before !== after) return `From ${before}.`;
  if (file.oldMode && file.newMode) return `Mode changed from ${file.oldMode} to ${file.newMode}.`;
  return MODES[file.newMode ?? file.oldMode ?? ""] ?? (file.hunks.length === 0 ? NO_LINES : undefined);
}
