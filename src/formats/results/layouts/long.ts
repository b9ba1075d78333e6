import { basename, extname } from "node:path";
import { InputError } from "../../../domain/errors.js";
import { counted } from "../../../domain/figures.js";
import { spellingKey } from "../../names.js";
import { info, type Notice, warning } from "../../notice.js";
import type { Column } from "../../table/column.js";
import type { TableRow } from "../../table/grid.js";
import type { Table } from "../../table/table.js";
import { quoted } from "../../wording.js";
import { CountExpander } from "../counts.js";
import type { Entry, Reading, ReadTrial } from "../reader.js";
import { emptyVerdict, parseVerdict } from "../verdict.js";
import { amountIn, secondsIn, verdictIn } from "./cells.js";
import type { Columns, TableLayout } from "./columns.js";
import { featuresOf } from "./features.js";
import { labelsOf } from "./labels.js";
import { isMatrixTotal, totalRows } from "./totals.js";
import { wideLayout } from "./wide.js";

type Where = Pick<ReadTrial, "task" | "place" | "suite">;
type TrialsOf = (row: TableRow, system: string, where: Where) => ReadTrial[];

/** These may say only that the run came to its end. */
const OF_THE_RUN = ["status", "success"];
const OF_THE_TASK = /pass|solve|correct|merge|accept|reward|score|result|outcome|verdict/;

/** A row for each trial, or for each count of trials. */
export const longLayout: TableLayout = (table, columns, options) => {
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
    const resolvedBy = (column: Column, row: TableRow): boolean | null | undefined =>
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
  const firstRows = new Map<string, TableRow>();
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

function trialOf(row: TableRow, columns: Columns, resolved: Column, where: Where): ReadTrial {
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

/**
 * Our own CSV of trials says why each was run. Those that were chosen on earlier results enter no rate, and a race
 * stopped on what it saw, so only a test that holds over every look suits it.
 */
function byPurpose(table: Table): { leftOut: Set<TableRow>; growing: boolean; notices: Notice[] } {
  const purpose = table.find(["ending"]) && table.find(["purpose"]);
  const rowsFor = (...purposes: string[]): TableRow[] =>
    purpose ? table.rows.filter((row) => purposes.includes(purpose.text(row).toLowerCase())) : [];
  const [chosen, raced] = [rowsFor("rerun", "core"), rowsFor("race")];
  const notices: Notice[] = [];
  if (chosen.length > 0)
    notices.push(
      warning(`${table.place}: left out ${counted(chosen.length, "trial")} chosen on earlier results.`),
    );
  if (raced.length > 0) {
    notices.push(
      warning(
        `${table.place} holds ${counted(raced.length, "trial")} of a race, which stopped on what it saw. The claims allow for that, but a stopped agent's rate may run low.`,
      ),
    );
  }
  return { leftOut: new Set(chosen), growing: raced.length > 0, notices };
}

/** A system is a model with a harness, so one name that spans several of either is several systems. */
function systemNamer(
  table: Table,
  { system, harness, model }: Columns,
  rows: TableRow[],
): (row: TableRow) => string {
  const labels = [harness, model].flatMap((column) => column ?? []);
  if (!system && labels.length === 0) {
    const [file = ""] = table.place.split(", sheet ");
    return () => basename(file, extname(file));
  }
  const varying = system ? labels.filter((label) => variesWithin(system, label, rows)) : labels;
  return (row) => {
    const parts = [system?.required(row), ...varying.map((label) => label.optional(row))].filter(Boolean);
    if (parts.length > 0) return parts.join(" + ");
    throw new InputError(
      `${table.placeOf(row)}: the column ${quoted(labels[0]?.name)} is empty.`,
      "Fill it in, or delete the row.",
    );
  };
}

function variesWithin(system: Column, label: Column, rows: TableRow[]): boolean {
  const seen = new Map<string, string>();
  return rows.some((row) => {
    const text = label.optional(row);
    const value = text && spellingKey(text);
    if (value === undefined) return false;
    const earlier = seen.get(system.text(row)) ?? value;
    seen.set(system.text(row), earlier);
    return earlier !== value;
  });
}
