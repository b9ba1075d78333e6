import { groupBy } from "../../../domain/group-by.js";
import { type Notice, warning } from "../../notice.js";
import type { Column } from "../../table/column.js";
import type { TableRow } from "../../table/grid.js";
import { decimalMarkOf, parseNumber } from "../../table/numbers.js";
import type { Table } from "../../table/table.js";
import { quoted } from "../../wording.js";
import type { ReadTrial } from "../reader.js";

export function isTotal(name: string): boolean {
  return /^(grand )?(totals?|sum|mean|average|avg|overall):?$/i.test(name);
}

/** Those of a run of rows that are totals. "sum" or "mean" between other rows is the name of a task. */
export function totalsAmong(
  rows: TableRow[],
  nameOf: (row: TableRow) => string,
  soundsTotal: (name: string) => boolean,
): TableRow[] {
  const isOrdinary = (row: TableRow): boolean => !soundsTotal(nameOf(row));
  const first = rows.findIndex(isOrdinary);
  const last = rows.findLastIndex(isOrdinary);
  return rows.filter((row, at) => {
    const isTask = first < at && at < last && /^(sum|mean|average|avg)$/i.test(nameOf(row));
    return !isOrdinary(row) && !isTask;
  });
}

/** In a long table, each system's rows may have totals of their own. */
export function totalRows({ rows }: Table, system: Column | undefined, task: Column): Set<TableRow> {
  const nameOf = (row: TableRow): string => task.text(row) || (system?.text(row) ?? "");
  const runs = [...groupBy(rows, (row) => system?.text(row) ?? "").values()];
  const totals = new Set(runs.flatMap((run) => totalsAmong(run, nameOf, isTotal)));
  if (totals.size === 0) return totals;
  // What is a task for one system is one for all, wherever it stands in their rows.
  const tasks = new Set(rows.filter((row) => !totals.has(row)).map(nameOf));
  return new Set([...totals].filter((row) => !tasks.has(nameOf(row))));
}

/** In a matrix, where no cell holds a single verdict under these names, they are totals too. */
export function isMatrixTotal(name: string): boolean {
  return (
    isTotal(name) ||
    /^(% ?)?(score|accuracy|(pass|solve|resolve)[ _]?rate|pass@1|solved|resolved)( ?\(?%\)?)?$/i.test(name)
  );
}

/** A total may be a count, a share or a percentage, rounded to the digits that it shows. */
export function checkTotal(text: string, trials: ReadTrial[], place: string): Notice[] {
  const [digits = ""] = text.replace("%", "").split("/");
  const claimed = parseNumber(digits, decimalMarkOf(digits) ?? ".");
  if (claimed === undefined) return [];
  const solved = trials.filter(({ resolved }) => resolved).length;
  const scored = trials.filter(({ resolved }) => resolved !== null).length;
  const decimals = /[.,](\d+)/.exec(digits)?.[1]?.length ?? 0;
  const near = (value: number): boolean => Math.abs(value - claimed) <= 0.5 * 10 ** -decimals + 1e-9;
  const shares = [solved / scored, solved / trials.length];
  const isPercentage = shares.some((share) => near(share * 100));
  const isShare = decimals > 0 ? shares.some(near) : shares.includes(claimed);
  if (claimed === solved || isPercentage || isShare) return [];
  const message = `${place}: the total is ${quoted(text)}, but its cells show ${solved} solved of ${scored}. The cells were used.`;
  return [warning(message)];
}
