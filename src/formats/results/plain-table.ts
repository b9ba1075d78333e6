import { InputError } from "../../domain/errors.js";
import { isRecord } from "../../domain/is-record.js";
import type { Source } from "../files/source.js";
import { readTable } from "../table/read-table.js";
import type { Table } from "../table/table.js";
import { someOf } from "../wording.js";
import { type Columns, columnsOf, expectedNames, type TableLayout } from "./layouts/columns.js";
import { featuresLayout } from "./layouts/features.js";
import { labelsLayout } from "./layouts/labels.js";
import { longLayout } from "./layouts/long.js";
import { wideLayout } from "./layouts/wide.js";
import type { Reading, ReadOptions, ResultsReader } from "./reader.js";

const LAYOUTS: TableLayout[] = [longLayout, wideLayout, labelsLayout, featuresLayout];

// Recognising a table takes all the work of parsing it.
const parsed = new WeakMap<Source, Promise<Table>>();

function tableOf(source: Source, options: ReadOptions): Promise<Table> {
  const table =
    parsed.get(source) ?? readTable(source, { expected: expectedNames(options), sheet: options.sheet });
  parsed.set(source, table);
  return table;
}

function layoutOf(table: Table, options: ReadOptions): (() => Reading) | undefined {
  if (table.rows.length === 0) return undefined;
  const columns = columnsOf(table, options);
  for (const layout of LAYOUTS) {
    const read = layout(table, columns, options);
    if (read) return read;
  }
  return undefined;
}

/** Results in long or wide form, labels for systems, or features of tasks. */
export const plainTable: ResultsReader = {
  format: "table",

  async recognises(source, options) {
    if (source.isFolder) return false;
    const document = await source.json();
    if (Array.isArray(document) && !document.every(isRecord)) return false;
    return layoutOf(await tableOf(source, options), options) !== undefined;
  },

  async read(source, options) {
    const table = await tableOf(source, options);
    if (!options.columns?.resolved) refuseVotes(table);
    const read = layoutOf(table, options);
    if (read) return { ...read(), columns: table.names };
    for (const name of Object.values(options.columns ?? {})) if (name) table.require([name]);
    throw whyNotResults(table, columnsOf(table, options));
  },
};

function refuseVotes(table: Table): void {
  if (!table.find(["winner", "winner_model_a"]) || !table.find(["left", "model_a"])) return;
  throw new InputError(
    `${table.place} holds votes between two models, and no results by task.`,
    "Give it to `mergerate arena`.",
  );
}

function whyNotResults(table: Table, columns: Columns): InputError {
  if (table.rows.length === 0) {
    return new InputError(
      `${table.place} holds no rows of results.`,
      "Give a header and a row for each trial.",
    );
  }
  const missing = (["system", "task", "resolved"] as const).filter((role) => !columns[role]);
  return new InputError(
    `${table.place} is in no format of results that mergerate knows. Read as a table, it has no column for ${missing.join(" or ")}, only ${someOf(table.names)}.`,
    `Name the columns with ${missing.map((role) => `--${role}-column`).join(" and ")}. docs/formats.md lists the formats.`,
  );
}
