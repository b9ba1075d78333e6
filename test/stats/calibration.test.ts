// needs: time
import { describe, expect, test } from "vitest";
import { differenceInterval, momentsOf, rateInterval } from "../../src/stats/interval.js";
import { seededRandom } from "../../src/stats/random.js";
import { signFlip } from "../../src/stats/sign-flip.js";
import { mean } from "../../src/stats/summary.js";
import { times } from "../support/results.js";

const SAMPLES = 4000;
/** Two standard errors of a share near 5% or 95%. */
const SIMULATION_ERROR = 2 * Math.sqrt((0.05 * 0.95) / SAMPLES);

const coverage = (intervals, truth) =>
  mean(intervals.map(({ low, high }) => Number(low <= truth && truth <= high)));
const width = (intervals) => 100 * mean(intervals.map(({ low, high }) => high - low));
const taskMean = (chance, attempts, random) => mean(times(attempts, () => Number(random() < chance)));

describe.each([
  { tasks: 10, rateWidth: 59, gapWidth: 73 },
  { tasks: 30, rateWidth: 35, gapWidth: 35 },
  { tasks: 100, rateWidth: 19, gapWidth: 18 },
])("at $tasks tasks", ({ tasks, rateWidth, gapWidth }) => {
  test.each([0.02, 0.2, 0.5, 0.8, 1])("the interval of a rate of %f covers it", (rate) => {
    const random = seededRandom(1);
    const intervals = times(SAMPLES, () => rateInterval(times(tasks, () => Number(random() < rate))));
    expect(coverage(intervals, rate)).toBeGreaterThanOrEqual(0.94);
    if (rate === 0.5) expect(width(intervals)).toBeCloseTo(rateWidth, -0.1);
  });

  test("it covers with repeats too, on tasks that are mostly very easy or very hard", () => {
    const random = seededRandom(2);
    const sample = () => times(tasks, () => taskMean(random() < 0.5 ? 0.05 : 0.95, 3, random));
    expect(coverage(times(SAMPLES, sample).map(rateInterval), 0.5)).toBeGreaterThanOrEqual(0.94);
  });

  test.each([
    [0.1, 0.1],
    [0.15, 0.05],
    [0.2, 0],
    [0.4, 0.2],
    [0, 0],
  ])("the interval of a gap covers it where the sides alone solve %f and %f", (onlyA, onlyB) => {
    const random = seededRandom(3);
    const difference = (draw) => Number(draw < onlyA) - Number(draw >= 1 - onlyB);
    const intervals = times(SAMPLES, () =>
      differenceInterval(momentsOf(times(tasks, () => difference(random())))),
    );
    expect(coverage(intervals, onlyA - onlyB)).toBeGreaterThanOrEqual(0.94);
    if (onlyA === 0.1) expect(width(intervals)).toBeCloseTo(gapWidth, -0.1);
  });

  test.each([
    [1, 1],
    [3, 3],
    [1, 5],
  ])("identical systems with %i and %i attempts raise a false alarm at most 1 time in 20", (ours, theirs) => {
    const random = seededRandom(4);
    const difference = (chance) => taskMean(chance, ours, random) - taskMean(chance, theirs, random);
    const alarms = times(SAMPLES, () => Number(signFlip(times(tasks, () => difference(random()))) < 0.05));
    expect(mean(alarms)).toBeLessThanOrEqual(0.05 + SIMULATION_ERROR);
  });
});
