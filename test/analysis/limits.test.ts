// needs: time
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectRefusal, mergerateCapped } from "../support/capped.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";
import { times } from "../support/results.js";

const table = (header, rows) => `${header}\n${rows.join("\n")}\n`;
const results = (rows) => table("system,task,resolved", rows);

test.each([
  ["at most 500 can be compared", "audit", results(times(501, (system) => `s${system},t,1`))],
  ["more than 10,000,000 cells", "audit", results(times(20_000, (at) => `s${at},shared,1\ns${at},t${at},0`))],
  [
    "takes from 2 to 1000",
    "arena",
    table(
      "left,right,winner",
      times(1000, (model) => `m${model},other,left`),
    ),
  ],
])("input past a limit is refused: %s", async (message, command, content) => {
  await using place = temporaryFolder();
  writeFiles(place.path, { "input.csv": content });
  await expectRefusal(place, [command, "input.csv"], message);
});

test("a file of verdicts past its limit is refused unread", async () => {
  await using place = testRepository();
  place.commit("Start", { "verdicts.json": "{}" });
  truncateSync(join(place.path, "verdicts.json"), 20 * 1024 ** 2 + 1);
  await expectRefusal(place, ["review", "import", "verdicts.json"], "is over 20 MB");
});

test("thousands of attempts at one task do not multiply the work on the others", async () => {
  await using place = temporaryFolder();
  const grid = times(4000, (task) =>
    ["a", "b"].flatMap((system) => [1, 2].map((attempt) => `${system},t${task},${attempt},${task % 2}`)),
  );
  const repeats = times(9000, (made) => `a,t0,${made + 3},1`);
  writeFiles(place.path, {
    "input.csv": table("system,task,attempt,resolved", [...grid.flat(), ...repeats]),
  });
  expect(await mergerateCapped(place, ["audit", "input.csv"], { heapMb: 128 })).toMatchObject({
    exitCode: 0,
  });
});
