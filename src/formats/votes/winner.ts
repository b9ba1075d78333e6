import { InputError } from "../../domain/errors.js";
import type { Vote } from "../../domain/votes.js";
import { spellingKey, tidyName } from "../names.js";
import { parseVerdict } from "../results/verdict.js";
import type { Column } from "../table/column.js";
import { columnKey, type TableRow } from "../table/grid.js";
import type { Table } from "../table/table.js";
import { quoted } from "../wording.js";

type Winner = Vote["winner"];

/** Undefined where nobody voted. `a` and `b` are the row's two models. */
type WinnerOf = (row: TableRow, a: string, b: string) => Winner | undefined;

const WINNERS: Winner[] = ["a", "b", "tie"];
const WORDS: Record<Winner, string[]> = {
  a: ["left", "model_a", "model_1", "a", "leftvote"],
  b: ["right", "model_b", "model_2", "b", "rightvote"],
  tie: [
    "tie",
    "draw",
    "equal",
    "both",
    "both_good",
    "both_fine",
    "both_bad",
    "neither",
    "tievote",
    "bothbad_vote",
  ],
};
const WINNER_BY_WORD = new Map(
  WINNERS.flatMap((winner) => WORDS[winner].map((word) => [columnKey(word), winner] as const)),
);

/** The winner is named in one column, or marked in a column of ones and zeros for each outcome. */
export function winnerReader(table: Table, names: string[], sides: Record<"a" | "b", Column>): WinnerOf {
  const marks = {
    a: table.find(["winner_model_a"]),
    b: table.find(["winner_model_b"]),
    tie: table.find(["winner_tie"]),
  };
  if (marks.a && marks.b && !table.find(names)) return (row) => markedWinner(table, row, marks);
  const column = table.require(names, "--winner-column");
  // A vote may name the winner's column, and that outranks the usual words.
  const words = new Map([...WINNER_BY_WORD, [sides.a.key, "a"], [sides.b.key, "b"]] as const);
  return (row, a, b) => namedWinner(column, row, a, b, words);
}

function namedWinner(
  column: Column,
  row: TableRow,
  a: string,
  b: string,
  words: Map<string, Winner>,
): Winner | undefined {
  const text = tidyName(column.text(row));
  if (text === a) return "a";
  if (text === b) return "b";
  if (column.optional(row) === undefined) return undefined;
  if (spellingKey(text) === spellingKey(a)) return "a";
  if (spellingKey(text) === spellingKey(b)) return "b";
  const winner = words.get(columnKey(text));
  if (winner) return winner;
  throw column.problem(
    row,
    "names no winner",
    `Write left, right or tie, or one of the two names: ${quoted(a)}, ${quoted(b)}.`,
  );
}

function markedWinner(
  table: Table,
  row: TableRow,
  marks: Record<Winner, Column | undefined>,
): Winner | undefined {
  const [winner, second] = WINNERS.filter((one) => markIn(marks[one], row));
  if (second)
    throw new InputError(`${table.placeOf(row)}: two outcomes are marked.`, "Mark only one with 1.");
  if (winner) return winner;
  const bothLost = markIn(marks.a, row) === false && markIn(marks.b, row) === false;
  return bothLost && !marks.tie ? "tie" : undefined;
}

/** Null for an empty cell. */
function markIn(column: Column | undefined, row: TableRow): boolean | null {
  if (!column) return null;
  const verdict = parseVerdict(column.text(row));
  if (verdict) return verdict.resolved;
  throw column.problem(row, "is neither 1 nor 0", "Mark the winner with 1.");
}
