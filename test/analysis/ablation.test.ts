import { expect, test } from "vitest";
import { analyseAblation, fewestTasksFor } from "../../src/analysis/ablation.js";
import { anytimeP } from "../../src/stats/anytime-test.js";

/** One attempt a character: 1 passed, 0 failed, and a space was not scored. */
const attempts = (outcomes, cost = 1) =>
  [...outcomes].flatMap((outcome, at) =>
    outcome === " " ? [] : [{ task: `t${at}`, resolved: outcome === "1", cost, uses: { "skill:a": 1 } }],
  );

test("a part is judged on the tasks that both sides were scored on, allowing for the number of parts", () => {
  const { parts } = analyseAblation(
    attempts("000000000 "),
    new Map([
      ["hook:h", attempts("1111111111", null)],
      ["skill:a", attempts("    11111 ")],
      ["instructions", []],
    ]),
  );
  const byName = Object.fromEntries(parts.map((part) => [part.part, part]));
  expect(byName["hook:h"]).toMatchObject({
    verdict: "hurts",
    tasks: 9,
    cost: null,
    passRate: { p: expect.closeTo(3 * anytimeP(Array(9).fill(1)), 6) },
  });
  expect(byName["skill:a"]).toMatchObject({
    verdict: "unclear",
    tasks: 5,
    cost: { difference: 0, established: false },
  });
  expect(byName.instructions).toMatchObject({ verdict: "unclear", tasks: 0, passRate: null });
});

test.each([1, 2, 10])("%i parts take just the fewest tasks that the plan names", (count) => {
  const verdictOn = (tasks) => {
    const without = Array.from({ length: count }, (_, at) => [`hook:${at}`, attempts("0".repeat(tasks))]);
    return analyseAblation(attempts("1".repeat(tasks)), new Map(without)).parts[0].verdict;
  };
  expect([verdictOn(fewestTasksFor(count) - 1), verdictOn(fewestTasksFor(count))]).toEqual([
    "unclear",
    "helps",
  ]);
});

test("tasks from one piece of work are one piece of evidence", () => {
  const verdictOf = (workOf) => {
    const whole = attempts("1".repeat(12)).map((one, at) => ({ ...one, work: workOf(at) }));
    return analyseAblation(whole, new Map([["hook:h", attempts("0".repeat(12))]])).parts[0].verdict;
  };
  expect([verdictOf(String), verdictOf((at) => String(at % 3))]).toEqual(["helps", "unclear"]);
});
