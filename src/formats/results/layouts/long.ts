import { InputError } from "../../../domain/errors.js";
import { quoted } from "../../files/json.js";
import { info } from "../../notice.js";
import type { Column } from "../../table/column.js";
import type { Row } from "../../table/grid.js";
import type { Table } from "../../table/table.js";
import { CountExpander } from "../counts.js";
import type { Entry, Reading, ReadTrial } from "../reader.js";
import { emptyVerdict, parseVerdict } from "../verdict.js";
import { amountIn, secondsIn, verdictIn } from "./cells.js";
import type { Columns, Layout } from "./columns.js";
import { featuresOf } from "./features.js";
import { labelsOf } from "./labels.js";
import { byPurpose } from "./purposes.js";
import { systemNamer } from "./system-names.js";
import { isMatrixTotal, totalRows } from "./totals.js";
import { wideLayout } from "./wide.js";

type Where = Pick<ReadTrial, "task" | "place" | "suite">;
type TrialsOf = (row: Row, system: string, where: Where) => ReadTrial[];

/** These may say only that the run came to its end. */
const OF_THE_RUN = ["status", "success"];
const OF_THE_TASK = /pass|solve|correct|merge|accept|reward|score|result|outcome|verdict/;

/** A row for each trial, or for each count of trials. */
export const longLayout: Layout = (table, columns, options) => {
  const { task, resolved, successes, trials } = columns;
  if (!task) return undefined;
  if (successes && trials) return () => readRows(table, columns, task, countsIn(table, successes, trials));
  if (!resolved || (isSum(table, resolved) && wideLayout(table, columns, options))) return undefined;
  return () => {
    if (!options.columns?.resolved) refuseRivalVerdicts(table, resolved);
    return readRows(table, columns, task, (row, _, where) => [trialOf(row, columns, resolved, where)]);
  };
};

/** A matrix may end on a column such as "solved", which adds its row up. */
function isSum(table: Table, column: Column): boolean {
  return isMatrixTotal(column.name) && table.rows.some((row) => Number(column.text(row)) > 1);
}

function refuseRivalVerdicts(table: Table, chosen: Column): void {
  if (!OF_THE_RUN.includes(chosen.key)) return;
  for (const rival of table.columns.filter(({ key }) => OF_THE_TASK.test(key))) {
    const resolvedBy = (column: Column, row: Row): boolean | null | undefined =>
      parseVerdict(column.text(row))?.resolved;
    const disputed = table.rows.find(
      (row) => resolvedBy(chosen, row) === true && resolvedBy(rival, row) === false,
    );
    if (!disputed || table.rows.some((row) => resolvedBy(rival, row) === undefined)) continue;
    throw new InputError(
      `${table.placeOf(disputed)}: the columns ${quoted(chosen.name)} and ${quoted(rival.name)} disagree, and either could be the verdict.`,
      "Name the one that says whether the task was solved, with --resolved-column.",
    );
  }
}

function countsIn(table: Table, successes: Column, trials: Column): TrialsOf {
  const sizes = table.rows.map((row) => trials.number(row));
  const counts = new CountExpander(table.place, sizes);
  return (row, system, where) => {
    const solved = successes.number(row);
    const count =
      solved === undefined ? { successes: 0, trials: 0 } : { successes: solved, trials: trials.number(row) };
    return counts.expand(system, { ...where, ...count });
  };
}

function readRows(table: Table, columns: Columns, task: Column, trialsOf: TrialsOf): Reading {
  const totals = totalRows(table, columns.system, task);
  const { leftOut, growing, notices } = byPurpose(table);
  const rows = table.rows.filter((row) => !totals.has(row) && !leftOut.has(row));
  const nameOf = systemNamer(table, columns, rows);
  const entries = new Map<string, Entry>();
  const firstRows = new Map<string, Row>();
  for (const row of rows) {
    const name = nameOf(row);
    const where = {
      task: task.required(row),
      place: table.placeOf(row),
      suite: columns.suite?.optional(row),
    };
    const entry = entries.get(name) ?? {
      system: labelsOf(name, row, columns),
      file: table.place,
      trials: [],
    };
    entries.set(name, entry);
    entry.trials.push(...trialsOf(row, name, where));
    const date = columns.date?.date(row);
    const earliest = entry.system.date;
    if (date && (earliest === undefined || date < earliest)) entry.system.date = date;
    if (!firstRows.has(where.task)) firstRows.set(where.task, row);
  }
  // The date and the patch in a row of results are the run's, not the task's.
  const ofTasks = { ...columns, date: undefined, patch: undefined };
  return {
    entries: [...entries.values()],
    features: [...firstRows].map(([id, row]) => featuresOf(id, row, ofTasks)),
    notices: [
      ...notices,
      ...[...totals].map((row) => info(`${table.placeOf(row)} is a total, and was left out.`)),
    ],
    growing,
  };
}

function trialOf(row: Row, columns: Columns, resolved: Column, where: Where): ReadTrial {
  const verdict = verdictIn(resolved, row);
  const given = verdict.resolved === null ? columns.cause?.optional(row) : undefined;
  const outcome = given ? emptyVerdict(given) : verdict;
  // Spelled out: there may be millions, and objects that are spread together take far more memory.
  return {
    task: where.task,
    place: where.place,
    suite: where.suite,
    resolved: outcome.resolved,
    cause: outcome.cause,
    attempt: columns.attempt?.optional(row)?.replace(/^(\d+)[.,]0+$/, "$1"),
    cost: amountIn(columns.cost, row),
    seconds: secondsIn(columns.seconds, row),
    steps: amountIn(columns.steps, row),
  };
}
