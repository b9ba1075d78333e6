import { median } from "../../stats/summary.js";
import { comparePair, type Overlap } from "../comparison/pair.js";
import { at, meanOfKnown, type Row, type ScoredRow } from "../matrix.js";
import { byCodePoint, neighboursOf, settled } from "../order.js";

/** `undetermined`: those scored agree, but some system has no score on the task. */
export type Agreement = "solvedByAll" | "solvedByNone" | "discordant" | "undetermined";

/** Whether the systems agree on a task. With repeats, agreeing takes every scored attempt. */
export function agreementAt(rows: Row[], column: number): Agreement {
  let passes = 0;
  let scored = 0;
  let complete = rows.length > 0;
  for (const row of rows) {
    passes += at(row.passes, column);
    scored += at(row.scored, column);
    complete &&= at(row.scored, column) > 0;
  }
  if (passes > 0 && passes < scored) return "discordant";
  if (!complete) return "undetermined";
  return passes === 0 ? "solvedByNone" : "solvedByAll";
}

export function countAgreement(rows: Row[], columns: number[]): Record<Agreement, number> {
  const counts = { solvedByAll: 0, solvedByNone: 0, discordant: 0, undetermined: 0 };
  for (const column of columns) counts[agreementAt(rows, column)] += 1;
  return counts;
}

/** Whether stronger systems solve what weaker ones do, or each has its own speciality. */
export interface Nesting {
  /** Over pairs of unequal score: the share of the weaker's solves that the stronger has too. */
  median: number | null;
  /** What that share would be if solves were unrelated: the stronger's score. */
  baseline: number | null;
}

export function nestingOf(overlaps: Overlap[]): Nesting {
  const shares: number[] = [];
  const baselines: number[] = [];
  for (const { sum, count, solvedByA, solvedByBoth } of overlaps) {
    const weaker = Math.min(solvedByA, solvedByA - sum);
    if (sum === 0 || weaker < 1e-9) continue;
    shares.push(solvedByBoth / weaker);
    baselines.push((weaker + Math.abs(sum)) / count);
  }
  return { median: median(shares), baseline: median(baselines) };
}

/** The same systems, scored again on fewer tasks. */
export interface Rescoring {
  /** Which tasks stay, judged by the first `among` systems. */
  kept: "not-solved-by-all" | "discordant";
  among: number;
  tasks: number;
  spread: number | null;
  /** Neighbours in the old order of which the lower now scores more. */
  reorderings: number;
  /** Neighbours in the new order that separate, uncorrected. */
  separable: number;
}

const RULES: { kept: Rescoring["kept"]; among: number; keeps: (agreement: Agreement) => boolean }[] = [
  { kept: "not-solved-by-all", among: 10, keeps: (agreement) => agreement !== "solvedByAll" },
  { kept: "discordant", among: 20, keeps: (agreement) => agreement === "discordant" },
];

export function spreadOf(scores: (number | null)[]): number | null {
  const present = scores.filter((score) => score !== null);
  return present.length === 0 ? null : settled(Math.max(...present) - Math.min(...present));
}

/** What retiring the easy tasks would do. It widens the scale; whether it adds power is the question. */
export function retiringOf(rows: ScoredRow[], columns: number[]): Rescoring[] {
  if (rows.length < 2) return [];
  return RULES.map(({ kept, among, keeps }) => {
    const judges = rows.slice(0, among);
    const staying = new Set(columns.filter((column) => keeps(agreementAt(judges, column))));
    const rescored = rows.map(({ name, rates: all, scored, design }) => {
      const rates = all.map((rate, column) => (staying.has(column) ? rate : Number.NaN));
      return { name, rates, scored, design, score: meanOfKnown(rates) };
    });
    const reordered = rescored.toSorted(
      (a, b) => (b.score ?? -1) - (a.score ?? -1) || byCodePoint(a.name, b.name),
    );
    return {
      kept,
      among: judges.length,
      tasks: staying.size,
      spread: spreadOf(rescored.map(({ score }) => score)),
      reorderings: neighboursOf(rescored).filter(([a, b]) => (b.score ?? 0) > (a.score ?? 1)).length,
      separable: neighboursOf(reordered).filter(([a, b]) => comparePair(a, b).separable).length,
    };
  });
}
