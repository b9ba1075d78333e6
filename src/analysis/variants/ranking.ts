import { differenceInterval, type Interval, momentsOf } from "../../stats/interval.js";
import { sum } from "../../stats/summary.js";
import type { TaskTest } from "../comparison/design.js";
import { pairsOf } from "../order.js";
import { type Arm, average } from "./contrast.js";

export interface Arms {
  agent: string;
  before: Arm;
  after: Arm;
}

/** By score on the tasks that every agent has under both wordings. Agents that tie share a rank. */
export interface RankChange {
  agent: string;
  before: number;
  after: number;
}

/** How the gap between two agents moves with the wording. `a` is not behind on the original. */
export interface Shift {
  a: string;
  b: string;
  tasks: number;
  gapBefore: number;
  gapAfter: number;
  /** `gapAfter` minus `gapBefore`. */
  shift: number;
  interval: Interval;
  p: number;
}

function sharedTasks(arms: Arms[]): string[] {
  return [...(arms[0]?.after.keys() ?? [])].filter((task) =>
    arms.every(({ before, after }) => before.has(task) && after.has(task)),
  );
}

function ratesOf(arm: Arm, tasks: string[]): number[] {
  return tasks.map((task) => arm.get(task)?.rate ?? 0);
}

export function rankChanges(arms: Arms[]): RankChange[] {
  const tasks = sharedTasks(arms);
  if (arms.length < 2 || tasks.length === 0) return [];
  const scores = arms.map(({ agent, before, after }) => ({
    agent,
    before: average(ratesOf(before, tasks)),
    after: average(ratesOf(after, tasks)),
  }));
  return scores
    .map((own) => ({
      agent: own.agent,
      before: 1 + scores.filter(({ before }) => before > own.before).length,
      after: 1 + scores.filter(({ after }) => after > own.after).length,
    }))
    .sort((a, b) => a.before - b.before);
}

export function shifts(arms: Arms[], test: TaskTest): Shift[] {
  return pairsOf(arms).flatMap(([one, other]) => {
    const tasks = sharedTasks([one, other]);
    if (tasks.length === 0) return [];
    const shift = shiftOf(one, other, tasks, test);
    return shift.gapBefore >= 0 ? shift : shiftOf(other, one, tasks, test);
  });
}

function shiftOf(a: Arms, b: Arms, tasks: string[], test: TaskTest): Shift {
  const gaps = (side: "before" | "after"): number[] => {
    const behind = ratesOf(b[side], tasks);
    return ratesOf(a[side], tasks).map((rate, at) => rate - (behind[at] ?? 0));
  };
  const before = gaps("before");
  const after = gaps("after");
  const moves = after.map((gap, at) => gap - (before[at] ?? 0));
  // A gap can move by two whole tasks, and the interval of a difference reaches only to one.
  const halves = moves.map((move) => move / 2);
  const { low, high } = differenceInterval(momentsOf(halves));
  const attemptsIn = (arm: Arm): number => sum(tasks.map((task) => arm.get(task)?.attempts ?? 0));
  return {
    a: a.agent,
    b: b.agent,
    tasks: tasks.length,
    gapBefore: average(before),
    gapAfter: average(after),
    shift: average(moves),
    interval: { low: 2 * low, high: 2 * high },
    p: test(tasks, halves, [a.before, a.after, b.before, b.after].map(attemptsIn)),
  };
}
