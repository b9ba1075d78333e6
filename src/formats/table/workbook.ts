import readWorkbook from "read-excel-file/node";
import { InputError } from "../../domain/errors.js";
import { Archive } from "../files/archive.js";
import { LIMITS, refuseCount } from "../files/limits.js";
import { unreadable } from "../files/source.js";
import { cellText, isFilled, type RawTable } from "./grid.js";

/** The address in `<c r="B7">` or `<row r="7">`. */
const CELL_OR_ROW = /<(?:\w+:)?(?:c|row) [^<>]*?\br="([A-Z]*)(\d+)"/g;

/** The sheets that hold anything, by name. */
export async function workbookGrids(bytes: Buffer, file: string): Promise<Map<string, RawTable>> {
  await checkSize(await Archive.open(bytes, file), file);
  // Numbers stay as they are written, so that a long id keeps its digits.
  const sheets = await readWorkbook(bytes, { parseNumber: (text) => text, trim: false }).catch((error) => {
    throw unreadable(file, error);
  });
  const grids = new Map<string, RawTable>();
  for (const { sheet, data } of sheets) {
    const rows = data
      .map((cells, at) => ({ number: at + 1, cells: cells.map(cellText) }))
      .filter(({ cells }) => cells.some(isFilled));
    const place = sheets.length > 1 ? `${file}, sheet ${JSON.stringify(sheet)}` : file;
    if (rows.length > 0) grids.set(sheet, { place, unit: "row", rows, typed: true });
  }
  return grids;
}

/** The workbook library has no limits of its own, and fills the whole rectangle up to a sheet's last cell. */
async function checkSize(archive: Archive, file: string): Promise<void> {
  if (!archive.names.includes("xl/workbook.xml")) {
    throw new InputError(
      `${file} is a ZIP archive, but no XLSX workbook.`,
      "Unpack it and give the files in it. Save an OpenDocument or Numbers sheet as XLSX or CSV.",
    );
  }
  for (const name of archive.names.filter((member) => /\.(xml|rels)$/.test(member))) {
    const xml = (await archive.read(name)).toString("latin1");
    refuseCount(`${file}, member ${name},`, cellsSpanned(xml), "cells", LIMITS.cells);
  }
}

function cellsSpanned(xml: string): number {
  let width = 1;
  let height = 0;
  for (const [, letters = "", row] of xml.matchAll(CELL_OR_ROW)) {
    width = Math.max(width, columnNumber(letters));
    height = Math.max(height, Number(row));
  }
  return width * height;
}

/** A is 1, and AA is 27. */
function columnNumber(letters: string): number {
  return [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
}
