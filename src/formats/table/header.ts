import { columnKey, isFilled, type TableRow } from "./grid.js";

export const ROWS_SEARCHED = 50;

export interface HeaderGuess {
  /** Its position among the rows. */
  at: number;
  /** How many of the expected names it holds. */
  known: number;
  /** How many rows from there on are exactly as wide, if that is more than one cell. */
  alike: number;
}

/**
 * The header is the row with the most expected names, among those that are about as full as the data.
 * Titles and notes above it fill only a cell or two.
 */
export function findHeader(rows: TableRow[], expected: ReadonlySet<string>): HeaderGuess {
  const top = rows.slice(0, ROWS_SEARCHED);
  const filled = top.map(({ cells }) => cells.filter(isFilled).length);
  const usual = filled.toSorted((a, b) => a - b)[Math.floor(filled.length * 0.75)] ?? 0;
  let best = { at: 0, known: -1 };
  for (const [at, { cells }] of top.entries()) {
    const known = new Set(cells.map(columnKey).filter((key) => expected.has(key))).size;
    // A matrix may leave its corner empty.
    const width = (filled[at] ?? 0) + (isFilled(cells[0] ?? "") ? 0 : 1);
    if ((width >= usual || known > 1) && known > best.known) best = { at, known };
  }
  const width = top[best.at]?.cells.length ?? 0;
  const alike = width > 1 ? top.slice(best.at).filter(({ cells }) => cells.length === width).length : 0;
  return { at: best.at, known: Math.max(0, best.known), alike };
}
