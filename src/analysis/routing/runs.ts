import type { ResultTask } from "../../domain/results.js";
import { at, columnsOf, type Row } from "../matrix.js";

/** A system's scored attempts, dealt into runs over all tasks. */
export interface Runs {
  row: Row;
  /** 1 or 0. A task with fewer attempts than there are runs repeats them in turn. */
  outcome(column: number, run: number): number;
}

export function runsOf(row: Row, tasks: ResultTask[]): Runs {
  if (row.scored.every((count) => count < 2)) return { row, outcome: (column) => at(row.passes, column) };

  const columns = columnsOf(tasks);
  const attempts = tasks.map((): number[] => []);
  for (const { task, resolved } of row.observations.toSorted((a, b) => a.attempt - b.attempt)) {
    if (resolved !== null) attempts[columns.get(task) ?? 0]?.push(Number(resolved));
  }
  return { row, outcome: (column, run) => at(attempts[column] ?? [], run % at(row.scored, column)) };
}

/** Every run costs a pass over all cells, and a mean over this many is as good as one over more. */
const MOST_RUNS = 200;

/** The run numbers, from 0, that cover the attempts at these tasks. */
export function runNumbers(rows: Row[], columns: number[]): number[] {
  let most = 0;
  for (const row of rows) for (const column of columns) most = Math.max(most, at(row.scored, column));
  return Array.from({ length: Math.min(most, MOST_RUNS) }, (_, run) => run);
}
