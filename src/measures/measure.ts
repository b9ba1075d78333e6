import { counted } from "../domain/figures.js";
import type { Grading } from "../domain/grading.js";
import { listed } from "../domain/phrases.js";
import type { Measured } from "../domain/results.js";
import type { Task } from "../domain/task.js";
import type { Trial } from "../domain/trial.js";
import type { Store } from "../store/store.js";

/** A stored trial, with all that a measure may look at. */
export interface MeasuredTrial {
  trial: Trial;
  task: Task;
  /** There is none after an error, before grading, or on a review-only task. */
  grading: Grading | undefined;
  store: Store;
}

/** What one agent's trials gave for a measure. */
export interface Readings<Value> {
  agent: string;
  /** One for each trial that has the measure. */
  values: Value[];
  /** All the agent's trials. */
  trials: number;
}

/** One thing that is read off each trial, with no model and no sandbox. It never changes a grade. */
export interface Measure<Value extends Measured = Measured> {
  /** Undefined where the trial has nothing to show. */
  of(trial: MeasuredTrial): Value | undefined;
  /** A few words that stand beside the name of an agent that has these values. */
  mark?(values: Value[]): string;
  /** What every form of the report says, where some agent has the measure. */
  notice?(agents: Readings<Value>[]): string | undefined;
}

/** "a (3 of 12 trials) and b (1 of 12 trials)". */
export function howOften(agents: Readings<unknown>[]): string {
  const each = agents.map(
    ({ agent, values, trials }) => `${agent} (${values.length} of ${counted(trials, "trial")})`,
  );
  return listed(each, each.length);
}

export function distinct(values: (string | string[])[]): string[] {
  return [...new Set(values.flat())].sort();
}
