// needs: time

import { describe, expect, test } from "vitest";
import { Race } from "../../src/analysis/racing/race.js";
import { reviewOrder } from "../../src/review/order.js";
import { krippendorffAlpha } from "../../src/stats/krippendorff.js";
import { seededRandom } from "../../src/stats/random.js";
import { stratifiedRate } from "../../src/stats/stratified-rate.js";
import { mean } from "../../src/stats/summary.js";
import { times } from "../support/results.js";
import { findingsOn, orderOf, reviewOf, submission } from "../support/submissions.js";

test("strata sampled unevenly give the reference values", () => {
  const { rate, interval } = stratifiedRate([
    { size: 18, sampled: 3, successes: 0 },
    { size: 17, sampled: 7, successes: 1 },
    { size: 25, sampled: 10, successes: 9 },
  ]);
  expect([rate, interval.low, interval.high].map((value) => value.toFixed(4))).toEqual([
    "0.4155",
    "0.2311",
    "0.6190",
  ]);
});

test("a stratum with no review spans 0 to 1, and leaves the rate unknown", () => {
  const { rate, interval } = stratifiedRate([
    { size: 50, sampled: 10, successes: 0 },
    { size: 50, sampled: 0, successes: 0 },
  ]);
  expect(rate).toBeNull();
  expect(interval).toEqual({ low: 0, high: expect.closeTo(0.5 + 0.5 * 0.3085, 4) });
});

test("agreement matches Krippendorff's worked example, with its missing values", () => {
  const items = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"];
  expect(krippendorffAlpha(items.map((labels) => [...labels]))).toBeCloseTo(0.743, 3);
  expect(krippendorffAlpha([["a", "a"]])).toBeNull();
});

describe("in simulation, through the real order of review", () => {
  const RUNS = 600;
  // Chances that a patch is clean when its tests pass and when they fail, and that a clean one has a twin.
  test.each([
    { guide: "good", ifPass: 0.9, ifFail: 0.03, twin: 0, tasks: 40, read: 20 },
    { guide: "good", ifPass: 0.9, ifFail: 0.03, twin: 0, tasks: 20, read: 40 },
    { guide: "poor", ifPass: 0.5, ifFail: 0.45, twin: 0, tasks: 40, read: 20 },
    { guide: "poor", ifPass: 0.5, ifFail: 0.45, twin: 0, tasks: 60, read: 60 },
    { guide: "poor", ifPass: 0.5, ifFail: 0.45, twin: 0.8, tasks: 40, read: 20 },
  ])(
    "the interval covers 94% with tests a $guide guide: $read read, $tasks tasks, twins $twin",
    ({ ifPass, ifFail, twin, tasks, read }) => {
      const random = seededRandom(tasks + read);
      const truth = 0.55 * ifPass + 0.4 * ifFail;
      const attempt = (agent, task) => {
        const draw = random();
        if (draw > 0.95) return submission(agent, task, "empty", "");
        const [stratum, chance] = draw < 0.55 ? ["passed", ifPass] : ["failed", ifFail];
        if (random() >= chance) return submission(agent, task, stratum, `poor ${agent}`);
        return submission(agent, task, stratum, `clean ${random() < twin ? stratum : agent}`);
      };
      const runs = Array.from({ length: RUNS }, () => {
        const submissions = ["a", "b"].flatMap((agent) =>
          Array.from({ length: tasks }, (_, task) => attempt(agent, task)),
        );
        const reviews = orderOf(submissions, random)
          .slice(0, read)
          .map((draw) => reviewOf(draw));
        return findingsOn(submissions, reviews);
      });
      const estimates = runs.flatMap(({ agents }) => agents);
      const coverage =
        estimates.filter(({ interval }) => interval.low <= truth && truth <= interval.high).length /
        estimates.length;
      const rates = estimates.flatMap(({ rate }) => rate ?? []);
      const bias = rates.reduce((total, rate) => total + rate) / rates.length - truth;
      const alarms = runs.filter(({ decision }) => decision?.notSeparableFrom.length === 0).length / RUNS;
      expect(coverage).toBeGreaterThanOrEqual(0.94);
      expect(Math.abs(bias)).toBeLessThan(0.03);
      expect(alarms).toBeLessThanOrEqual(0.05);
    },
  );
});

test.each([
  { agents: 2, tasks: 60 },
  { agents: 4, tasks: 40 },
])(
  "after a race of $agents equal agents on $tasks tasks, the intervals hold and no lead is shown",
  (size) => {
    // The hardest case: a patch is clean just when it passes, so the luck that stops an agent is all in its rate.
    const random = seededRandom(1);
    const agents = times(size.agents, (agent) => `agent ${agent}`);
    const tasks = times(size.tasks, String);
    const runs = times(400, () => {
      const submissions = new Map();
      const race = new Race({ agents, tasks, attempts: 1, costCap: 1, futility: true });
      race.advance((task, agent) => {
        const resolved = random() < 0.5;
        const one = submission(
          agent,
          task,
          resolved ? "passed" : "failed",
          `${resolved ? "clean" : "poor"} ${agent}`,
        );
        submissions.set(one.id, { ...one, raced: true });
        return { resolved, cost: 1 };
      });
      const all = [...submissions.values()];
      const reviews = all.map(({ id, task, patch }) => reviewOf({ task, patch, drawnFor: id }));
      return { ...findingsOn(all, reviews, { favourite: race.leader }), race };
    });
    const covers = ({ interval }) => Number(interval.low <= 0.5 && interval.high >= 0.5);
    const stopped = runs.flatMap(({ agents, race }) => agents.filter(({ name }) => race.exitOf(name)));
    expect(mean(runs.flatMap((run) => run.agents).map(covers))).toBeGreaterThanOrEqual(0.95);
    expect(mean(stopped.map(covers))).toBeGreaterThanOrEqual(0.95);
    expect(
      mean(runs.map(({ decision }) => Number(decision?.notSeparableFrom.length === 0))),
    ).toBeLessThanOrEqual(0.05);
  },
);

test("reviews go to strata in proportion, and failed patches and the human's fix get half as many", () => {
  const submissions = ["a", null].flatMap((agent) =>
    Array.from({ length: 100 }, (_, task) =>
      submission(agent, task, agent && task < 25 ? "failed" : "passed", `${agent} ${task < 25}`),
    ),
  );
  const first = orderOf(submissions, seededRandom(1)).slice(0, 24);
  const count = (start) => first.filter(({ patch }) => patch.startsWith(start)).length;
  expect([count("a false"), count("a true"), count("null")]).toEqual([13, 2, 9]);
});

test("a new agent's rate is not made of the patches that it shares with a reviewed one", () => {
  const tasks = Array.from({ length: 20 }, (_, task) => task);
  const agent = (name) =>
    tasks.map((task) => submission(name, task, "passed", task % 2 ? "clean" : `poor ${name}`));
  const reviews = orderOf(agent("old"), seededRandom(1)).map((draw) => reviewOf(draw));
  const { agents, decision } = findingsOn([...agent("old"), ...agent("new")], reviews);
  expect(agents.map(({ name, rate }) => [name, rate])).toEqual([
    ["old", 0.5],
    ["new", null],
  ]);
  expect(decision).toBeNull();
});

test("a picked patch stays out of the rate, and can still be drawn", () => {
  const submissions = [submission("a", 1, "passed", "clean"), submission("a", 2, "failed", "poor")];
  const reviews = [reviewOf({ task: "2", patch: "poor", drawnFor: null })];
  expect(findingsOn(submissions, reviews).agents).toMatchObject([{ sampled: 0 }]);
  const draws = reviewOrder({ submissions, reviews, sentAway: new Set() }, "you", seededRandom(1));
  const all = [...reviews, ...draws.map((draw) => reviewOf(draw, { reviewer: "you" }))];
  expect(findingsOn(submissions, all)).toMatchObject({ agents: [{ rate: 0.5 }], picked: [] });
});

test("a short sitting reaches every stratum first", () => {
  const submissions = ["a", "b"].flatMap((agent) =>
    Array.from({ length: 20 }, (_, task) =>
      submission(agent, task, task < 15 ? "passed" : "failed", `clean ${agent}`),
    ),
  );
  const draws = reviewOrder({ submissions, reviews: [], sentAway: new Set() }, "me", seededRandom(1), 4);
  expect(draws.map(({ drawnFor }) => drawnFor).sort()).toEqual(["a/0", "a/15", "b/0", "b/15"]);
});

test("a recognised fix is no baseline, and a blind verdict stands over a recognised one", () => {
  const submissions = [submission("a", 1, "passed", "poor"), submission(null, 1, "untested", "clean")];
  const [known, blind] = [{ verdict: "clean", recognised: true }, { reviewer: "you" }];
  const draws = orderOf(submissions, seededRandom(1));
  const first = draws.map((draw) => reviewOf(draw, known));
  expect(findingsOn(submissions, first)).toMatchObject({
    human: null,
    agents: [{ rate: 1, reviewSeconds: [] }],
  });
  const both = [...first, ...draws.map((draw) => reviewOf(draw, blind))];
  expect(findingsOn(submissions, both)).toMatchObject({
    human: { rate: 1 },
    agents: [{ rate: 0 }],
  });
});
