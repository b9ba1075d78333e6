import { groupBy } from "../../domain/group-by.js";
import type { Observation } from "../../domain/results.js";
import { differenceInterval, type Interval, meanInterval, momentsOf } from "../../stats/interval.js";
import { mean, sum } from "../../stats/summary.js";
import type { TaskTest } from "../comparison/design.js";
import { settled } from "../order.js";

/** One agent under one variant, task by task, with attempts averaged. Unscored attempts are left out. */
export type Arm = Map<string, { rate: number; attempts: number; cost: number | null; steps: number | null }>;

export function armOf(observations: Observation[], agent: string): Arm {
  const scored = observations.filter(({ system, resolved }) => system === agent && resolved !== null);
  return new Map(
    [...groupBy(scored, ({ task }) => task)].map(([task, attempts]) => [
      task,
      {
        rate: mean(attempts.map(({ resolved }) => Number(resolved))) ?? 0,
        attempts: attempts.length,
        cost: mean(attempts.flatMap(({ cost }) => cost ?? [])),
        steps: mean(attempts.flatMap(({ steps }) => steps ?? [])),
      },
    ]),
  );
}

/** As a fraction of the figure before: 0.06 is 6% more. */
export interface RelativeChange {
  change: number;
  interval: Interval | null;
}

/** Two arms on the tasks scored in both. */
export interface Contrast {
  tasks: number;
  before: number;
  after: number;
  /** `before` minus `after`. */
  drop: number;
  interval: Interval;
  p: number;
  /** Null where it is unknown, or was nothing before. */
  cost: RelativeChange | null;
  steps: RelativeChange | null;
}

/** Undefined when no task of `among` is scored in both. */
export function contrast(
  before: Arm,
  after: Arm,
  among: Iterable<string>,
  test: TaskTest,
): Contrast | undefined {
  const pairs = [...among].flatMap((task) => {
    const first = before.get(task);
    const second = after.get(task);
    return first && second ? { task, first, second } : [];
  });
  if (pairs.length === 0) return undefined;
  const drops = pairs.map(({ first, second }) => first.rate - second.rate);
  const attempts = [
    sum(pairs.map(({ first }) => first.attempts)),
    sum(pairs.map(({ second }) => second.attempts)),
  ];
  const changeIn = (measure: "cost" | "steps"): RelativeChange | null =>
    changeOf(pairs.map(({ first, second }) => [first[measure], second[measure]]));
  return {
    tasks: pairs.length,
    before: average(pairs.map(({ first }) => first.rate)),
    after: average(pairs.map(({ second }) => second.rate)),
    drop: average(drops),
    interval: differenceInterval(momentsOf(drops)),
    p: test(
      pairs.map(({ task }) => task),
      drops,
      attempts,
    ),
    cost: changeIn("cost"),
    steps: changeIn("steps"),
  };
}

export function average(values: number[]): number {
  return settled(mean(values) ?? 0);
}

function changeOf(pairs: (number | null)[][]): RelativeChange | null {
  const known = pairs.filter((pair): pair is [number, number] => !pair.includes(null));
  const base = mean(known.map(([first]) => first));
  if (!base) return null;
  const changes = known.map(([first, second]) => (second - first) / base);
  return { change: average(changes), interval: meanInterval(changes) };
}
