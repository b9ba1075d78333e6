import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mergerate, mergerateJson } from "../support/cli.js";
import { needsReferenceData, referenceData, temporaryFolder, writeFiles } from "../support/folders.js";

const TABLE = `Bot,Ticket,Fine
a,=one,1\na,two,1\na,three,0\na,four,1
b,=one,0\nb,two,1\nb,three,1\nb,four,0
c,=one,0\nc,two,0\nc,three,0\nc,four,0
`;
const COLUMNS = ["--system-column", "Bot", "--task-column", "Ticket", "--resolved-column", "Fine"];

test("audit prints its JSON for a table with unusual columns, and writes the lists", async () => {
  await using folder = temporaryFolder();
  writeFiles(folder.path, { "results.csv": TABLE });
  const lists = ["--export-tasks", "out/tasks.csv", "--export-rerun", "rerun.csv"];
  expect(
    await mergerateJson(folder, ["audit", "results.csv", "--top", "2", ...COLUMNS, ...lists]),
  ).toMatchObject({
    tasks: 4,
    systems: [
      { name: "a", score: 0.75 },
      { name: "b", score: 0.5 },
    ],
    solvedByAll: 1,
    solvedByNone: 0,
    discordant: 3,
    spread: 0.25,
    adjacent: [{ a: "a", b: "b", onlyA: 2, onlyB: 1, p: expect.closeTo(1), separable: false }],
    medianMultiplier: expect.closeTo(3 * 1.96 ** 2),
    nesting: { median: 0.5, baseline: 0.75 },
    oracle: { score: 1, headroom: 0.25, survivingHeadroom: null },
  });
  const written = (name) => readFileSync(join(folder.path, name), "utf8");
  expect(written("out/tasks.csv")).toMatch(
    /^task,splits,.*\n"'=one",1,0.5,.*\nfour,.*\nthree,.*\ntwo,0,1,.*\n$/,
  );
  expect(written("rerun.csv")).toBe("task,system,role\nthree,b,chosen\nthree,a,baseline\n");
});

test("a bad flag is quoted, with exit status 2", async () => {
  await using folder = temporaryFolder();
  const { exitCode, stderr } = await mergerate(folder, ["audit", "results.csv", "--worth", "lots"]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("'lots'")]);
});

test("all of Verified fits on a screen", async (context) => {
  needsReferenceData(context);
  await using folder = temporaryFolder();
  const { stdout } = await mergerate(folder, [
    "audit",
    referenceData("swebench", "verified.responses.jsonl"),
  ]);
  expect(stdout).toMatch(/^(Use|Either) /);
  expect(stdout.split("\n").length).toBeLessThanOrEqual(40);
});
