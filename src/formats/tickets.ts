import { InputError } from "../domain/errors.js";
import type { ChangeType } from "../domain/task.js";
import type { Column } from "./table/column.js";
import type { TableRow } from "./table/grid.js";
import { readTable } from "./table/read-table.js";
import type { Table } from "./table/table.js";

export interface Ticket {
  /** In capitals, such as SHOP-12. */
  key: string;
  title: string;
  description: string;
  type: ChangeType | undefined;
  /** Still to be done, and one piece of work, which an epic is not. */
  isOpen: boolean;
}

/** Jira's names, then Linear's, then those of a sheet that someone keeps. */
const NAMES = {
  key: ["Issue key", "Work item key", "Key", "Identifier", "ID", "Ticket"],
  title: ["Summary", "Title", "Name"],
  description: ["Description", "Body", "Details"],
  criteria: ["Custom field (Acceptance Criteria)", "Acceptance Criteria"],
  kind: ["Issue Type", "Work type", "Type", "Labels"],
  status: ["Status Category", "Status", "State"],
  endings: ["Resolution", "Resolved", "Completed", "Canceled", "Archived"],
};
const ENDED =
  /^(done|closed|resolved|completed?|released|shipped|merged|fixed|cancell?ed|duplicate|rejected|declined|won['’]?t (do|fix))$/i;

export const TICKET_KEY = /(?<![a-z\d])[a-z][a-z\d_]{0,63}-\d+(?!\d)/gi;

/** Reads an export of Jira or Linear, by key. Where a key repeats, its last row stands. */
export async function readTickets(file: string, directory: string): Promise<Map<string, Ticket>> {
  const table = await readTable(file, { directory, expected: Object.values(NAMES).flat() });
  const columns = columnsOf(table);
  if (table.rows.length === 0)
    throw new InputError(
      `${table.place} holds no ticket.`,
      "Export it again, with a search that finds some.",
    );
  const tickets = table.rows.map((row) => ticketOf(row, columns));
  return new Map(tickets.map((ticket) => [ticket.key, ticket]));
}

interface Columns {
  key: Column;
  title: Column;
  description: Column | undefined;
  criteria: Column | undefined;
  status: Column | undefined;
  kinds: Column[];
  endings: Column[];
}

function columnsOf(table: Table): Columns {
  return {
    key: table.require(NAMES.key),
    title: table.require(NAMES.title),
    description: table.find(NAMES.description),
    criteria: table.find(NAMES.criteria),
    status: table.find(NAMES.status),
    kinds: allNamed(table, NAMES.kind),
    endings: allNamed(table, NAMES.endings),
  };
}

function ticketOf(row: TableRow, columns: Columns): Ticket {
  const key = columns.key.required(row).toUpperCase();
  if (key.match(TICKET_KEY)?.[0] !== key) {
    throw columns.key.problem(
      row,
      "is not a ticket's key",
      'Keys look like SHOP-12. In Jira, export the "Issue key" field too.',
    );
  }
  const kind = columns.kinds.map((column) => column.text(row)).join(" ");
  const criteria = columns.criteria?.optional(row);
  const parts = [columns.description?.optional(row), criteria && `Acceptance criteria:\n${criteria}`];
  return {
    key,
    title: columns.title.required(row),
    description: parts.filter(Boolean).join("\n\n"),
    type: typeIn(kind),
    isOpen: !hasEnded(row, columns) && !/\bepic\b/i.test(kind),
  };
}

/** Jira repeats a column for each of its values. */
function allNamed(table: Table, names: string[]): Column[] {
  return table.columns.filter((column) =>
    names.some((name) => name.toLowerCase() === column.name.toLowerCase()),
  );
}

function hasEnded(row: TableRow, { status, endings }: Columns): boolean {
  return (
    ENDED.test(status?.text(row) ?? "") ||
    endings.some((column) => !/^(unresolved|false|no)?$/i.test(column.optional(row) ?? ""))
  );
}

function typeIn(kind: string): ChangeType | undefined {
  if (/\b(bug|defect)\b/i.test(kind)) return "bug";
  return /\b(feature|story|improvement|enhancement)\b/i.test(kind) ? "feature" : undefined;
}
