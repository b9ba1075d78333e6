import { InputError } from "../../../domain/errors.js";
import { LIMITS, refuseCount } from "../../files/limits.js";
import { type Notice, warning } from "../../notice.js";
import type { Column } from "../../table/column.js";
import type { TableRow } from "../../table/grid.js";
import type { Table } from "../../table/table.js";
import { quoted, someOf } from "../../wording.js";
import type { Entry, Reading, ReadTrial } from "../reader.js";
import { parseVerdict } from "../verdict.js";
import { verdictIn } from "./cells.js";
import type { Columns, TableLayout } from "./columns.js";
import { featuresOf } from "./features.js";
import { labelsOf } from "./labels.js";
import { checkTotal, isMatrixTotal, totalsAmong } from "./totals.js";

/** The row numbers that a data frame is saved with. */
const INDEX = /^(column 1|unnamed: 0|index|#)$/i;

/** Enough to tell a column of verdicts by. */
const CELLS_TO_TELL = 200;

/** A row for each task and a column for each system, or the other way round. */
export const wideLayout: TableLayout = (table, columns) => {
  const { task, system, model } = columns;
  if (task && (system || model)) return undefined;
  const key = task ?? system ?? model;
  // Where the columns are systems, one of them may be called "control".
  const labels = new Set(Object.values(task ? { ...columns, control: undefined } : columns));
  const others = table.columns.filter(
    (column) => !labels.has(column) && !isMatrixTotal(column.name) && !INDEX.test(column.name),
  );
  const nameOf = (row: TableRow): string => (key ?? table.columns[0])?.text(row) ?? "";
  const totals = new Set(totalsAmong(table.rows, nameOf, isMatrixTotal));
  const rows = table.rows.filter((row) => !totals.has(row));
  const verdicts = others.filter((column) => holdsVerdicts(column, rows));
  if (verdicts.length === 0 || verdicts.length * 2 < others.length) return undefined;
  if (!key) {
    const isMatrix = verdicts.length > 1 && verdicts.length === table.columns.length - 1;
    return isMatrix ? () => refuseUnnamed(table) : undefined;
  }
  // One column of yes and no among labels or features is more likely one of them than a result.
  const described = !task || columns.repository || columns.request || columns.patch;
  if (described && verdicts.length < 2) return undefined;
  return () => {
    refuseCount(table.place, rows.length * verdicts.length, "trials", LIMITS.trials);
    const reading = readMatrix({ table, columns, key, rows, totals, verdicts });
    const read = new Set(verdicts);
    const skipped = others.filter((column) => !read.has(column)).map(({ name }) => name);
    if (skipped.length > 0) {
      const message = `${table.place}: left out the columns that hold no verdicts: ${someOf(skipped)}.`;
      reading.notices?.push(warning(message));
    }
    return reading;
  };
};

/** Half is enough, so that a mistyped verdict is reported and does not drop its column. */
function holdsVerdicts(column: Column, rows: TableRow[]): boolean {
  const filled: string[] = [];
  for (const row of rows) {
    const text = column.optional(row);
    if (text !== undefined) filled.push(text);
    if (filled.length === CELLS_TO_TELL) break;
  }
  return filled.length > 0 && filled.filter(parseVerdict).length * 2 >= filled.length;
}

function refuseUnnamed(table: Table): never {
  const corner = quoted(table.columns[0]?.name);
  throw new InputError(
    `${table.place} is a matrix, but the heading ${corner} does not say whether its rows are tasks or systems.`,
    `Pass --task-column ${corner} or --system-column ${corner}.`,
  );
}

interface Matrix {
  table: Table;
  columns: Columns;
  /** Names each row. */
  key: Column;
  rows: TableRow[];
  totals: Set<TableRow>;
  verdicts: Column[];
}

function readMatrix(matrix: Matrix): Reading {
  const { table, columns, key, rows, verdicts } = matrix;
  const rowsAreTasks = key === columns.task;
  const cells = rows.map((row) =>
    verdicts.map(
      (column): ReadTrial => ({
        task: rowsAreTasks ? key.required(row) : column.name,
        place: `${table.placeOf(row)}, column ${column.position + 1}`,
        attempt: columns.attempt?.optional(row),
        suite: columns.suite?.optional(row),
        ...verdictIn(column, row),
      }),
    ),
  );
  const byColumn = verdicts.map((_, at) => cells.flatMap((trials) => trials[at] ?? []));
  const notices = checkTotals(matrix, cells, byColumn);
  const file = table.place;
  if (rowsAreTasks) {
    const entries = verdicts.map(
      ({ name }, at): Entry => ({ system: { name }, file, trials: byColumn[at] ?? [] }),
    );
    return { entries, notices, features: rows.map((row) => featuresOf(key.required(row), row, columns)) };
  }
  const entries = rows.map((row, at): Entry => {
    const harness = key === columns.model ? columns.harness?.optional(row) : undefined;
    const name = harness ? `${harness} + ${key.required(row)}` : key.required(row);
    return { system: labelsOf(name, row, columns), file, trials: cells[at] ?? [] };
  });
  return { entries, notices };
}

function checkTotals(
  { table, rows, totals, verdicts }: Matrix,
  byRow: ReadTrial[][],
  byColumn: ReadTrial[][],
): Notice[] {
  const check = (column: Column, row: TableRow, trials: ReadTrial[] = []): Notice[] =>
    checkTotal(column.text(row), trials, `${table.placeOf(row)}, column ${quoted(column.name)}`);
  return [
    ...table.columns
      .filter(({ name }) => isMatrixTotal(name))
      .flatMap((column) => rows.flatMap((row, at) => check(column, row, byRow[at]))),
    ...[...totals].flatMap((row) => verdicts.flatMap((column, at) => check(column, row, byColumn[at]))),
  ];
}
