import { groupBy } from "../../../domain/group-by.js";
import { quoted } from "../../files/json.js";
import { type Notice, warning } from "../../notice.js";
import type { Column } from "../../table/column.js";
import type { Row } from "../../table/grid.js";
import { decimalMarkOf, parseNumber } from "../../table/numbers.js";
import type { Table } from "../../table/table.js";
import type { ReadTrial } from "../reader.js";
import { parseVerdict } from "../verdict.js";
import type { Columns } from "./columns.js";

function isTotal(name: string): boolean {
  return /^(grand )?(totals?|sum|mean|average|avg|overall):?$/i.test(name);
}

/** A long table's rows of totals. "sum" or "mean" is a task if it has plain verdicts and stands among other tasks. */
export function totalRows(table: Table, { system, resolved }: Columns, task: Column): Set<Row> {
  const isSuspect = (row: Row): boolean => isTotal(task.text(row) || (system?.text(row) ?? ""));
  const suspects = table.rows.filter(isSuspect);
  if (suspects.length === 0 || !resolved) return new Set(suspects);
  const systemOf = (row: Row): string => system?.text(row) ?? "";
  const spans = new Map<string, { first: number; last: number }>();
  for (const row of table.rows.filter((one) => !isSuspect(one))) {
    spans.set(systemOf(row), { first: spans.get(systemOf(row))?.first ?? row.number, last: row.number });
  }
  const isAmongTasks = (row: Row): boolean => {
    const span = spans.get(systemOf(row));
    return span !== undefined && span.first < row.number && row.number < span.last;
  };
  const namesakes = [...groupBy(suspects, (row) => task.text(row))];
  const totals = namesakes.filter(
    ([name, rows]) =>
      name === "" || !rows.some(isAmongTasks) || !rows.every((row) => parseVerdict(resolved.text(row))),
  );
  return new Set(totals.flatMap(([, rows]) => rows));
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
