import { mean } from "../../stats/summary.js";
import { overlapOf } from "../comparison/pair.js";
import { differences, type ScoredRow } from "../matrix.js";
import { settled } from "../order.js";
import { type Expense, spendingOf } from "../summary.js";
import type { Offer, Valuation } from "./worth.js";

/** `value` needs every system's cost. */
export type Basis = "value" | "rate-and-time";

interface Grounds {
  basis: Basis;
  frontier: Offer[];
  valuation: Valuation | null;
}

/** The one to use, several that tie, or none where that depends on the worth. `rows` begin with the leader. */
export function favouredOf(rows: ScoredRow[], { basis, frontier, valuation }: Grounds): string[] {
  if (basis === "rate-and-time") return thriftiestEquals(rows[0], rows, ["seconds"]);
  const values = valuation?.values ?? [];
  const highest = values.filter(({ value }) => value === values[0]?.value).map(({ system }) => system);
  if (highest.length === 1 || frontier.length > 1) return highest;
  return thriftiestEquals(frontier[0]?.row, rows, ["cost", "seconds"]);
}

/** Of those that tie with `first` on shared tasks, the ones that spend least by each measure in turn. */
function thriftiestEquals(first: ScoredRow | undefined, rows: ScoredRow[], measures: Expense[]): string[] {
  if (!first) return [];
  let tied = rows.filter((row) => {
    const { count, sum } = overlapOf(first.rates, row.rates);
    return count > 0 && sum === 0;
  });
  for (const measure of measures) {
    const extras = tied.map((row) => extraSpending(row, first, measure));
    if (!extras.every((extra) => extra !== null)) continue;
    const least = Math.min(...extras);
    tied = tied.filter((_, position) => extras[position] === least);
  }
  return tied.map(({ name }) => name);
}

/** On the tasks that the two share. Null where it is unknown. */
function extraSpending(row: ScoredRow, other: ScoredRow, measure: Expense): number | null {
  const extra = spendingOf(row, measure) && mean(differences(row[measure], other[measure]));
  return extra === null ? null : settled(extra);
}
