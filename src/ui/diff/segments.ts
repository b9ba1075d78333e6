import type { DiffFile } from "./files.js";

export interface DiffRow {
  sign: "+" | "-" | " ";
  text: string;
  /** Line numbers in the old and the new file. */
  before?: number;
  after?: number;
  /** How the line ends, where that is not as the lines around it do. */
  ending?: string;
}

/** A hunk, or the unchanged lines between two, which stay folded until they are asked for. */
export interface Segment {
  folded: boolean;
  rows: DiffRow[];
}

/** Characters that take no room or reorder the text, so that a line would not read as it runs. */
const INVISIBLE = /(?![\t\u200c\u200d])[\p{Cc}\p{Cf}]/gu;

/** A file from top to bottom. */
export function segmentsOf({ hunks, base }: DiffFile): Segment[] {
  const segments: Segment[] = [];
  let before = 1;
  let after = 1;
  const numbered = (line: string): DiffRow => {
    const text = line.slice(1).replace(/\r$/, "").replace(INVISIBLE, codePoint);
    if (line.startsWith("+")) return { sign: "+", text, after: after++ };
    if (line.startsWith("-")) return { sign: "-", text, before: before++ };
    return { sign: " ", text, before: before++, after: after++ };
  };
  const foldUpTo = (line: number): void => {
    const rows = (base ?? []).slice(before - 1, line - 1).map((text) => numbered(` ${text}`));
    if (line > before || rows.length > 0) segments.push({ folded: true, rows });
    after += line - before;
    before = line;
  };
  const mixesEndings = new Set(hunks.flatMap(({ lines }) => lines.flatMap(endingOf))).size > 1;
  for (const { oldStart, lines } of hunks) {
    foldUpTo(oldStart);
    const rows = lines.flatMap((line, at): DiffRow[] => {
      if (line.startsWith("\\")) return [];
      const row = numbered(line);
      const [ending] = endingOf(line, at, lines);
      if (!ending) row.ending = "no newline at end";
      else if (mixesEndings && row.sign !== " ") row.ending = ending;
      return [row];
    });
    segments.push({ folded: false, rows });
  }
  if (base) foldUpTo(base.length + 1);
  return segments;
}

function endingOf(line: string, at: number, lines: string[]): string[] {
  if (line.startsWith("\\") || lines[at + 1]?.startsWith("\\")) return [];
  return [line.endsWith("\r") ? "CRLF" : "LF"];
}

function codePoint(character: string): string {
  return `‹U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`;
}
