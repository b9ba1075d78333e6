import type { Column } from "../../table/column.js";
import type { TableRow } from "../../table/grid.js";
import { parseVerdict, type ReadOutcome, VERDICT_HELP } from "../verdict.js";

export function verdictIn(column: Column, row: TableRow): ReadOutcome {
  const verdict = parseVerdict(column.text(row));
  if (verdict) return verdict;
  throw column.problem(row, "is not a verdict", VERDICT_HELP);
}

export function amountIn(column: Column | undefined, row: TableRow): number | undefined {
  const amount = column?.number(row);
  if (column && amount !== undefined && amount < 0) {
    throw column.problem(row, "is negative", "Leave the cell empty where the figure is unknown.");
  }
  return amount;
}

/** True where the cell says yes, and otherwise absent. */
export function markIn(column: Column | undefined, row: TableRow): true | undefined {
  return (column && parseVerdict(column.text(row))?.resolved) || undefined;
}

const UNITS = [
  { name: /(\b|_)(ms|millis\w*)\b/i, seconds: 0.001 },
  { name: /(\b|_)(m|mins?|minutes)\b/i, seconds: 60 },
  { name: /(\b|_)(h|hours)\b/i, seconds: 3600 },
];

/** A number in the unit that the header names, or a time such as 1:02:03. */
export function secondsIn(column: Column | undefined, row: TableRow): number | undefined {
  if (!column) return undefined;
  const [, hours, minutes, seconds] = /^(\d+):(\d\d):(\d\d(?:\.\d+)?)$/.exec(column.text(row)) ?? [];
  if (seconds) return Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
  const amount = amountIn(column, row);
  const unit = UNITS.find(({ name }) => name.test(column.name));
  return amount && amount * (unit?.seconds ?? 1);
}
