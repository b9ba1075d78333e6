import { diffArrays } from "diff";
import type { DiffRow } from "./segments.js";

/** The offsets in a line at which a change begins and ends. */
export type ChangedSpan = [number, number];

/** A long word is cut up, so that one changed letter in a hash or a key can be found. */
const WORD = /[\p{L}\p{N}_]{1,12}|./gsu;
const MOST_EDITS = 300;
/** Where more of a line is new, marks would only repeat its colour. */
const MOST_MARKED = 0.7;

/** What changed within the lines, for each run of removed lines and the added lines that follow it. */
export function changedSpans(rows: DiffRow[]): Map<DiffRow, ChangedSpan[]> {
  const spans = new Map<DiffRow, ChangedSpan[]>();
  const signs = rows.map(({ sign }) => sign).join("");
  for (const { index, 0: run } of signs.matchAll(/-+\+*/g)) {
    if (!run.endsWith("+")) continue;
    const middle = index + run.indexOf("+");
    const [before, after] = [rows.slice(index, middle), rows.slice(middle, index + run.length)];
    const changes = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MOST_EDITS }) ?? [];
    for (const [side, own] of [
      [before, changes.filter(({ added }) => !added)],
      [after, changes.filter(({ removed }) => !removed)],
    ] as const) {
      const words = own.flatMap(({ value, added, removed }) =>
        value.map((text) => ({ text, isNew: added || removed })),
      );
      for (const [at, line] of spansByLine(words).entries()) {
        const row = side[at];
        const length = line.reduce((total, [start, end]) => total + end - start, 0);
        if (row && length <= MOST_MARKED * row.text.length) spans.set(row, line);
      }
    }
  }
  return spans;
}

function wordsOf(rows: DiffRow[]): string[] {
  return rows.flatMap(({ text }) => [...(text.match(WORD) ?? []), "\n"]);
}

function spansByLine(words: { text: string; isNew: boolean }[]): ChangedSpan[][] {
  const lines: ChangedSpan[][] = [[]];
  let offset = 0;
  for (const { text, isNew } of words) {
    const last = lines.at(-1)?.at(-1);
    if (text === "\n") lines.push([]);
    else if (isNew && last?.[1] === offset) last[1] += text.length;
    else if (isNew) lines.at(-1)?.push([offset, offset + text.length]);
    offset = text === "\n" ? 0 : offset + text.length;
  }
  return lines;
}
