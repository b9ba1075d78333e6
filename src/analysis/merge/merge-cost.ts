import { ALPHA, normalQuantile } from "../../stats/distributions.js";
import { type Interval, meanInterval } from "../../stats/interval.js";
import type { Estimate } from "../../stats/mover.js";
import { mean, sum } from "../../stats/summary.js";
import { blindSeconds, type MergeRate } from "./merge-rate.js";
import { membersOf, type Stratum } from "./sample.js";

/** What the team says that things cost, in US dollars. */
export interface Economics {
  /** What a clean merge is worth. */
  worth?: number | undefined;
  /** An hour of a reviewer's time. */
  reviewerRate?: number | undefined;
  /** A month of a seat, for every agent or by name. It takes the place of that agent's metered cost. */
  seatPrice?: number | Record<string, number> | undefined;
  /** The tasks that one seat is given in a month. */
  tasksPerSeat: number;
}

export interface MergeCost {
  /** US dollars a task for the agent: metered, or its share of a seat. */
  agent: number;
  /** US dollars a task for reading its patch. Null without a `reviewerRate`. */
  review: number | null;
  /** Null where no patch was clean. */
  perCleanMerge: number | null;
  /** Over the merge rate's interval. The top is null where that reaches zero. */
  perCleanMergeInterval: { low: number; high: number | null };
  /** Merge rate × worth − cost, in US dollars a task. Null without a `worth`. */
  value: Estimate | null;
  valueVariance: number | null;
}

const SECONDS_IN_HOUR = 3600;

/** Null where the merge rate, a price or the review time is unknown. */
export function mergeCostOf(
  name: string,
  strata: Stratum[],
  { rate, variance, interval }: MergeRate,
  economics: Economics,
): MergeCost | null {
  const { worth, reviewerRate } = economics;
  const agent = agentCost(name, strata, economics);
  const review = reviewerRate === undefined ? exactly(0) : reviewCost(strata, reviewerRate);
  if (rate === null || agent === null || review === null) return null;
  const total = agent.value + review.value;
  const reach = Math.hypot(agent.reach, review.reach);
  return {
    agent: agent.value,
    review: reviewerRate === undefined ? null : review.value,
    perCleanMerge: rate > 0 ? total / rate : null,
    perCleanMergeInterval: {
      low: total / interval.high,
      high: interval.low > 0 ? total / interval.low : null,
    },
    value: worth === undefined ? null : netValue(rate, interval, worth, { value: total, reach }),
    valueVariance:
      worth === undefined ? null : worth ** 2 * (variance ?? 0) + (reach / normalQuantile(ALPHA / 2)) ** 2,
  };
}

/** An amount, and how far its interval reaches on each side. */
interface Amount {
  value: number;
  reach: number;
}

function exactly(value: number): Amount {
  return { value, reach: 0 };
}

function netValue(rate: number, interval: Interval, worth: number, cost: Amount): Estimate {
  const value = rate * worth - cost.value;
  return {
    value,
    low: value - Math.hypot((rate - interval.low) * worth, cost.reach),
    high: value + Math.hypot((interval.high - rate) * worth, cost.reach),
  };
}

/** One task's share of the agent's seat, if it has one. */
export function seatCost(
  name: string,
  { seatPrice, tasksPerSeat }: Pick<Economics, "seatPrice" | "tasksPerSeat">,
): number | undefined {
  const seat = typeof seatPrice === "object" ? new Map(Object.entries(seatPrice)).get(name) : seatPrice;
  return seat === undefined ? undefined : seat / tasksPerSeat;
}

function agentCost(name: string, strata: Stratum[], economics: Economics): Amount | null {
  const seat = seatCost(name, economics);
  if (seat !== undefined) return exactly(seat);
  const costs = membersOf(strata).map(({ cost }) => cost);
  return costs.every((cost) => cost !== null) ? averaged(costs) : null;
}

/** Each stratum's mean time by its share of the patches, since the sample is not in proportion. */
function reviewCost(strata: Stratum[], reviewerRate: number): Amount | null {
  const patches = membersOf(strata).length;
  const read = strata.filter(({ kind }) => kind !== "empty");
  const overall = averaged(read.flatMap(({ sample }) => blindSeconds(sample)));
  if (overall === null) return read.length === 0 ? exactly(0) : null;
  const seconds = read.map(
    ({ members, sample }) => members.length * (mean(blindSeconds(sample)) ?? overall.value),
  );
  const price = reviewerRate / SECONDS_IN_HOUR;
  return { value: (sum(seconds) / patches) * price, reach: overall.reach * price };
}

/** A single value says nothing of its spread, and is taken to be uncertain by its own size. */
function averaged(values: number[]): Amount | null {
  const value = mean(values);
  return value === null ? null : { value, reach: (meanInterval(values)?.high ?? 2 * value) - value };
}
