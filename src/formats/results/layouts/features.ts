import type { ResultTask } from "../../../domain/results.js";
import type { TableRow } from "../../table/grid.js";
import { known } from "../reader.js";
import type { Columns, TableLayout } from "./columns.js";

const CHANGED_LINE = /^(?!\+\+\+ |--- )[-+]/gm;

/** A row for each task, such as a SWE-bench instance. A bare list of ids says which tasks there are. */
export const featuresLayout: TableLayout = (table, columns) => {
  const { task, system, model, repository, request, size, patch, type } = columns;
  const described = repository || request || size || patch || type || columns.package;
  if (!task || system || model || !(described || table.columns.length === 1)) return undefined;
  return () => ({ features: table.rows.map((row) => featuresOf(task.required(row), row, columns)) });
};

export function featuresOf(id: string, row: TableRow, columns: Columns): ResultTask {
  const patch = columns.patch?.optional(row);
  const type = columns.type?.text(row).toLowerCase();
  // A size such as "small" is no count of lines.
  const size = /\d/.test(columns.size?.text(row) ?? "") ? columns.size?.number(row) : undefined;
  return {
    id,
    ...known({
      repository: columns.repository?.optional(row),
      request: columns.request?.optional(row),
      size: size ?? patch?.match(CHANGED_LINE)?.length,
      type: (["bug", "feature"] as const).find((one) => one === type),
      package: columns.package?.optional(row),
      date: columns.date?.date(row),
    }),
  };
}
