// needs: time

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { cleanRate, splitStrata, stratify } from "../../src/analysis/merge/sample.js";
import { groupBy } from "../../src/domain/group-by.js";
import { reviewForecast } from "../../src/review/forecast.js";
import { narrowingOrder } from "../../src/review/order.js";
import { isBeyondChance } from "../../src/stats/normal-mixture.js";
import { seededRandom, shuffled } from "../../src/stats/random.js";
import { stratifiedRate } from "../../src/stats/stratified-rate.js";
import { mean } from "../../src/stats/summary.js";
import { needsReferenceData, referenceData } from "../support/folders.js";
import { times } from "../support/results.js";
import { findingsOn, reviewOf, submission } from "../support/submissions.js";

const reviewsOf = (submissions) =>
  narrowingOrder(splitStrata(submissions, []), []).map((draw) => reviewOf(draw));
const patchOf = (agent, task, stratum, isClean, judged) => ({
  ...submission(agent, task, stratum, `${isClean ? "clean" : "poor"} ${agent}`),
  judged,
});
const verdict = (isClean) => (isClean ? "clean" : "rejected");

const JUDGES = {
  good: (isClean, random) => random() < 0.9 === isClean,
  useless: (_, random) => random() < 0.5,
  lenient: (isClean, random) => isClean || random() < 0.8,
  contrary: (isClean, random) => random() < 0.15 === isClean,
};

test.each(Object.keys(JUDGES))("a %s judge leaves the rate unbiased, and its interval holds", (name) => {
  const random = seededRandom(3);
  const truth = 0.7 * 0.6 + 0.3 * 0.05;
  const estimates = times(400, () => {
    const submissions = times(60, (task) => {
      const passed = random() < 0.7;
      const isClean = random() < (passed ? 0.6 : 0.05);
      return patchOf(
        "a",
        task,
        passed ? "passed" : "failed",
        isClean,
        verdict(JUDGES[name](isClean, random)),
      );
    });
    return cleanRate(stratify(submissions, reviewsOf(submissions).slice(0, 15)));
  });
  const covers = ({ interval }) => Number(interval.low <= truth && truth <= interval.high);
  expect(mean(estimates.map(covers))).toBeGreaterThanOrEqual(0.95);
  expect(Math.abs(mean(estimates.map(({ rate }) => rate)) - truth)).toBeLessThan(0.02);
});

test("reviews from before the judge ran all count, even where none is of a doubted patch", () => {
  const before = times(30, (task) => patchOf("a", task, "passed", task % 3 > 0));
  const reviews = reviewsOf(before).slice(0, 12);
  const after = (isDoubted) =>
    findingsOn(
      before.map((one, task) => ({ ...one, judged: verdict(!isDoubted(task)) })),
      reviews,
    ).agents[0];
  expect(after((task) => task % 3 === 0)).toMatchObject({ sampled: 12, rate: expect.closeTo(2 / 3) });
  expect(after((task) => task > 25)).toEqual(findingsOn(before, reviews).agents[0]);
});

test("putting off every doubted patch gives no rate", () => {
  const submissions = times(30, (task) => patchOf("a", task, "passed", task % 3 > 0, verdict(task % 3 > 0)));
  const reviews = reviewsOf(submissions).filter((review) => review.verdict === "clean");
  expect(findingsOn(submissions, reviews).agents[0].rate).toBeNull();
});

test("looking after every review shows a lead between equal agents in under 5% of cases", () => {
  const random = seededRandom(5);
  const claims = times(400, () => {
    const clean = [0, 0];
    return times(200, (at) => {
      const [a, b] = [0, 1].map((agent) => {
        clean[agent] += Number(random() < 0.5);
        return stratifiedRate([{ size: 200, sampled: at + 1, successes: clean[agent] }], () => ({
          low: 0,
          high: 1,
        }));
      });
      return isBeyondChance(
        { value: Math.abs(a.rate - b.rate), error: Math.sqrt(a.variance + b.variance), sampled: at + 1 },
        0.05,
      );
    }).includes(true);
  });
  expect(mean(claims.map(Number))).toBeLessThanOrEqual(0.05);
});

test("a lead that one look would call established is not, and a racer that was stopped has no rate", () => {
  const submissions = Object.entries({ a: 27, b: 16 }).flatMap(([agent, clean]) =>
    times(40, (task) => ({ ...patchOf(agent, task, "passed", task < clean), raced: true })),
  );
  const { agents, decision } = findingsOn(submissions, reviewsOf(submissions), { stopped: ["b"] });
  expect(decision).toMatchObject({ pick: "a", notSeparableFrom: ["b"] });
  expect(agents).toMatchObject([
    { rate: 27 / 40 },
    { rate: null, stopped: true, cost: { perCleanMerge: null } },
  ]);
});

test("tasks from one piece of work are one piece of evidence", () => {
  const decide = (workOf) => {
    const submissions = Object.entries({ a: 35, b: 15 }).flatMap(([agent, clean]) =>
      times(40, (task) => ({ ...patchOf(agent, task, "passed", task < clean), work: workOf(task) })),
    );
    return findingsOn(submissions, reviewsOf(submissions)).decision.established;
  };
  expect([decide(() => undefined), decide((task) => `work ${Math.floor(task / 5)}`)]).toEqual([true, false]);
});

test("the forecast is shorter for agents that are far apart, and ends once they are read", () => {
  const pair = (passes) =>
    [45, passes].flatMap((count, agent) =>
      times(60, (task) => patchOf(`agent ${agent}`, task, task < count ? "passed" : "failed", task % 2)),
    );
  const [close, apart] = [pair(44), pair(10)].map((submissions) =>
    reviewForecast({ submissions, reviews: [] }),
  );
  expect(apart.reviews).toBeGreaterThanOrEqual(20);
  expect(close.reviews).toBeGreaterThan(apart.reviews);
  expect(close.sentence).toContain(`about ${close.reviews * 3} minutes`);
  expect(reviewForecast({ submissions: pair(44), reviews: reviewsOf(pair(44)) }).reviews).toBe(0);
});

test("on DevAI, a real judge saves a fifth of the reviews or more", (context) => {
  needsReferenceData(context);
  const rows = readFileSync(referenceData("reviews", "devai.csv"), "utf8").trim().split(/\r?\n/).slice(1);
  const cells = [
    ...groupBy(
      rows.map((row) => row.split(",")),
      ([system, task]) => `${system} ${task}`,
    ).values(),
  ];
  const isMet = (cell, column) => mean(cell.map((row) => Number(row[column] === "True"))) >= 0.5;
  const all = cells.map((cell) =>
    patchOf(cell[0][0], cell[0][1], "untested", isMet(cell, 4), verdict(isMet(cell, 3))),
  );
  const truth = (agent) =>
    mean(all.filter((one) => one.agent === agent).map(({ patch }) => Number(patch.startsWith("clean"))));
  const random = seededRandom(7);
  const measured = (submissions, counts) => {
    const runs = times(100, () => {
      const drawn = shuffled(submissions, random);
      const reviews = reviewsOf(drawn);
      return counts.map((count) =>
        [...groupBy(stratify(drawn, reviews.slice(0, count)), ({ agent }) => agent)].map(([agent, own]) => {
          const { rate, interval } = cleanRate(own);
          return { width: interval.high - interval.low, error: (rate - truth(agent)) ** 2 };
        }),
      );
    });
    const meanOf = (key, at) => mean(runs.flatMap((run) => run[at]).map((one) => one[key]));
    return counts.map((count, at) => ({ count, width: meanOf("width", at), error: meanOf("error", at) }));
  };
  const [plain] = measured(
    all.map((one) => ({ ...one, judged: undefined })),
    [60],
  );
  const judged = measured(all, [36, 39, 42, 45, 48, 51]);
  const matching = (key) => judged.find((one) => one[key] <= plain[key])?.count;
  expect(matching("width")).toBeLessThanOrEqual(48);
  expect(matching("error")).toBeLessThanOrEqual(48);
});
