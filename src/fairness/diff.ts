import { parsePatch, type StructuredPatchHunk } from "diff";

export interface DiffLine {
  text: string;
  /** Of an added line, in the file after the change. */
  number: number;
  kind: "added" | "removed" | "context";
}

export interface FileDiff {
  path: string;
  isNew: boolean;
  isDeleted: boolean;
  lines: DiffLine[];
}

const KINDS: Record<string, DiffLine["kind"]> = { "+": "added", "-": "removed", " ": "context" };
/** A longer line is generated, and tells nothing of what a person decided. */
const LONGEST_LINE = 2000;
const ABSENT = "/dev/null";

/** Throws on what is no patch. */
export function filesOf(diff: string): FileDiff[] {
  return parsePatch(diff).flatMap(({ oldFileName, newFileName, hunks }) => {
    const [isNew, isDeleted] = [oldFileName === ABSENT, newFileName === ABSENT];
    const path = (isDeleted ? oldFileName : newFileName)?.replace(/^[ab]\//, "");
    return path === undefined ? [] : { path, isNew, isDeleted, lines: hunks.flatMap(numbered) };
  });
}

function numbered({ lines, newStart }: StructuredPatchHunk): DiffLine[] {
  let next = newStart;
  return lines.flatMap((line) => {
    const kind = KINDS[line.charAt(0) || " "];
    return kind ? { kind, text: line.slice(1, LONGEST_LINE), number: kind === "removed" ? 0 : next++ } : [];
  });
}

export function linesOf(files: FileDiff[], ...kinds: DiffLine["kind"][]): string[] {
  return files.flatMap(({ lines }) => lines).flatMap(({ kind, text }) => (kinds.includes(kind) ? text : []));
}
