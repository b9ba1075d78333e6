import { expect, test } from "vitest";
import { analyseAblation, fewestTasksFor } from "../../src/analysis/ablation.js";

/** One attempt a character: 1 passed, 0 failed, and a space was not scored. */
const attempts = (outcomes, cost = 1) =>
  [...outcomes].flatMap((outcome, at) =>
    outcome === " " ? [] : [{ task: `t${at}`, resolved: outcome === "1", cost, uses: { "skill:a": 1 } }],
  );

test("a part is judged on the tasks that both sides were scored on, allowing for the number of parts", () => {
  const { parts } = analyseAblation(
    attempts("00000000 "),
    new Map([
      ["hook:h", attempts("111111111", null)],
      ["skill:a", attempts("   11111 ")],
      ["instructions", []],
    ]),
  );
  const byName = Object.fromEntries(parts.map((part) => [part.part, part]));
  expect(byName["hook:h"]).toMatchObject({
    verdict: "hurts",
    tasks: 8,
    cost: null,
    passRate: { p: expect.closeTo(3 / 128, 6) },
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
