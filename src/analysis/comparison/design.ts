import { groupBy } from "../../domain/group-by.js";
import type { Results, ResultTask } from "../../domain/results.js";
import type { Interval } from "../../stats/interval.js";
import { pairedTest } from "../../stats/paired-test.js";
import { mean, sum } from "../../stats/summary.js";

/** How a set of results came about, which decides the test that holds for it. */
export interface Design {
  /** More may be added and looked at again, so a claim must hold over every such look. */
  growing?: boolean | undefined;
  /** For each task, the number of its piece of work. Absent where every task is its own. */
  pieces?: readonly number[] | undefined;
}

export function designOf({ growing }: Results, tasks: ResultTask[]): Design {
  const numbers = new Map<string, number>();
  const pieces = tasks.map(({ id, work = id }) => {
    if (!numbers.has(work)) numbers.set(work, numbers.size);
    return numbers.get(work) ?? 0;
  });
  return { growing, pieces: numbers.size < tasks.length ? pieces : undefined };
}

/** Each piece of work's mean over its known tasks, or NaN, and what those tasks weigh together. */
export function byPiece(
  values: Float64Array,
  pieces: Design["pieces"],
  taskWeights?: ArrayLike<number>,
): { means: Float64Array; weights: Float64Array } {
  const count = pieces ? pieces.reduce((most, piece) => Math.max(most, piece + 1), 0) : values.length;
  const totals = new Float64Array(count);
  const weights = new Float64Array(count);
  for (let column = 0; column < values.length; column++) {
    const value = values[column] ?? Number.NaN;
    if (Number.isNaN(value)) continue;
    const piece = pieces?.[column] ?? column;
    const weight = taskWeights?.[column] ?? 1;
    totals[piece] = (totals[piece] ?? 0) + value * weight;
    weights[piece] = (weights[piece] ?? 0) + weight;
  }
  return { means: totals.map((total, piece) => total / (weights[piece] ?? 0)), weights };
}

/** `a` minus `b`, one figure for each piece of work on which both are known. */
export function pieceDifferences(a: Float64Array, b: Float64Array, { pieces }: Design = {}): number[] {
  const gaps = a.map((value, column) => value - (b[column] ?? Number.NaN));
  return [...byPiece(gaps, pieces).means].filter((gap) => !Number.isNaN(gap));
}

/** What holds both of two intervals. */
export function widest(one: Interval, other: Interval): Interval {
  return { low: Math.min(one.low, other.low), high: Math.max(one.high, other.high) };
}

/** The p-value of the differences on some tasks, given each side's total of attempts. */
export type TaskTest = (tasks: string[], differences: number[], attempts: number[]) => number;

/** The test that suits a design, for differences that are in no matrix. */
export function taskTest({ tasks: all, growing }: Pick<Results, "tasks" | "growing">): TaskTest {
  const works = new Map(all.map(({ id, work = id }) => [id, work]));
  return (tasks, differences, attempts) => {
    const pieces = groupBy([...differences.entries()], ([at]) => works.get(tasks[at] ?? "") ?? tasks[at]);
    const means = [...pieces.values()].map((own) => mean(own.map(([, difference]) => difference)) ?? 0);
    return sum(means) * sum(differences) > 0 ? pairedTest(means, attempts, growing) : 1;
  };
}
