import type { ResultTask } from "../../domain/results.js";
import { differenceInterval, type Interval, momentsOf } from "../../stats/interval.js";
import { mean, sum } from "../../stats/summary.js";
import { at, columnsOf, type Row, type ScoredRow, sharedColumns } from "../matrix.js";
import { best, byCodePoint, settled } from "../order.js";

/** What choosing a system for each task could gain. */
export interface Oracle {
  /** The tasks scored for every system. */
  tasks: number;
  /** The share of them solved by any system in one run, averaged over runs. */
  score: number | null;
  /** Its lead over that run's best single system. Luck is part of it. */
  headroom: number | null;
  /** The lead that holds on an attempt not used for choosing. A lower bound, and null without repeats. */
  survivingHeadroom: number | null;
  survivingInterval: Interval | null;
}

export function oracleOf(rows: ScoredRow[], tasks: ResultTask[]): Oracle {
  const systems = rows.map((row) => runsOf(row, tasks));
  const columns = sharedColumns(rows);
  const runs = runNumbers(rows, columns).map((run) => {
    const byAny = columns.filter((column) => systems.some(({ outcome }) => outcome(column, run))).length;
    const byEach = systems.map(({ outcome }) => sum(columns.map((column) => outcome(column, run))));
    return { score: byAny / columns.length, headroom: (byAny - Math.max(...byEach)) / columns.length };
  });
  const gains = rows.length < 2 ? [] : survivingGains(systems, sharedColumns(rows, 2));
  return {
    tasks: columns.length,
    score: mean(runs.map(({ score }) => score)),
    headroom: mean(runs.map(({ headroom }) => headroom)),
    survivingHeadroom: gains.length === 0 ? null : settled(sum(gains) / gains.length),
    survivingInterval: gains.length === 0 ? null : differenceInterval(momentsOf(gains)),
  };
}

/** Per task: choose on all attempts but one, score on the one left out, and rotate. */
function survivingGains(systems: Runs[], columns: number[]): number[] {
  const runs = runNumbers(
    systems.map(({ row }) => row),
    columns,
  );
  const gainsByRun = runs.map((run) => {
    const choosingRate = ({ row, outcome }: Runs, column: number): number =>
      (at(row.passes, column) - outcome(column, run)) / (at(row.scored, column) - 1);
    const strongestFirst = systems
      .map((system) => ({ system, total: settled(sum(columns.map((task) => choosingRate(system, task)))) }))
      // The rows' own order knows the attempt left out, so it must not break a tie.
      .sort((a, b) => b.total - a.total || byCodePoint(a.system.row.name, b.system.row.name))
      .map(({ system }) => system);
    return columns.map((column) => {
      const chosen = best(strongestFirst, (system) => choosingRate(system, column));
      return (chosen?.outcome(column, run) ?? 0) - (strongestFirst[0]?.outcome(column, run) ?? 0);
    });
  });
  return columns.map((_, position) => sum(gainsByRun.map((gains) => at(gains, position))) / runs.length);
}

/** A system's scored attempts, dealt into runs over all tasks. */
export interface Runs {
  row: Row;
  /** 1 or 0. A task with fewer attempts than there are runs repeats them in turn. */
  outcome(column: number, run: number): number;
}

function runsOf(row: Row, tasks: ResultTask[]): Runs {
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
function runNumbers(rows: Row[], columns: number[]): number[] {
  let most = 0;
  for (const row of rows) for (const column of columns) most = Math.max(most, at(row.scored, column));
  return Array.from({ length: Math.min(most, MOST_RUNS) }, (_, run) => run);
}
