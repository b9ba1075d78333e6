// needs: time

import { beforeEach, expect, test } from "vitest";
import { saidAndReal } from "../../src/analysis/decision/replay.js";
import { needsReferenceData } from "../support/folders.js";
import { BASES, openHands, replayed, terminalBench, verified } from "../support/picks.js";

beforeEach(needsReferenceData);

// Said and real, by NumPy: the loss in points, the chance of being the best, and that of being near it.
test.each([
  ["Verified", verified, 134, [0.99, 0.68, 0.77, 0.86, 0.92, 0.95]],
  ["Verified", verified, 60, [1.34, 1.26, 0.64, 0.7, 0.9, 0.9]],
  ["Verified", verified, 10, [1.54, 0.92, 0.55, 0.49, 0.89, 1]],
  ["Terminal-Bench 2", terminalBench, 83, [0.99, 0.91, 0.78, 0.83, 0.92, 0.92]],
  ["Terminal-Bench 2", terminalBench, 20, [1.9, 1.71, 0.59, 0.54, 0.84, 0.86]],
])("three of %s's best on 30 tasks, at one attempt (%#)", async (_, read, top, expected) => {
  const pool = (await read()).slice(0, top);
  const { said, real } = saidAndReal(replayed(pool, { repeats: 2000, once: true, resample: true }));
  const found = ["expectedLoss", "chanceBest", "chanceNearBest"].flatMap((key) => [said[key], real[key]]);
  for (const [at, figure] of found.entries()) {
    if (at < 2) expect(Math.abs(figure * 100 - expected[at])).toBeLessThan(0.25);
    else expect(Math.abs(figure - expected[at])).toBeLessThan(0.05);
  }
});

test.each(Object.keys(BASES))(
  "%s: the chance of being near the best is at most 5 points too hopeful",
  async (basis) => {
    // Ten tasks come nearest to the limit, and need more replays to tell which side they are on.
    for (const draw of [2, 3]) {
      const { said, real, thirds } = saidAndReal(
        await BASES[basis]({ draw, repeats: basis === "10 tasks" ? 12_000 : 1500 }),
      );
      expect(said.chanceNearBest - real.chanceNearBest).toBeLessThanOrEqual(0.05);
      for (const third of thirds) expect(third.said - third.real).toBeLessThanOrEqual(0.05);
    }
  },
);

test.each([
  ["multimodal", 10, 2.48, 1.06],
  ["multimodal", 30, 1.17, 0.71],
  ["swt", 10, 2.73, 1.27],
  ["swt", 30, 1.26, 0.89],
])(
  "Verified as a prior lowers the loss on %s at %i tasks, from about %f to %f",
  (name, tasks, before, after) => {
    const scores = openHands(/^swe-bench$/).map(({ name: system, score }) => ({ name: system, score }));
    const pool = openHands(new RegExp(name)).filter(
      (row) => scores.some((one) => one.name === row.name) && row.observations.length > 60,
    );
    const [plain, informed] = [undefined, { scores }].map(
      (prior) =>
        saidAndReal(replayed(pool, { tasks, prior, repeats: 1500, resample: true })).real.expectedLoss * 100,
    );
    expect(Math.abs(plain - before)).toBeLessThan(0.45);
    expect(Math.abs(informed - after)).toBeLessThan(0.3);
    expect(informed).toBeLessThan(plain * 0.85);
  },
);
