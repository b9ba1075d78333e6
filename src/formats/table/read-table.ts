import { InputError } from "../../domain/errors.js";
import { unknownName } from "../../domain/unknown-name.js";
import { Source } from "../files/source.js";
import { quoted } from "../wording.js";
import { columnKey, type RawTable } from "./grid.js";
import { findHeader } from "./header.js";
import { jsonGrid } from "./records.js";
import { Table } from "./table.js";

export interface TableOptions {
  /** Column names that the caller hopes for. They tell the header from a title, and the sheet from its notes. */
  expected: readonly string[];
  /** Where a relative path starts. */
  directory?: string | undefined;
  /** The sheet of a workbook, where several could be meant. */
  sheet?: string | undefined;
}

/** Reads CSV with any common separator and encoding, XLSX, JSON, JSON lines or Parquet, told by its content. */
export async function readTable(file: string | Source, options: TableOptions): Promise<Table> {
  const source = typeof file === "string" ? Source.open(file, options.directory) : file;
  const expected = new Set(options.expected.map(columnKey));
  const grid = await gridOf(source, expected, options.sheet);
  return new Table(grid, grid.header ? 0 : findHeader(grid.rows, expected).at);
}

async function gridOf(source: Source, expected: Set<string>, sheet: string | undefined): Promise<RawTable> {
  const content = await source.content();
  switch (content.kind) {
    case "folder":
      throw new InputError(`${quoted(source.name)} is a folder.`, "Give the file that holds the table.");
    case "json":
      return jsonGrid(content, source.name);
    case "text":
      return (await import("./delimited.js")).delimitedGrid(content.text, source.name, expected);
    case "parquet":
      return (await import("./parquet.js")).parquetGrid(content.bytes, source.name);
    case "zip": {
      const sheets = await (await import("./workbook.js")).workbookGrids(content.bytes, source.name);
      if (sheet === undefined) return likeliestSheet(sheets, expected, source.name);
      const named = sheets.get(sheet);
      if (!named) throw unknownName(`sheet of ${source.name}`, sheet, [...sheets.keys()]);
      return named;
    }
  }
}

function likeliestSheet(sheets: Map<string, RawTable>, expected: Set<string>, file: string): RawTable {
  const [best, second] = [...sheets]
    .map(([name, grid]) => ({ name, grid, known: findHeader(grid.rows, expected).known }))
    .sort((a, b) => b.known - a.known);
  if (!best) throw new InputError(`${file} is empty.`, "Give a workbook that holds a table.");
  if (second?.known !== best.known) return best.grid;
  throw new InputError(
    `${file}: the sheets ${quoted(best.name)} and ${quoted(second.name)} could both be meant.`,
    "Choose one with --sheet, or save it as a file of its own.",
  );
}
