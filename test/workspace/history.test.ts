// needs: time
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Repository } from "../../src/git/repository.js";
import { writeHistory } from "../../src/workspace/history.js";
import { testRepository } from "../support/repository.js";

const source = (...body) => `function total(items) {\n  let sum = 0;\n${body.join("\n")}\n  return sum;\n}\n`;
const FIX = '  for (const item of items) sum += item["price"];';
const CHECK = "equal(total([{ price: 2 }, { price: 3 }]), 5);\n";
const START = { "src/total.js": source(), "test/total.test.js": "" };

/** How many commits the agent gets, where `earlier` came and went before the fix. */
async function commitsGiven(earlier, { fix = source(FIX), before = source(), message = "Try", damage } = {}) {
  await using repo = testRepository();
  repo.commit("Start", { ...START, "src/total.js": before, "src/other.js": "keep(everything, around);\n" });
  const tried = repo.commit(message, earlier);
  repo.git("revert", "--no-edit", tried);
  const base = repo.commit("Go on", { "src/total.js": `${before}// later\n` });
  const commit = repo.commit("Add up", { "src/total.js": `${fix}// later\n`, "test/total.test.js": CHECK });
  const hash = damage && repo.git("rev-parse", `${tried}:${damage}`);
  if (hash) rmSync(join(repo.path, ".git", "objects", hash.slice(0, 2), hash.slice(2)));
  const task = { base, commit, fixFiles: ["src/total.js"], testFiles: ["test/total.test.js"] };
  const folder = join(repo.home, "given");
  await writeHistory(folder, task, await Repository.open(repo.path));
  return Number(repo.git("--git-dir", folder, "rev-list", "--count", "HEAD"));
}

test.each([
  ["in the same file", { "src/total.js": source(FIX) }],
  [
    "in another format",
    { "src/total.js": source(FIX.replaceAll('"', "'").replace(" +=", "+=").slice(0, -1)) },
  ],
  ["in a file that is gone", { "lib/sum.ts": source(FIX) }],
  ["in a patch", { "patches/total.patch": `@@ -1 +1,2 @@\n+${FIX}\n` }],
  ["in a message", { "src/total.js": source("later();") }, { message: `Note\n\n${FIX}` }],
  ["as one short line", { "src/total.js": source("sum++;") }, { fix: source("sum++;") }],
  [
    "as a deletion, with its tests",
    { "src/total.js": source(), "test/total.test.js": CHECK },
    { before: source("items = [];"), fix: source() },
  ],
])("a fix that the history holds %s leaves the agent the base alone", async (_, earlier, options) => {
  expect(await commitsGiven(earlier, options)).toBe(1);
});

test("other work, and lines that the base has anyway, leave the agent its history", async () => {
  expect(await commitsGiven({ "src/total.js": source("  sum = items.length;") })).toBe(4);
  const line = "keep(everything, around);";
  expect(await commitsGiven({ "src/third.js": `${line}\n` }, { fix: source(line) })).toBe(4);
});

test("a history that lacks an object gives the base alone", async () => {
  expect(await commitsGiven({ "big.bin": "lost" }, { damage: "big.bin" })).toBe(1);
});
