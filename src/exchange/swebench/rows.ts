import { isRecord } from "../../domain/is-record.js";
import { hasKeys } from "../../formats/files/json.js";
import type { Source } from "../../formats/files/source.js";
import type { Column } from "../../formats/table/column.js";
import { columnKey, type TableRow } from "../../formats/table/grid.js";
import { readTable } from "../../formats/table/read-table.js";
import { recordGrid } from "../../formats/table/records.js";
import { Table } from "../../formats/table/table.js";

export const ID = "instance_id";

/** The file's table, if it has this column. */
export async function tableWith(column: string, source: Source): Promise<Table | undefined> {
  const content = await source.content();
  if (content.kind === "folder") return undefined;
  // Other text, such as a patch, need not even parse as a table.
  if (content.kind === "text" && !mentions(content.text, column)) return undefined;
  const table = (await keyedTable(column, source)) ?? (await readTable(source, { expected: [ID, column] }));
  return table.find([column]) && table;
}

function mentions(text: string, column: string): boolean {
  const letters = text.slice(0, 4096).replace(/[^a-z]/gi, "");
  return columnKey(letters).includes(columnKey(column));
}

/** An object with a row under each instance's id. */
async function keyedTable(column: string, source: Source): Promise<Table | undefined> {
  const document = await source.json();
  const rows: object[] = [];
  for (const [id, row] of isRecord(document) ? Object.entries(document) : []) {
    if (!hasKeys(row, column)) return undefined;
    rows.push({ [ID]: id, ...row });
  }
  return rows.length > 0 ? new Table(recordGrid(rows, source.name), 0) : undefined;
}

/** Untrimmed, since a patch may end in a blank line of context. Git needs the last line to be ended. */
export function patchIn(column: Column, row: TableRow): string {
  const text = row.cells[column.position] ?? "";
  if (text.trim() === "") return "";
  return text.endsWith("\n") ? text : `${text}\n`;
}
