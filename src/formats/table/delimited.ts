import Papa from "papaparse";
import { InputError } from "../../domain/errors.js";
import { refuseHugeTable } from "../files/extent.js";
import { isFilled, type RawTable, type TableRow } from "./grid.js";
import { findHeader, type HeaderGuess, ROWS_SEARCHED } from "./header.js";

const SEPARATORS = [",", "\t", ";", "|"];
const CHARACTERS_SEARCHED = 1_000_000;

export function delimitedGrid(saved: string, file: string, expected: ReadonlySet<string>): RawTable {
  // A return before a line feed stays. At a row's end it is trimmed as space, and in a patch it matters.
  const text = saved.replace(/\r(?!\r?\n)/g, "\n");
  const delimiter = separatorOf(text, expected);
  refuseHugeTable(text, file, delimiter);
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
  const [error] = errors;
  if (error) {
    throw new InputError(
      `${file}, row ${(error.row ?? 0) + 1}: a quotation mark is not closed where its cell ends.`,
      'Close it, and write a quotation mark inside a cell twice ("").',
    );
  }
  return { place: file, unit: "row", rows: filledRows(data), typed: false };
}

/** The one that yields the best header: counting them fails on titles and decimal commas. */
function separatorOf(text: string, expected: ReadonlySet<string>): string {
  const sample = text.slice(0, CHARACTERS_SEARCHED);
  const guesses = SEPARATORS.map((delimiter) => {
    const settings = { delimiter, newline: "\n", preview: 2 * ROWS_SEARCHED, fastMode: false } as const;
    return { delimiter, ...findHeader(filledRows(Papa.parse<string[]>(sample, settings).data), expected) };
  });
  return guesses.sort(betterFirst)[0]?.delimiter ?? ",";
}

/** A separator must split the rows at all. Then known names count, and then how many rows agree in width. */
function betterFirst(a: HeaderGuess, b: HeaderGuess): number {
  return Math.sign(b.alike) - Math.sign(a.alike) || b.known - a.known || b.alike - a.alike;
}

function filledRows(data: string[][]): TableRow[] {
  return data.map((cells, at) => ({ number: at + 1, cells })).filter(({ cells }) => cells.some(isFilled));
}
