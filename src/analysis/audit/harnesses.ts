import { groupBy } from "../../domain/group-by.js";
import { fitLine } from "../../stats/regression.js";
import type { ScoredRow } from "../matrix.js";
import { byCodePoint, settled } from "../order.js";

interface Entry {
  name: string;
  score: number;
}

/** How far one model's score moves with its harness. Observational: entries differ in other ways too. */
export interface HarnessRange {
  model: string;
  harnesses: number;
  range: number;
  best: Entry;
  worst: Entry;
}

/** How scores moved over time with the harness held fixed. */
export interface Trend {
  harness: string;
  /** Oldest first. */
  entries: (Entry & { date: string })[];
  /** From the first entry to the last. */
  days: number;
  /** The slope of the least-squares line, as a difference in rate. */
  perYear: number;
}

export const DAYS_A_YEAR = 365.25;
const DAY_IN_MS = 24 * 3600 * 1000;

/** Widest first. `rows` are in order of score. */
export function harnessRanges(rows: ScoredRow[]): HarnessRange[] {
  const labelled = rows.filter(({ system }) => system.harness !== undefined);
  return [...groupBy(labelled, ({ system }) => system.model)]
    .flatMap(([model, members]) => {
      const harnesses = new Set(members.map(({ system }) => system.harness)).size;
      const entries = members.map(({ name, score }) => ({ name, score }));
      const best = entries[0];
      const worst = entries.at(-1);
      if (harnesses < 2 || !best || !worst) return [];
      return [{ model, harnesses, range: settled(best.score - worst.score), best, worst }];
    })
    .sort((a, b) => b.range - a.range || byCodePoint(a.model, b.model));
}

/** The harness with the most dated entries comes first. */
export function trendsOf(rows: ScoredRow[]): Trend[] {
  return [...groupBy(rows, ({ system }) => system.harness)]
    .flatMap(([harness, members]) => {
      const entries = members
        .map(({ name, score, system }) => ({ name, score, date: system.date ?? "" }))
        .filter(({ date }) => !Number.isNaN(Date.parse(date)))
        .sort((a, b) => Date.parse(a.date) - Date.parse(b.date));
      const dates = entries.map(({ date }) => Date.parse(date) / DAY_IN_MS);
      const days = Math.round((dates.at(-1) ?? 0) - (dates[0] ?? 0));
      const line = fitLine(
        dates,
        entries.map(({ score }) => score),
      );
      return line && days > 0 ? [{ harness, entries, days, perYear: line.slope * DAYS_A_YEAR }] : [];
    })
    .sort((a, b) => b.entries.length - a.entries.length || byCodePoint(a.harness, b.harness));
}
