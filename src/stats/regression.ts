import { sum } from "./summary.js";

export interface FittedLine {
  slope: number;
  /** Pearson's r, from -1 to 1. */
  correlation: number;
}

const NO_SPREAD = 1e-18;

/**
 * The least-squares line through the points. Null where x never varies.
 *
 * @example fitLine([1, 2, 3], [2, 4, 6]) // slope 2, correlation 1
 */
export function fitLine(xs: readonly number[], ys: readonly number[]): FittedLine | null {
  const meanX = sum(xs) / xs.length;
  const meanY = sum(ys) / ys.length;
  let xx = 0;
  let xy = 0;
  let yy = 0;
  for (let point = 0; point < xs.length; point++) {
    const x = (xs[point] ?? 0) - meanX;
    const y = (ys[point] ?? 0) - meanY;
    xx += x * x;
    xy += x * y;
    yy += y * y;
  }
  if (xx < NO_SPREAD) return null;
  return { slope: xy / xx, correlation: yy < NO_SPREAD ? 0 : xy / Math.sqrt(xx * yy) };
}
