import { InputError } from "../domain/errors.js";
import type { ResultSystem } from "../domain/results.js";
import { columnsOf, expectedNames } from "./results/layouts/columns.js";
import type { Column } from "./table/column.js";
import type { Row } from "./table/grid.js";
import { decimalMarkOf, parseNumber } from "./table/numbers.js";
import { readTable } from "./table/read-table.js";

const SCORES = ["score", "pass_rate", "resolve_rate", "accuracy", "pass@1", "rate", "resolved", "solved"];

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
  const { system, model, harness, task } = columnsOf(table, {});
  const names = system ?? table.find(["name"]) ?? model;
  const scores = table.find(SCORES);
  if (task || !names || !scores) return undefined;
  const read = table.rows.flatMap((row) => {
    const score = scoreIn(scores, row);
    return score === undefined ? [] : { row, score };
  });
  const isPercentage = read.some(({ row, score }) => score > 1 || scores.text(row).includes("%"));
  return read.map(({ row, score }) => ({
    name: names.required(row),
    model: model?.optional(row),
    harness: harness?.optional(row),
    score: isPercentage ? score / 100 : score,
  }));
}

function scoreIn(column: Column, row: Row): number | undefined {
  const digits = column.optional(row)?.replace("%", "");
  if (digits === undefined) return undefined;
  const score = parseNumber(digits, decimalMarkOf(digits) ?? ".");
  if (score !== undefined && score >= 0 && score <= 100) return score;
  throw column.problem(row, "is not a pass rate", "Write it like 0.72 or 72%.");
}
