import Papa from "papaparse";

type Row = Record<string, string | number | boolean | null | undefined>;

/** The library's own pattern misses a formula of several lines. */
const FORMULA = /^[=+\-@\t\r]/;

/** The byte-order mark tells a spreadsheet that this is UTF-8. */
export function forSpreadsheets(rows: (Row | string[])[]): string {
  return `\ufeff${Papa.unparse(rows, { escapeFormulae: FORMULA })}\r\n`;
}

export function forScripts(titles: string[], rows: unknown[][]): string {
  return `${Papa.unparse([titles, ...rows], { escapeFormulae: FORMULA, newline: "\n" })}\n`;
}
