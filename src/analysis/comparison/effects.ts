import { groupBy } from "../../domain/group-by.js";
import { mean, sum } from "../../stats/summary.js";
import { at, differences, type PerTask, type ScoredRow } from "../matrix.js";
import { pairsOf } from "../order.js";
import { asFamily, type Corrected } from "./family.js";
import { comparePair, type Pair, type Side } from "./pair.js";

type Factor = "harness" | "model";

/** Two harnesses compared under the same models, or two models under the same harnesses. `a` is ahead. */
export interface Effect extends Pair, Corrected {
  factor: Factor;
  /** The gap under each of the levels that were held fixed. Where these disagree, the two factors interact. */
  within: { level: string; gap: number | null }[];
}

/** One harness with its rows by model, or one model with its rows by harness. */
interface Level {
  name: string;
  cells: Map<string, ScoredRow[]>;
}

/** Empty unless at least two harnesses each ran the same two models. */
export function effectsOf(rows: ScoredRow[]): Effect[] {
  return asFamily([...contrasts(rows, "harness", "model"), ...contrasts(rows, "model", "harness")]);
}

function contrasts(rows: ScoredRow[], factor: Factor, fixed: Factor): Omit<Effect, keyof Corrected>[] {
  const levels = [...groupBy(rows, ({ system }) => system[factor])].map(
    ([name, members]): Level => ({
      name,
      cells: groupBy(members, ({ system }) => system[fixed]),
    }),
  );
  return pairsOf(levels).flatMap(([first, second]) => {
    const shared = [...first.cells.keys()].filter((level) => second.cells.has(level));
    if (shared.length < 2) return [];
    const one = sideOf(first, shared);
    const other = sideOf(second, shared);
    const [a, b] = sum(differences(one.rates, other.rates)) >= 0 ? [one, other] : [other, one];
    const within = shared.map((level, position) => ({
      level,
      gap: mean(differences(a.byLevel[position] ?? a.rates, b.byLevel[position] ?? b.rates)),
    }));
    return [{ factor, ...comparePair(a, b), within }];
  });
}

function sideOf({ name, cells }: Level, shared: string[]): Side & { byLevel: PerTask[] } {
  const groups = shared.map((level) => cells.get(level) ?? []);
  const byLevel = groups.map((rows) => average(rows.map(({ rates }) => rates)));
  const rates = average(byLevel);
  const rows = groups.flat();
  const scored = rates.map((_, column) => sum(rows.map((row) => at(row.scored, column))));
  return { name, byLevel, rates, scored, design: rows[0]?.design };
}

/** Unknown wherever any of the rows is, so that every task averages the same systems. */
function average(rows: PerTask[]): PerTask {
  return (rows[0] ?? new Float64Array()).map(
    (_, column) => sum(rows.map((rates) => at(rates, column))) / rows.length,
  );
}
