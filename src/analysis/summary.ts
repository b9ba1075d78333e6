import { FAILURES, type Failure } from "../domain/failure.js";
import { groupBy } from "../domain/group-by.js";
import type { Observation, ResultSystem } from "../domain/results.js";
import { type Interval, rateInterval } from "../stats/interval.js";
import { passAny, passEvery } from "../stats/pass-at-k.js";
import { mean, median, sum } from "../stats/summary.js";
import { byPiece, widest } from "./comparison/design.js";
import { at, known, meanOfKnown, type Row } from "./matrix.js";
import { byCodePoint } from "./order.js";

export type Expense = "cost" | "seconds";

/** US dollars or seconds. */
export interface Spending {
  /** For one attempt, failed ones included. */
  perTask: number;
  /** Null where nothing was solved. */
  perSolved: number | null;
  /** Scored attempts that lack the figure. */
  unknown: number;
}

export interface Repeats {
  k: number;
  /** The tasks with at least k scored attempts. */
  tasks: number;
  /** pass@k: at least one of k attempts passes. */
  passAtK: number;
  /** pass^k: all k pass. */
  passAllK: number;
}

export interface SystemSummary extends ResultSystem {
  /** pass@1. Null where nothing is scored. */
  score: number | null;
  interval: Interval | null;
  /** Tasks with a scored attempt. */
  tasks: number;
  /** The sum of those tasks' pass rates, so a fraction where attempts disagree. */
  solved: number;
  /** Scored attempts. */
  trials: number;
  /** From k = 1, and empty with one attempt a task. */
  repeats: Repeats[];
  cost: Spending | null;
  seconds: Spending | null;
  /** Failed attempts by cause. Null for other people's results, which give none. */
  failures: Record<Failure, number> | null;
  /** Attempts with no verdict. They enter no figure above. */
  unscored: { trials: number; cost: number | null; causes: { cause: string; trials: number }[] };
}

/** The attempts that lack a figure are often the dearest, such as timeouts, so only a few may. */
const LEAST_KNOWN_SHARE = 0.9;
const MOST_LISTED_K = 10;

export function summarise(row: Row): SystemSummary {
  const rates = known(row.rates);
  return {
    ...row.system,
    score: row.score,
    interval:
      row.score === null
        ? null
        : widest(rateInterval(rates), rateInterval(known(byPiece(row.rates, row.design.pieces).means))),
    tasks: rates.length,
    solved: sum(rates),
    trials: sum(row.scored),
    repeats: repeatsOf(row),
    cost: spendingOf(row, "cost"),
    seconds: spendingOf(row, "seconds"),
    failures: failuresIn(row.observations),
    unscored: unscoredOf(row),
  };
}

function failuresIn(observations: Observation[]): SystemSummary["failures"] {
  if (!observations.some(({ measures }) => measures)) return null;
  const countOf = (cause: Failure): number =>
    observations.filter(({ measures }) => measures?.failure === cause).length;
  return Object.fromEntries(FAILURES.map((cause) => [cause, countOf(cause)])) as Record<Failure, number>;
}

export function spendingOf(row: Row, measure: Expense): Spending | null {
  const perTask = meanOfKnown(row[measure]);
  if (perTask === null) return null;
  const unknown = row.observations.filter(
    (observation) => observation.resolved !== null && observation[measure] === undefined,
  ).length;
  if (1 - unknown / sum(row.scored) < LEAST_KNOWN_SHARE) return null;
  return { perTask, perSolved: row.score ? perTask / row.score : null, unknown };
}

/** The attempts that a typical task had. */
export function usualAttempts(row: Row): number {
  return Math.floor(median([...row.scored.filter((count) => count > 0)]) ?? 1);
}

function repeatsOf(row: Row): Repeats[] {
  if (row.scored.every((count) => count < 2)) return [];
  const most = Math.max(2, usualAttempts(row));
  const listed = Array.from({ length: Math.min(most, MOST_LISTED_K) }, (_, index) => index + 1);
  return [...new Set([...listed, most])].map((k) => {
    const columns = [...row.scored.keys()].filter((column) => at(row.scored, column) >= k);
    const average = (estimate: typeof passAny): number =>
      mean(columns.map((column) => estimate(at(row.passes, column), at(row.scored, column), k))) ?? 0;
    return { k, tasks: columns.length, passAtK: average(passAny), passAllK: average(passEvery) };
  });
}

function unscoredOf(row: Row): SystemSummary["unscored"] {
  const unscored = row.observations.filter(({ resolved }) => resolved === null);
  const causes = [...groupBy(unscored, ({ cause }) => cause ?? "no cause given")]
    .map(([cause, trials]) => ({ cause, trials: trials.length }))
    .sort((a, b) => b.trials - a.trials || byCodePoint(a.cause, b.cause));
  const costs = unscored.flatMap(({ cost }) => cost ?? []);
  return { trials: unscored.length, cost: costs.length === unscored.length ? sum(costs) : null, causes };
}
