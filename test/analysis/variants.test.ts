import { expect, test } from "vitest";
import { analyseVariants } from "../../src/analysis/variants/variants.js";
import { variantsSection } from "../../src/report/sections/variants.js";
import { seededRandom } from "../../src/stats/random.js";

/** Each agent's outcomes, a character a task: 1 solved, 0 failed, ? unscored, and a space for no such variant. */
function wording(name, outcomes, { cost = 1, steps = 10 } = {}) {
  const cells = Object.entries(outcomes).flatMap(([system, line]) =>
    [...line].flatMap((mark, at) =>
      mark === " "
        ? []
        : { system, task: `t${at}`, attempt: 1, resolved: mark === "?" ? null : mark === "1", cost, steps },
    ),
  );
  return { name, texts: new Map(cells.map(({ task }) => [task, name])), observations: cells };
}

function study(original, variants, rest = {}) {
  const tasks = [...original.texts.keys()].map((id, at) => ({
    id,
    type: at < 8 ? "bug" : "feature",
    size: at + 1,
  }));
  const agents = [...new Set(original.observations.map(({ system }) => system))];
  return analyseVariants({ agents, tasks, original, variants, ablations: [], remedies: [], ...rest });
}

const ORIGINAL = wording("original", { a: "111111111111", b: "111111110000" });

test("drops are paired, split by type and corrected, with the change in cost and steps", () => {
  const { drops } = study(ORIGINAL, [
    wording("short", { a: "00000000111?", b: "111111100000" }, { cost: 1.5, steps: 9 }),
  ]);
  expect(drops).toMatchObject([
    {
      agent: "a",
      type: "all",
      tasks: 11,
      drop: expect.closeTo(8 / 11),
      p: expect.closeTo(2 / 256, 6),
      correctedP: expect.closeTo(4 / 256, 6),
      established: true,
      cost: { change: 0.5 },
      steps: { change: -0.1 },
    },
    { agent: "b", type: "all", tasks: 12, drop: expect.closeTo(1 / 12), established: false },
    { agent: "a", type: "bug", tasks: 8, drop: 1 },
    { agent: "b", type: "bug", tasks: 8, drop: 1 / 8 },
    { agent: "a", type: "feature", tasks: 3, drop: 0 },
    { agent: "b", type: "feature", tasks: 4, drop: 0 },
  ]);
});

test("one lucky attempt at a variant establishes no gain over ten at the original", () => {
  const attempts = Array.from({ length: 10 }, (_, attempt) =>
    wording("original", { a: attempt === 0 ? "0000000011" : "1111111111" }),
  );
  const original = { ...attempts[0], observations: attempts.flatMap(({ observations }) => observations) };
  const { drops } = study(original, [wording("short", { a: "1111111111" })]);
  expect(drops[0]).toMatchObject({ drop: expect.closeTo(-0.08), established: false });
});

test("a change of rank comes with the shift in the gap", () => {
  const found = study(ORIGINAL, [wording("short", { a: "000000001111", b: "111111110000" })]);
  expect(found.variants[0].ranks).toEqual([
    { agent: "a", before: 1, after: 2 },
    { agent: "b", before: 2, after: 1 },
  ]);
  expect(found.shifts).toMatchObject([{ a: "a", b: "b", shift: expect.closeTo(-8 / 12), established: true }]);
  expect(variantsSection({ variants: found })[0].notes.join(" ")).toMatch(
    /a goes from 1 to 2.*shifts by -66.7 points/,
  );
});

test("the headline does not deny a drop that is established on bugs alone", () => {
  const found = study(wording("original", { a: "111111110000" }), [wording("short", { a: "000000001111" })]);
  expect(variantsSection({ variants: found })[0].text[0]).toMatch(
    /but this is: on bugs, a loses 100.0 points with short/,
  );
});

test("the tasks that have a variant are set beside those that do not", () => {
  const { variants } = study(ORIGINAL, [wording("short", { a: "11111111    ", b: "11111111    " })]);
  expect(variants[0].selection).toMatchObject({
    kept: { tasks: 8, solveRate: 1, medianSize: 4.5 },
    excluded: { tasks: 4, solveRate: 0.5, medianSize: 10.5 },
  });
});

test("a variant that reads like the original is not reported as harmless", () => {
  const found = study(ORIGINAL, [{ ...ORIGINAL, name: "minimal" }]);
  expect(found.drops).toEqual([]);
  expect(variantsSection({ variants: found })[0].text).toEqual([
    "The original reads the same as minimal on every task.",
  ]);
});

test("the interval of a shift holds the true one, and wording that changes nothing raises few alarms", () => {
  const random = seededRandom(1);
  const line = (rate) => Array.from({ length: 20 }, () => (random() < rate ? "1" : "0")).join("");
  const runs = Array.from({ length: 400 }, () => {
    const original = wording("original", { a: line(0.9), b: line(0.2) });
    const variant = (name, a) => wording(name, { a: line(a), b: line(0.2) });
    const [{ a, interval }] = study(original, [variant("worse", 0.5)]).shifts;
    const harmless = study(original, [variant("x", 0.9), variant("y", 0.9)]).drops;
    const truth = a === "a" ? -0.4 : 0.4;
    return {
      covered: interval.low <= truth && truth <= interval.high,
      alarm: harmless.some(({ type, established }) => type === "all" && established),
    };
  });
  expect(runs.filter(({ covered }) => covered).length / runs.length).toBeGreaterThanOrEqual(0.94);
  expect(runs.filter(({ alarm }) => alarm).length / runs.length).toBeLessThanOrEqual(0.05);
});
