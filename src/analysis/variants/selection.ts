import type { ResultTask } from "../../domain/results.js";
import { type Interval, rateInterval } from "../../stats/interval.js";
import { mean, median } from "../../stats/summary.js";
import type { Arm } from "./contrast.js";

export interface TaskGroup {
  tasks: number;
  /** On the original request, averaged over the agents. Null where none of the tasks has been run. */
  solveRate: number | null;
  interval: Interval | null;
  /** Lines in the human's fix. */
  medianSize: number | null;
}

/** The tasks that have a variant beside those that do not, to show whether its findings rest on the easy ones. */
export interface VariantCoverage {
  kept: TaskGroup;
  excluded: TaskGroup;
}

export function selectionOf(
  tasks: ResultTask[],
  kept: ReadonlySet<string>,
  originals: Arm[],
): VariantCoverage {
  const group = (members: ResultTask[]): TaskGroup => {
    const rates = members.flatMap(
      ({ id }) => mean(originals.flatMap((arm) => arm.get(id)?.rate ?? [])) ?? [],
    );
    return {
      tasks: members.length,
      solveRate: mean(rates),
      interval: rates.length > 0 ? rateInterval(rates) : null,
      medianSize: median(members.flatMap(({ size }) => size ?? [])),
    };
  };
  return {
    kept: group(tasks.filter(({ id }) => kept.has(id))),
    excluded: group(tasks.filter(({ id }) => !kept.has(id))),
  };
}
