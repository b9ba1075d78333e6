import { InputError } from "../domain/errors.js";
import type { Column } from "./table/column.js";
import { readTable } from "./table/read-table.js";
import type { Table } from "./table/table.js";

const ID = ["instance_id", "id", "task_id", "task", "issue key", "key", "issue", "number"];
const TEXT = [
  "problem_statement",
  "text",
  "request",
  "prompt",
  "body",
  "description",
  "statement",
  "message",
  "content",
];
const TITLE = ["title", "summary", "subject"];

export interface RequestColumns {
  idColumn?: string | undefined;
  textColumn?: string | undefined;
}

/** Any table of requests. A title stands above its text, and rows without an id column are numbered from 1. */
export async function readRequests(
  file: string,
  directory: string,
  { idColumn, textColumn }: RequestColumns,
): Promise<{ id: string; text: string }[]> {
  const expected = [...ID, ...TEXT, ...TITLE, idColumn ?? [], textColumn ?? []].flat();
  const table = await readTable(file, { directory, expected });
  const id = idColumn === undefined ? table.find(ID) : table.require([idColumn], "--id-column");
  const { title, text } = textColumns(table, textColumn);
  if (table.rows.length === 0)
    throw new InputError(`${table.place} holds no request.`, "Give a table with a row for each.");
  id?.refuseRepeats("Give each request an id of its own.");
  return table.rows.map((row, at) => ({
    id: id?.required(row) ?? String(at + 1),
    text: withTitle(title?.text(row) ?? "", text?.text(row) ?? ""),
  }));
}

/** Titles alone will do. A column that the user names is the whole request. */
function textColumns(table: Table, named: string | undefined): { title?: Column; text: Column | undefined } {
  if (named !== undefined) return { text: table.require([named], "--text-column") };
  const title = table.find(TITLE);
  return title ? { title, text: table.find(TEXT) } : { text: table.require(TEXT, "--text-column") };
}

function withTitle(title: string, text: string): string {
  const opensWithTitle = text.split("\n", 1)[0]?.trim() === title;
  return title === "" || opensWithTitle ? text : `${title}\n\n${text}`.trim();
}
