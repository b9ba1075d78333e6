import { groupBy } from "../domain/group-by.js";
import type { ResultTask } from "../domain/results.js";
import { type Interval, rateInterval } from "../stats/interval.js";
import { mean } from "../stats/summary.js";
import { at, type Row } from "./matrix.js";
import { byCodePoint } from "./order.js";

/** Pass rates within each kind of task. */
export interface Breakdown {
  feature: keyof typeof FEATURES;
  groups: {
    /** For `size`, a range of lines. Null pools the smallest groups. */
    name: string | null;
    tasks: number;
    systems: { name: string; score: number | null; interval: Interval }[];
  }[];
}

const SIZES = [
  { upTo: 10, name: "0-10" },
  { upTo: 50, name: "11-50" },
  { upTo: Infinity, name: "51+" },
];
const MOST_GROUPS = 6;

const FEATURES = {
  size: ({ size }: ResultTask) => SIZES.find(({ upTo }) => size !== undefined && size <= upTo)?.name,
  type: (task: ResultTask) => task.type,
  package: (task: ResultTask) => task.package,
  repository: (task: ResultTask) => task.repository,
};

/** One for each feature in which the tasks differ. */
export function breakdownsOf(tasks: ResultTask[], rows: Row[]): Breakdown[] {
  return (Object.keys(FEATURES) as Breakdown["feature"][])
    .map((feature) => ({
      feature,
      groups: groupsOf(tasks, feature).map(([name, columns]) => ({
        name,
        tasks: columns.length,
        systems: rows.map((row) => {
          const rates = columns.map((column) => at(row.rates, column)).filter((rate) => !Number.isNaN(rate));
          return { name: row.name, score: mean(rates), interval: rateInterval(rates) };
        }),
      })),
    }))
    .filter(({ groups }) => groups.length > 1);
}

/** Each group's columns. Sizes come smallest first; other groups come largest first, and the tail is pooled. */
function groupsOf(tasks: ResultTask[], feature: Breakdown["feature"]): [string | null, number[]][] {
  const values = tasks.map(FEATURES[feature]);
  const groups = [...groupBy(values.keys(), (column) => values[column])];
  const sizeRank = (name: string): number => SIZES.findIndex((size) => size.name === name);
  if (feature === "size") return groups.sort(([a], [b]) => sizeRank(a) - sizeRank(b));
  groups.sort(([a, inA], [b, inB]) => inB.length - inA.length || byCodePoint(a, b));
  if (groups.length <= MOST_GROUPS) return groups;
  const tail = groups.splice(MOST_GROUPS - 1);
  return [...groups, [null, tail.flatMap(([, columns]) => columns)]];
}
