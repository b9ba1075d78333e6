import type { ResultSystem } from "../../../domain/results.js";
import type { TableRow } from "../../table/grid.js";
import { known } from "../reader.js";
import { markIn } from "./cells.js";
import type { Columns, TableLayout } from "./columns.js";

/** A row for each system, with its model, harness or date. */
export const labelsLayout: TableLayout = (table, columns) => {
  const { system, task, model, harness, date, bestOfSeveral } = columns;
  if (!system || task || !(model || harness || date || bestOfSeveral)) return undefined;
  // Names that repeat beside a verdict are results whose task column has gone unrecognised.
  if (columns.resolved && new Set(table.rows.map((row) => system.text(row))).size < table.rows.length)
    return undefined;
  return () => ({ labels: table.rows.map((row) => labelsOf(system.required(row), row, columns)) });
};

export function labelsOf(name: string, row: TableRow, columns: Columns): ResultSystem {
  return {
    name,
    ...known({
      model: columns.model?.optional(row),
      harness: columns.harness?.optional(row),
      date: columns.date?.date(row),
      bestOfSeveral: markIn(columns.bestOfSeveral, row),
      control: markIn(columns.control, row),
    }),
  };
}
