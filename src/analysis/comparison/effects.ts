import { groupBy } from "../../domain/group-by.js";
import { mean, sum } from "../../stats/summary.js";
import { at, differences, type PerTask, type ScoredRow } from "../matrix.js";
import { pairsOf } from "../order.js";
import { asFamily, type Corrected } from "./family.js";
import { comparePair, type Pair } from "./pair.js";

type Factor = "harness" | "model";

/** Two harnesses compared under the same models, or two models under the same harnesses. `a` is ahead. */
export interface Effect extends Pair, Corrected {
  factor: Factor;
  /** The gap under each of the levels that were held fixed. Where these disagree, the two factors interact. */
  within: { level: string; gap: number | null }[];
}

/** Empty unless at least two harnesses each ran the same two models. */
export function effectsOf(rows: ScoredRow[]): Effect[] {
  return asFamily([...contrasts(rows, "harness", "model"), ...contrasts(rows, "model", "harness")]);
}

function contrasts(rows: ScoredRow[], factor: Factor, fixed: Factor): Omit<Effect, keyof Corrected>[] {
  const levels = [...groupBy(rows, ({ system }) => system[factor])].map(([name, members]) => ({
    name,
    cells: groupBy(members, ({ system }) => system[fixed]),
  }));
  return pairsOf(levels).flatMap(([first, second]) => {
    const shared = [...first.cells.keys()].filter((level) => second.cells.has(level));
    if (shared.length < 2) return [];
    const sideOf = ({ name, cells }: typeof first) => {
      const byLevel = shared.map((level) => average((cells.get(level) ?? []).map(({ rates }) => rates)));
      return { name, byLevel, rates: average(byLevel) };
    };
    const [one, other] = [sideOf(first), sideOf(second)];
    const [a, b] = sum(differences(one.rates, other.rates)) >= 0 ? [one, other] : [other, one];
    const within = shared.map((level, position) => ({
      level,
      gap: mean(differences(a.byLevel[position] ?? a.rates, b.byLevel[position] ?? b.rates)),
    }));
    return [{ factor, ...comparePair(a, b), within }];
  });
}

/** Unknown wherever any of the rows is, so that every task averages the same systems. */
function average(rows: PerTask[]): PerTask {
  return (rows[0] ?? new Float64Array()).map(
    (_, column) => sum(rows.map((rates) => at(rates, column))) / rows.length,
  );
}
