// needs: time

import { expect, test } from "vitest";
import { analyseAblation } from "../../src/analysis/ablation.js";
import { comparePair } from "../../src/analysis/comparison/pair.js";
import { gateFindings, isHeldBack } from "../../src/analysis/decision/gate.js";
import { matrixOf } from "../../src/analysis/matrix.js";
import { analyse } from "../../src/report/findings.js";
import { seededRandom } from "../../src/stats/random.js";
import { drawn, simulated, taskName, times } from "../support/results.js";

const shareOf = (runs, happens) => times(runs, happens).filter(Boolean).length / runs;
const part = (results, keep) => ({ ...results, observations: results.observations.filter(keep) });
const separates = (results) => comparePair(...matrixOf(results).rows).separable;

test("equal agents are told apart at most 1 time in 20, however often tasks and attempts are added", () => {
  const random = seededRandom(1);
  const looks = [1, 2, 3].flatMap((attempts) => times(9, (step) => [20 + 10 * step, attempts]));
  const alarms = (growing) =>
    shareOf(300, () => {
      const whole = {
        ...simulated({ a: () => 0.5, b: () => 0.5 }, { tasks: 100, attempts: 3, random }),
        growing,
      };
      return looks.some(([tasks, attempts]) =>
        separates(part(whole, ({ task, attempt }) => task < taskName(tasks) && attempt <= attempts)),
      );
    });
  const [once, growing] = [alarms(false), alarms(true)];
  expect(once).toBeGreaterThan(0.1);
  expect(growing).toBeLessThanOrEqual(0.05);
});

test("in a store it takes seven tasks to none, and in a file six", () => {
  const winner = (tasks, growing) =>
    analyse(drawn({ a: "1".repeat(tasks), b: "0".repeat(tasks) }, { growing })).decision.winner;
  expect([winner(6, false), winner(6, true), winner(7, true)]).toEqual(["a", null, "a"]);
});

test("five tasks from each of eight pieces of work are eight pieces of evidence", () => {
  const random = seededRandom(1);
  const agent = () => {
    const chances = times(8, () => (random() < 0.5 ? 0.05 : 0.95));
    return (column) => chances[Math.floor(column / 5)];
  };
  const alarms = (workOf) =>
    shareOf(400, () => {
      const results = simulated({ a: agent(), b: agent() }, { tasks: 40, random });
      return separates({
        ...results,
        growing: true,
        tasks: results.tasks.map((task, at) => ({ ...task, work: workOf(at) })),
      });
    });
  const [apart, joined] = [alarms(String), alarms((at) => String(Math.floor(at / 5)))];
  expect(apart).toBeGreaterThan(0.1);
  expect(joined).toBeLessThanOrEqual(0.05);
});

/** Whether any of ten candidates in turn gets the claim. `edit` gives a candidate's chances, from the last gate. */
function anyOfTen(random, margin, edit, isClaimed) {
  const old = (column) => 0.3 + 0.5 * ((column % 10) / 9);
  const baseline = simulated({ old }, { tasks: 60, random });
  let last;
  return times(10, (tried) => tried + 1).some((candidates) => {
    const next = simulated({ next: edit(old, last) }, { tasks: 60, random });
    const results = {
      ...baseline,
      growing: true,
      observations: [...baseline.observations, ...next.observations],
    };
    last = gateFindings(results, { baseline: "old", candidate: "next", margin }, candidates);
    return isClaimed(last);
  });
}

test("gating ten edits in turn finds a false gain or a false pass at most 1 time in 20", () => {
  const random = seededRandom(1);
  // Its author has written the answers to every task that the gate will name into the instructions.
  const open = times(60, (column) => !isHeldBack({ id: taskName(column) }));
  const tuned = (old, last) => (column) => (last && open[column] ? 1 : old(column));
  const shares = [
    shareOf(100, () =>
      anyOfTen(
        random,
        0.1,
        (old) => old,
        ({ gainEstablished }) => gainEstablished,
      ),
    ),
    shareOf(100, () => anyOfTen(random, 0.1, tuned, ({ gainEstablished }) => gainEstablished)),
    shareOf(100, () =>
      anyOfTen(
        random,
        0.15,
        (old) => (column) => old(column) - 0.15,
        ({ verdict }) => verdict === "pass",
      ),
    ),
  ];
  for (const share of shares) expect(share).toBeLessThanOrEqual(0.05);
});

test("a useless part helps or hurts at most 1 time in 20, however often tasks are added", () => {
  const random = seededRandom(1);
  const trials = () => times(100, (at) => ({ task: taskName(at), resolved: random() < 0.5, cost: null }));
  const share = shareOf(300, () => {
    const [whole, less] = [trials(), trials()];
    return times(9, (step) => 20 + 10 * step).some(
      (tasks) =>
        analyseAblation(whole.slice(0, tasks), new Map([["hook:h", less.slice(0, tasks)]])).parts[0]
          .verdict !== "unclear",
    );
  });
  expect(share).toBeLessThanOrEqual(0.05);
});
