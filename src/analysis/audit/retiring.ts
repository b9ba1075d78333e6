import { comparePair } from "../comparison/pair.js";
import { meanOfKnown, type ScoredRow } from "../matrix.js";
import { byCodePoint, neighboursOf, settled } from "../order.js";
import { type Agreement, agreementAt } from "./agreement.js";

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
    const rescored = rows.map(({ name, rates: all, scored }) => {
      const rates = all.map((rate, column) => (staying.has(column) ? rate : Number.NaN));
      return { name, rates, scored, score: meanOfKnown(rates) };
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
