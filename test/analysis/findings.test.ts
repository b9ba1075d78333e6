import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/domain/errors.js";
import { analyse } from "../../src/report/findings.js";
import { noticesOf } from "../../src/report/notices.js";
import { outlineOf } from "../../src/report/sections.js";
import { drawn, taskName, times } from "../support/results.js";

const sections = (findings) => outlineOf({ ...findings, notices: [] }).sections;
const remarks = (findings) =>
  [
    ...noticesOf(findings, []).map(({ message }) => message),
    ...sections(findings).flatMap(({ notes = [] }) => notes),
  ].join(" ");
const everyWord = (findings) =>
  [...findings.conclusion, remarks(findings), ...(sections(findings)[0].tables?.[0].rows.flat() ?? [])].join(
    " ",
  );

describe("degenerate results", () => {
  test.each([
    ["nothing at all", {}, "nothing-scored", "There are no pass rates"],
    ["only errors", { a: "??", b: "??" }, "nothing-scored", "No trial has a verdict"],
    ["only controls", { reference: { line: "11", control: true } }, "nothing-scored", "Only controls"],
    ["one system", { a: "1101" }, "one-system", "a solves 75.0% of 4 tasks"],
    ["one task", { a: "1", b: "0" }, "not-separable", "no gap of any size could have been established"],
    ["all passes", { a: "111111111111", b: "111111111111" }, "not-separable", "may well be real"],
    ["all failures", { a: "000", b: "000" }, "nothing-solved", "No system solved any task"],
    ["no shared task", { a: "11--", b: "--10" }, "not-separable", "shares no scored task"],
  ])("%s", (_, lines, verdict, words) => {
    const { decision, conclusion } = analyse(drawn(lines));
    expect(decision).toMatchObject({ verdict, winner: null });
    expect(conclusion.join(" ")).toContain(words);
  });

  test("whatever the holes, figures are plain JSON, words are whole, and the order of rows is nothing", () => {
    const amount = fc.option(fc.integer({ min: 0, max: 3 }), { nil: undefined });
    const label = fc.option(fc.constantFrom("x", "y"), { nil: undefined });
    const line = fc
      .array(fc.stringMatching(/^[0011?-]{1,12}$/), { minLength: 1, maxLength: 3 })
      .map((runs) => runs.join(" "));
    const system = fc.record({ line, cost: amount, seconds: amount, model: label, harness: label });
    const options = fc.record(
      { top: fc.integer({ min: 1, max: 5 }), worth: fc.integer({ min: 1, max: 9 }) },
      { requiredKeys: [] },
    );
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom(..."abcde"), system), options, (systems, given) => {
        const results = drawn(systems);
        const findings = analyse(results, given);
        const { solvedByAll, solvedByNone, discordant, undetermined } = findings;
        expect(JSON.parse(JSON.stringify(findings))).toEqual(findings);
        expect(everyWord(findings)).not.toMatch(/NaN|undefined|null|Infinity|∞/);
        expect(solvedByAll + solvedByNone + discordant + undetermined).toBe(findings.tasks);
        for (const list of Object.values(results)) list.reverse();
        expect(analyse(results, given)).toEqual(findings);
      }),
      { seed: 1, numRuns: 400 },
    );
  });
});

test("attempts are averaged within a task, however many each has", () => {
  const [system] = analyse(drawn({ a: "10 1- 1- 0-" })).systems;
  expect(system).toMatchObject({ score: 0.375, tasks: 2, trials: 5 });
  expect(system.repeats[1]).toEqual({ k: 2, tasks: 1, passAtK: 1, passAllK: 0.5 });
});

test("equal scores are ordered by code point", () => {
  const names = ["😀", "～", "a", "Z"];
  const { systems } = analyse(drawn(Object.fromEntries(names.map((name) => [name, "10"]))));
  expect(systems.map(({ name }) => name)).toEqual(["Z", "a", "～", "😀"]);
});

test("a task with a missing score is solved neither by all nor by none", () => {
  expect(analyse(drawn({ a: "11011", b: "10001", c: "1?0??" }))).toMatchObject({
    solvedByAll: 1,
    solvedByNone: 1,
    discordant: 2,
    undetermined: 1,
  });
});

test("controls are shown apart and move no figure", () => {
  const agents = { a: "1100", b: "1010" };
  const reference = { line: "1110", control: true, harness: "reference" };
  const findings = analyse(drawn({ ...agents, reference }));
  expect(findings).toEqual({
    ...analyse(drawn(agents)),
    answer: expect.arrayContaining([
      ...analyse(drawn(agents)).answer,
      expect.stringMatching(/^The human's fix should solve every task.* where reference/),
    ]),
    controls: [expect.objectContaining({ score: 0.75 })],
  });
  expect(remarks(findings)).toContain("reference solved 3 of 4.");
});

test("an entry that calls itself the best of several attempts is flagged", () => {
  expect(remarks(analyse(drawn({ a: { line: "11", bestOfSeveral: true }, b: "10" })))).toContain(
    "not a true pass@1: a.",
  );
});

test("tasks are ranked by the pairs that they split, and one that only the weak solve is suspect", () => {
  const ladder = times(8, (rank) => [
    `s${rank}`,
    `${Number(rank >= 5)}${"1".repeat(9 - rank).padEnd(10, "0")}`,
  ]);
  const { taskRanking } = analyse(drawn(Object.fromEntries(ladder)));
  expect(taskRanking[0]).toMatchObject({ id: taskName(6), splits: 16, solveRate: 0.5 });
  expect(taskRanking.filter(({ suspect }) => suspect).map(({ id }) => id)).toEqual([taskName(0)]);
  expect(taskRanking.at(-1).splits).toBe(0);
});

describe("harnesses and models", () => {
  const entry = (harness, model, solved, date) => [
    `${harness}:${model}`,
    { harness, model, date, line: "1".repeat(solved).padEnd(40, "0") },
  ];
  const findings = analyse(
    drawn(
      Object.fromEntries([
        entry("rich", "new", 31, "2026-01-01"),
        entry("rich", "old", 29, "2025-07-02"),
        entry("bare", "new", 15),
        entry("bare", "old", 15),
        entry("lone", "other", 20),
      ]),
    ),
  );

  test("each effect is measured with the other factor held fixed, in a matrix with holes", () => {
    expect(findings.effects).toMatchObject([
      { factor: "harness", a: "rich", b: "bare", gap: 0.375, established: true },
      { factor: "model", a: "new", b: "old", gap: 0.025, established: false },
    ]);
    expect(findings.effects[1].within).toEqual([
      { level: "rich", gap: 0.05 },
      { level: "bare", gap: 0 },
    ]);
  });

  test("a model has its range, and a harness with dates its trend", () => {
    expect(findings.harnessRanges[0]).toMatchObject({ model: "new", range: 0.4, harnesses: 2 });
    expect(findings.trends).toMatchObject([{ harness: "rich", perYear: expect.closeTo(0.1, 3) }]);
    expect(remarks(findings)).toMatch(/2 dated entries moves by \+\d+\.\d points in \d+ days/);
  });
});

test("too many systems are refused unless --top cuts them", () => {
  const crowd = drawn(Object.fromEntries(times(501, (number) => [`s${number}`, "1"])));
  expect(() => analyse(crowd)).toThrow(InputError);
  expect(analyse(crowd, { top: 3 })).toMatchObject({ totalSystems: 501, systems: { length: 3 } });
});
