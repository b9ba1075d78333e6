import { percent } from "../../domain/figures.js";
import { rateRange } from "../../domain/phrases.js";
import type { Interval } from "../../stats/interval.js";
import type { Whisker } from "../../ui/charts/chart-data.js";

/** "62% (41% to 80%)". */
export function rateWithRange(rate: number | null, interval: Interval | null): string {
  return rate === null || interval === null ? "unknown" : `${percent(rate, 0)} (${rateRange(interval)})`;
}

export function rateWhisker(
  name: string,
  value: number | null,
  interval: Interval | null,
  digits = 0,
): Whisker {
  return { name, value, ...(interval ?? { low: 0, high: 1 }), label: percent(value, digits) };
}
