import { isRecord } from "../../domain/is-record.js";
import { hasKeys } from "../files/json.js";
import type { Source } from "../files/source.js";
import type { Column } from "../table/column.js";
import { columnKey, type Row } from "../table/grid.js";
import { readTable } from "../table/read-table.js";
import { recordGrid } from "../table/records.js";
import { Table } from "../table/table.js";

export const ID = "instance_id";

/** The file's table if it has this column. It may also be an object with a row under each instance's id. */
export async function tableWith(column: string, source: Source): Promise<Table | undefined> {
  const content = await source.content();
  if (content.kind === "folder") return undefined;
  if (
    content.kind === "text" &&
    !columnKey(content.text.slice(0, 4096).replace(/[([]/g, "")).includes(columnKey(column))
  )
    return undefined;
  const document = await source.json();
  const entries = isRecord(document) ? Object.entries(document) : [];
  const isKeyed = entries.length > 0 && entries.every(([, row]) => hasKeys(row, column));
  const table = isKeyed
    ? new Table(
        recordGrid(
          entries.map(([id, row]) => ({ [ID]: id, ...(row as object) })),
          source.name,
        ),
        0,
      )
    : await readTable(source, { expected: [ID, column] });
  return table.find([column]) && table;
}

/** Untrimmed, since a patch may end in a blank line of context. Git needs the last line to be ended. */
export function patchIn(column: Column, row: Row): string {
  const text = row.cells[column.position] ?? "";
  if (text.trim() === "") return "";
  return text.endsWith("\n") ? text : `${text}\n`;
}
