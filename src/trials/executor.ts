import type { Agent } from "../domain/agent.js";
import type { Launch } from "../domain/launch.js";
import type { Task } from "../domain/task.js";
import type { TrialResult, TrialSpec } from "../domain/trial.js";
import type { Graded } from "../grading/grade.js";

/** How the scheduler follows and steers one trial. */
export interface TrialControl {
  /** This start of the trial, which is in the store already. */
  launch: Launch;
  /** Ends the trial at once; `run` then rejects. */
  signal: AbortSignal;
  /** Told a launch's cost so far after every model call. A trial that is delivered twice has two launches. */
  onSpend(launch: Launch): void;
  /** The US dollars left, where there is a budget. With none left, a trial's next model call makes `run` reject. */
  budgetLeft: (() => number) | undefined;
}

/** Where trials run: on this machine, or on workers. */
export interface Executor {
  /** How many trials it can take at once just now; at least 1. */
  slots(): number;
  /** Rejects if the agent could not work on this task. Workers prove an agent as they first take it on. */
  prove?(agent: Agent, task: Task): Promise<void>;
  /** Does ahead of time what `run` and `grade` must first do for the task. If it rejects, so will they. */
  prepare?(task: Task): Promise<void>;
  run(spec: TrialSpec, control: TrialControl): Promise<TrialResult>;
  /** Says that the trial's result is in the store, for an executor that keeps a copy until then. */
  stored?(trial: string): void;
  grade(task: Task, patch: Buffer, signal: AbortSignal): Promise<Graded>;
}
