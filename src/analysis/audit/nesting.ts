import { median } from "../../stats/summary.js";
import type { Overlap } from "../comparison/pair.js";

/** Whether stronger systems solve what weaker ones do, or each has its own speciality. */
export interface Nesting {
  /** Over pairs of unequal score: the share of the weaker's solves that the stronger has too. */
  median: number | null;
  /** What that share would be if solves were unrelated: the stronger's score. */
  baseline: number | null;
}

export function nestingOf(overlaps: Overlap[]): Nesting {
  const shares: number[] = [];
  const baselines: number[] = [];
  for (const { sum, count, solvedByA, solvedByBoth } of overlaps) {
    const weaker = Math.min(solvedByA, solvedByA - sum);
    if (sum === 0 || weaker < 1e-9) continue;
    shares.push(solvedByBoth / weaker);
    baselines.push((weaker + Math.abs(sum)) / count);
  }
  return { median: median(shares), baseline: median(baselines) };
}
