import type { Routes } from "../../domain/experiment.js";
import type { ResultTask } from "../../domain/results.js";
import { ALPHA } from "../../stats/distributions.js";
import { differenceInterval, type Interval, momentsOf } from "../../stats/interval.js";
import { mean, sum } from "../../stats/summary.js";
import { agreementAt } from "../audit/agreement.js";
import type { TaskTest } from "../comparison/design.js";
import { finishedAttempts, passRate, type TrialLookup } from "../lookup.js";
import { at, type ScoredRow, sharedColumns } from "../matrix.js";
import { best, settled } from "../order.js";

/** The fewest fresh trials that tell whether the oracle's headroom is real. */
export interface RerunPlan {
  /** The best single system, frozen from the results so far. */
  baseline: string;
  /** The tasks on which another system did better, and that system. A round runs both on each. */
  choices: { task: string; system: string }[];
  /** All tasks scored for every system: what the gain is divided by. */
  tasks: number;
  /** The gain of those choices on the results that chose them. */
  headroom: number;
  trialsPerRound: number;
  /** What a round over every discordant task and every system would take. */
  trialsForEveryCell: number;
  /** US dollars, from what the same cells cost before. Null where one has no known cost. */
  costPerRound: number | null;
}

export function rerunPlanOf(rows: ScoredRow[], tasks: ResultTask[]): RerunPlan | null {
  const columns = sharedColumns(rows);
  const strongestFirst = rows
    .map((row) => ({ row, solved: settled(sum(columns.map((column) => at(row.rates, column)))) }))
    .sort((a, b) => b.solved - a.solved)
    .map(({ row }) => row);
  const [baseline, rival] = strongestFirst;
  if (!baseline || !rival || columns.length === 0) return null;

  const differing = columns
    .map((column) => ({ column, row: best(strongestFirst, ({ rates }) => at(rates, column)) ?? baseline }))
    .filter(({ row }) => row !== baseline);
  const gain = sum(differing.map(({ column, row }) => at(row.rates, column) - at(baseline.rates, column)));
  const cost = sum(differing.map(({ column, row }) => at(row.cost, column) + at(baseline.cost, column)));
  const discordant = columns.filter((column) => agreementAt(rows, column) === "discordant");
  return {
    baseline: baseline.name,
    choices: differing.map(({ column, row }) => ({ task: tasks[column]?.id ?? "", system: row.name })),
    tasks: columns.length,
    headroom: gain / columns.length,
    trialsPerRound: 2 * differing.length,
    trialsForEveryCell: discordant.length * rows.length,
    costPerRound: Number.isNaN(cost) ? null : cost,
  };
}

/** How much of a router's headroom holds on fresh attempts. Nothing else from a rerun is unbiased. */
export interface RerunFindings {
  baseline: string;
  /** The gain on the results that the choices were made on. */
  headroom: number;
  /** The tasks sent to another system than the baseline, and those of them scored afresh for both. */
  routed: number;
  rerun: number;
  /** The gain on the fresh attempts, over all tasks. It may be negative, and is null before any is scored. */
  surviving: number | null;
  interval: Interval;
  p: number;
  /** It is above zero, and the test separates it. */
  established: boolean;
}

export function rerunFindings(
  routes: Routes,
  attempts: number,
  lookup: TrialLookup,
  test: TaskTest,
): RerunFindings {
  const { baseline, choices, headroom } = routes;
  const rate = (task: string, system: string): number =>
    passRate(finishedAttempts(lookup, task, system, attempts));
  const scored = choices
    .map(({ task, system }) => ({ task, gain: rate(task, system) - rate(task, baseline) }))
    .filter(({ gain }) => !Number.isNaN(gain));
  const gains = scored.map(({ gain }) => gain);
  // Every other task gains exactly nothing. Routed tasks run in random order, so those done stand for the rest.
  const share = choices.length / routes.tasks;
  const gain = choices.length === 0 ? 0 : mean(gains);
  const { low, high } = differenceInterval(momentsOf(gains));
  const p = test(
    scored.map(({ task }) => task),
    gains,
    [attempts, attempts],
  );
  return {
    baseline,
    headroom,
    routed: choices.length,
    rerun: gains.length,
    surviving: gain === null ? null : gain * share,
    interval: { low: settled(low * share), high: settled(high * share) },
    p,
    established: gain !== null && gain > 0 && p < ALPHA,
  };
}
