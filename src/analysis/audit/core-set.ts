import type { ResultTask } from "../../domain/results.js";
import { type Random, seededRandom, shuffled } from "../../stats/random.js";
import { sum } from "../../stats/summary.js";
import { comparePair } from "../comparison/pair.js";
import { at, type ScoredRow } from "../matrix.js";
import { pairsOf } from "../order.js";
import { splitsAt } from "./task-ranking.js";

/** The tasks to give the next release, when all of them would cost too much. */
export interface CoreSet {
  /** Most telling first. */
  tasks: string[];
  /** Null with fewer than four systems: two must choose, and two others be told apart. */
  validation: CoreValidation | null;
}

/** The same choice made without some systems, and judged on those alone. */
export interface CoreValidation {
  /** The newest quarter where every system has a date, and otherwise each quarter in turn. */
  heldOut: "newest" | "in-turn";
  pairs: number;
  /** The share of those pairs' disagreements that falls on the core. Null where they never disagree. */
  captured: number | null;
  /** What as many tasks drawn at random would hold. */
  capturedAtRandom: number;
  /** The pairs that separate, uncorrected. */
  separable: { onAll: number; onCore: number; atRandom: number };
}

const FEWEST_HELD_OUT = 2;
const FOLDS = 4;

export function coreSetOf(
  rows: ScoredRow[],
  tasks: ResultTask[],
  { columns, size, seed }: { columns: number[]; size: number; seed: number },
): CoreSet {
  const random = seededRandom(seed);
  // Tasks that split equally many pairs are taken in random order, and not by id.
  const dealt = shuffled(columns, random);
  return {
    tasks: mostTelling(rows, dealt, size).map((column) => tasks[column]?.id ?? ""),
    validation: rows.length < 2 * FEWEST_HELD_OUT ? null : validate(rows, dealt, size, random),
  };
}

function mostTelling(rows: ScoredRow[], columns: number[], size: number): number[] {
  return columns
    .map((column) => ({ column, splits: splitsAt(rows, column) }))
    .sort((a, b) => b.splits - a.splits)
    .slice(0, size)
    .map(({ column }) => column);
}

function validate(rows: ScoredRow[], columns: number[], size: number, random: Random): CoreValidation {
  const { heldOut, groups } = holdOut(rows, random);
  const folds = groups.map((judges) => {
    const choosers = rows.filter((row) => !judges.includes(row));
    return {
      judges,
      core: mostTelling(choosers, columns, size),
      lot: shuffled(columns, random).slice(0, size),
    };
  });
  const total = (figure: (fold: (typeof folds)[number]) => number): number => sum(folds.map(figure));
  const disagreement = total(({ judges }) => splitsOn(judges, columns));
  return {
    heldOut,
    pairs: total(({ judges }) => pairsOf(judges).length),
    captured: disagreement === 0 ? null : total(({ judges, core }) => splitsOn(judges, core)) / disagreement,
    capturedAtRandom: Math.min(1, size / columns.length),
    separable: {
      onAll: total(({ judges }) => separableOn(judges, columns)),
      onCore: total(({ judges, core }) => separableOn(judges, core)),
      atRandom: total(({ judges, lot }) => separableOn(judges, lot)),
    },
  };
}

function holdOut(
  rows: ScoredRow[],
  random: Random,
): { heldOut: CoreValidation["heldOut"]; groups: ScoredRow[][] } {
  const folds = Math.min(FOLDS, Math.floor(rows.length / FEWEST_HELD_OUT));
  const timeOf = ({ system }: ScoredRow): number => Date.parse(system.date ?? "");
  const dealt = shuffled(rows, random);
  if (rows.every((row) => !Number.isNaN(timeOf(row)))) {
    const newest = dealt.sort((a, b) => timeOf(b) - timeOf(a)).slice(0, Math.floor(rows.length / folds));
    return { heldOut: "newest", groups: [newest] };
  }
  const groups = Array.from({ length: folds }, (_, fold) =>
    dealt.filter((_, place) => place % folds === fold),
  );
  return { heldOut: "in-turn", groups };
}

function splitsOn(rows: ScoredRow[], columns: number[]): number {
  return sum(columns.map((column) => splitsAt(rows, column)));
}

function separableOn(rows: ScoredRow[], columns: number[]): number {
  const sides = rows.map(({ name, rates, scored }) => ({
    name,
    rates: Float64Array.from(columns, (column) => at(rates, column)),
    scored: columns.map((column) => at(scored, column)),
  }));
  return pairsOf(sides).filter(([a, b]) => comparePair(a, b).separable).length;
}
