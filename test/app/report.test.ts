import { expect, test } from "vitest";
import { report } from "../../src/app/report.js";
import { analyse } from "../../src/report/findings.js";
import { mergerate } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { drawn, taskName } from "../support/results.js";
import { storedTrials } from "../support/stored-trials.js";

const scores = ({ systems }) => Object.fromEntries(systems.map(({ name, score }) => [name, score]));

test("report gives the findings that an audit of the same verdicts gives", async () => {
  await using place = storedTrials();
  const lines = {
    a: { line: "1111?10 1101110", cost: 2, seconds: 9 },
    b: { line: "1001100 0001100", cost: 1, seconds: 5 },
  };
  place.add(lines);
  const { decision, adjacent, oracle, taskRanking, conclusion } = analyse(drawn(lines, { growing: true }), {
    noun: "agent",
  });
  const findings = await report(place.options);
  expect(findings).toMatchObject({ decision, adjacent, oracle, taskRanking, conclusion });
  expect(findings.systems[0].unscored.causes).toEqual([{ cause: "HTTP 500", trials: 1 }]);
  expect(findings.grid.rows[4].cells[0]).toEqual({ passes: 1, scored: 1, unscored: 1 });
});

test("dropped, reworded, rebuilt and review-only tasks leave the rates, and a stale grading is no verdict", async () => {
  await using place = storedTrials();
  place.add({ a: "0000011" });
  const { recipe } = place.store.tasks.get(taskName(0));
  place.editTask(taskName(0), { dropped: true });
  place.editTask(taskName(1), { request: "Said another way" });
  place.editTask(taskName(2), { recipe: { ...recipe, image: "another" } });
  place.editTask(taskName(3), { gradedBy: "review" });
  place.editTask(taskName(4), { failToPass: ["a new test"] });
  expect(await report(place.options)).toMatchObject({
    systems: [{ score: 1, tasks: 2, unscored: { trials: 1 } }],
    leftOut: { outdated: 3, reviewOnly: 1 },
  });
});

test("trials chosen on earlier results never enter a plain rate", async () => {
  await using place = storedTrials();
  place.add({ a: "10--", b: "01--" });
  place.add({ a: "--11" }, "race");
  place.add({ a: "---- -1--", b: "---- -1--" }, "rerun");
  const findings = await report(place.options);
  expect(scores(findings)).toEqual({ a: 0.5, b: 0.5 });
  expect(findings.leftOut.chosenOnResults).toBe(4);
});

test("two agents under one name stay apart, and one agent under two names stays together", async () => {
  await using place = storedTrials();
  place.add({
    mine: { line: "0000", fingerprint: "abc123old" },
    before: { line: "11--", fingerprint: "same" },
  });
  place.add({
    mine: { line: "1111", fingerprint: "def456new" },
    after: { line: "--00", fingerprint: "same" },
  });
  expect(scores(await report(place.options))).toEqual({ mine: 1, after: 0.5, "mine@abc123": 0 });
});

test("the details lead with the answer, then the agents, the grid and the controls", async () => {
  await using place = storedTrials();
  place.add({
    dear: { line: "11111111110?", cost: 2 },
    "cheap\u001b[2J": { line: "111000000000", cost: 0.5 },
    reference: { line: "111111111111", harness: "reference" },
  });
  writeFiles(place.path, { "mergerate.yaml": "worth: 50\n" });
  const { stdout, exitCode } = await mergerate(place, ["report", "--details"]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^Use dear, if a solved task is worth \$50.00.*dear solves more tasks than cheap/s);
  expect(stdout).toMatch(/t0003 t0003 +pass +fail +pass/);
  expect(stdout).toContain("Never ranked: reference solved 12 of 12.");
  expect(stdout).not.toContain("\u001b");
});

test("an empty store and an unknown agent each get the next step", async () => {
  await using place = storedTrials();
  expect(await mergerate(place, ["report"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("mergerate run"),
  });
  place.add({ opus: "1", codex: "0", other: "0" });
  await expect(report({ ...place.options, agents: ["opsu"] })).rejects.toThrow('Unknown agent "opsu"');
  expect(scores(await report({ ...place.options, agents: ["opus", "codex"] }))).toEqual({
    opus: 1,
    codex: 0,
  });
});
