import type { ResultTask } from "../../domain/results.js";
import { type Interval, rateInterval } from "../../stats/interval.js";
import { type Estimate, gapBetween } from "../../stats/mover.js";
import { type Arm, average } from "../variants/contrast.js";

export interface Rate {
  tasks: number;
  /** Null where there is no task. */
  rate: number | null;
  interval: Interval | null;
}

export function rateOn(arm: Arm, tasks: string[]): Rate {
  const rates = tasks.flatMap((task) => arm.get(task)?.rate ?? []);
  if (rates.length === 0) return { tasks: 0, rate: null, interval: null };
  return { tasks: rates.length, rate: average(rates), interval: rateInterval(rates) };
}

export interface Exposure {
  agent: string;
  cutoff: string;
  /** The tasks that landed by the end of the cutoff, whose fixes the model may have read. */
  older: string[];
  before: Rate;
  after: Rate;
  /** `before` minus `after`. They are different tasks, so one side may simply be easier. */
  gap: Estimate | null;
}

export function exposureOf(agent: string, cutoff: string, arm: Arm, tasks: ResultTask[]): Exposure {
  const dated = tasks.flatMap(({ id, date }) =>
    date && arm.has(id) ? { id, isOlder: date.slice(0, cutoff.length) <= cutoff } : [],
  );
  const older = dated.flatMap(({ id, isOlder }) => (isOlder ? id : []));
  const newer = dated.flatMap(({ id, isOlder }) => (isOlder ? [] : id));
  const before = rateOn(arm, older);
  const after = rateOn(arm, newer);
  const first = estimateOf(before);
  const second = estimateOf(after);
  return { agent, cutoff, older, before, after, gap: first && second ? gapBetween(first, second) : null };
}

function estimateOf({ rate, interval }: Rate): Estimate | undefined {
  return rate !== null && interval ? { value: rate, ...interval } : undefined;
}
