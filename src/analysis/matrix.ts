import { InputError } from "../domain/errors.js";
import { counted } from "../domain/figures.js";
import { groupBy } from "../domain/group-by.js";
import type { Observation, ResultSystem, Results, ResultTask } from "../domain/results.js";
import { mean } from "../stats/summary.js";
import { type Design, designOf } from "./comparison/design.js";
import { byCodePoint, settled } from "./order.js";

/** One figure for each task of the matrix, attempts averaged. NaN is unknown. */
export type PerTask = Float64Array;

/** One system's results, task by task. */
export interface Row {
  name: string;
  system: ResultSystem;
  observations: Observation[];
  passes: Uint32Array;
  scored: Uint32Array;
  unscored: Uint32Array;
  /** Failures that a cap cut short. */
  capped: Uint32Array;
  rates: PerTask;
  cost: PerTask;
  seconds: PerTask;
  /** pass@1: the mean of `rates`. Null where nothing is scored. */
  score: number | null;
  /** The same for every row of a matrix. */
  design: Design;
}

export interface ScoredRow extends Row {
  score: number;
}

export interface ResultMatrix {
  /** By id, so that no figure depends on the order of a file's rows. */
  tasks: ResultTask[];
  /** By score, then by name. Those with nothing scored come last. */
  rows: Row[];
  controls: Row[];
}

/** A cell takes memory whether or not it holds a result. */
const MOST_CELLS = 10_000_000;

export function matrixOf(results: Results): ResultMatrix {
  const described = new Map(results.tasks.map((task) => [task.id, task]));
  const ids = new Set<string>();
  for (const { task } of results.observations) ids.add(task);
  const tasks = [...ids].sort(byCodePoint).map((id) => described.get(id) ?? { id });
  const columns = columnsOf(tasks);
  const design = designOf(results, tasks);

  const observed = groupBy(results.observations, ({ system }) => system);
  const systems = new Map(results.systems.map((system) => [system.name, system]));
  const names = new Set([...systems.keys(), ...observed.keys()]);
  checkSize(names.size, tasks.length);
  const all = [...names]
    .map((name) => rowOf(systems.get(name) ?? { name }, observed.get(name) ?? [], columns, design))
    .sort((a, b) => (b.score ?? -1) - (a.score ?? -1) || byCodePoint(a.name, b.name));
  return {
    tasks,
    rows: all.filter(({ system }) => !system.control),
    controls: all.filter(({ system }) => system.control),
  };
}

function checkSize(systems: number, tasks: number): void {
  if (systems * tasks <= MOST_CELLS) return;
  throw new InputError(
    `${counted(systems, "system")} by ${counted(tasks, "task")} make more than ${counted(MOST_CELLS, "cell")}, which is the limit.`,
    "Check that the right columns name the system and the task, or give a smaller part of the results.",
  );
}

export function columnsOf(tasks: ResultTask[]): Map<string, number> {
  return new Map(tasks.map(({ id }, column) => [id, column]));
}

export function isScored(row: Row): row is ScoredRow {
  return row.score !== null;
}

/** A task's figure, or NaN. */
export function at(values: ArrayLike<number>, column: number): number {
  return values[column] ?? Number.NaN;
}

export function known(values: PerTask): number[] {
  const present: number[] = [];
  for (const value of values) if (!Number.isNaN(value)) present.push(value);
  return present;
}

export function meanOfKnown(values: PerTask): number | null {
  const average = mean(known(values));
  return average === null ? null : settled(average);
}

/** `a` minus `b` on the tasks where both are known. */
export function differences(a: PerTask, b: PerTask): number[] {
  return known(a.map((value, column) => value - at(b, column)));
}

/** The columns at which every row has at least `least` scored attempts. */
export function sharedColumns(rows: Row[], least = 1): number[] {
  return [...(rows[0]?.scored.keys() ?? [])].filter((column) =>
    rows.every((row) => at(row.scored, column) >= least),
  );
}

function rowOf(
  system: ResultSystem,
  observations: Observation[],
  columns: Map<string, number>,
  design: Design,
): Row {
  const passes = new Uint32Array(columns.size);
  const scored = new Uint32Array(columns.size);
  const unscored = new Uint32Array(columns.size);
  const capped = new Uint32Array(columns.size);
  for (const { task, resolved, measures } of observations) {
    const column = columns.get(task) ?? 0;
    const tally = resolved === null ? unscored : scored;
    tally[column] = at(tally, column) + 1;
    if (resolved) passes[column] = at(passes, column) + 1;
    if (measures?.failure === "capped") capped[column] = at(capped, column) + 1;
  }
  const rates = new Float64Array(passes).map((count, column) => count / at(scored, column));
  return {
    name: system.name,
    system,
    observations,
    passes,
    scored,
    unscored,
    capped,
    rates,
    cost: perTask(observations, "cost", columns),
    seconds: perTask(observations, "seconds", columns),
    score: meanOfKnown(rates),
    design,
  };
}

/** Failed attempts count. Unscored ones do not: they are no measure of the system. */
function perTask(
  observations: Observation[],
  measure: "cost" | "seconds",
  columns: Map<string, number>,
): PerTask {
  const totals = new Float64Array(columns.size);
  const counts = new Uint32Array(columns.size);
  for (const observation of observations) {
    const amount = observation[measure];
    if (amount === undefined || observation.resolved === null) continue;
    const column = columns.get(observation.task) ?? 0;
    totals[column] = at(totals, column) + amount;
    counts[column] = at(counts, column) + 1;
  }
  return totals.map((total, column) => total / at(counts, column));
}
