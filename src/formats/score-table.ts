import { InputError } from "../domain/errors.js";
import type { ResultSystem } from "../domain/results.js";
import { columnsOf, expectedNames } from "./results/layouts/columns.js";
import { isTotal, totalsAmong } from "./results/layouts/totals.js";
import { wideLayout } from "./results/layouts/wide.js";
import type { Column } from "./table/column.js";
import type { TableRow } from "./table/grid.js";
import { decimalMarkOf, parseNumber } from "./table/numbers.js";
import { readTable } from "./table/read-table.js";

const COUNTS = ["resolved", "solved"];
const SCORES = ["score", "pass_rate", "resolve_rate", "accuracy", "pass@1", "rate", ...COUNTS];
const NO_RATE = ["is not a pass rate", "Write it like 0.72 or 72%."] as const;

/** A row for each system with its score, as fractions. Undefined for a file that is anything else, such as results. */
export async function readScoreTable(
  file: string,
  directory: string,
): Promise<(Pick<ResultSystem, "name" | "model" | "harness"> & { score: number })[] | undefined> {
  const expected = [...expectedNames({}), ...SCORES, "name"];
  const table = await readTable(file, { directory, expected }).catch((error: unknown) => {
    // The reader of results says what is wrong with it.
    if (error instanceof InputError) return undefined;
    throw error;
  });
  if (!table) return undefined;
  const columns = columnsOf(table, {});
  const { system, model, harness, task } = columns;
  const names = system ?? table.find(["name"]) ?? model;
  const scores = table.find(SCORES);
  if (task || !names || !scores) return undefined;
  const sums = new Set(
    totalsAmong(table.rows, (row) => names.text(row) || (row.cells[0] ?? "").trim(), isTotal),
  );
  const read = table.rows.flatMap((row) => {
    const score = sums.has(row) ? undefined : scoreIn(scores, row);
    return score === undefined ? [] : { row, score };
  });
  const isPercentage = (row: TableRow): boolean => `${scores.name}${scores.text(row)}`.includes("%");
  const aboveOne = read.find(({ row, score }) => score > 1 && !isPercentage(row));
  const mayCount = aboveOne && read.every(({ row, score }) => Number.isInteger(score) && !isPercentage(row));
  // A matrix of results may end on a column that adds its row up.
  if (mayCount && wideLayout(table, columns, {})) return undefined;
  const counts = mayCount && COUNTS.includes(scores.key);
  const totals = counts ? table.find(["tasks", "total", "trials"]) : undefined;
  if (counts && !totals)
    throw scores.problem(
      aboveOne.row,
      "could be a count or a percentage",
      "Write it like 0.72 or 72%, or add a column `tasks`.",
    );
  return read.map(({ row, score }) => {
    const whole = aboveOne || isPercentage(row) ? 100 : 1;
    const share = score / (totals ? (totals.number(row) ?? 0) : whole);
    if (!(share <= 1)) throw scores.problem(row, ...NO_RATE);
    return {
      name: names.required(row),
      model: model?.optional(row),
      harness: harness?.optional(row),
      score: share,
    };
  });
}

function scoreIn(column: Column, row: TableRow): number | undefined {
  const digits = column.optional(row)?.replace("%", "");
  if (digits === undefined) return undefined;
  const score = parseNumber(digits, decimalMarkOf(digits) ?? ".");
  if (score !== undefined && score >= 0) return score;
  throw column.problem(row, ...NO_RATE);
}
