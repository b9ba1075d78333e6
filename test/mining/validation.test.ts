// needs: sandbox

import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { NODE_PACKAGE, nodeTests } from "../support/changes.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { testRepository } from "../support/repository.js";

const repo = testRepository();
const commits = {};
let mined = { tasks: [], rejected: [] };

const taskOf = (name) => mined.tasks.find(({ commit }) => commit === commits[name]);
const rejectionOf = (name) => mined.rejected.find(({ commit }) => commit === commits[name]);

/** True on every second run in a tree. */
const ALTERNATING = 'm.toggle("toggle")';
const TOOLS = `import fs from "node:fs";
export const toggle = (file) => (fs.existsSync(file) ? (fs.rmSync(file), false) : (fs.writeFileSync(file, ""), true));
`;

beforeAll(async () => {
  const sums = (checks) => nodeTests("../src/sums.js", { zero: "m.add(0, 0) === 0", ...checks });
  const add = (name, message, files) => {
    commits[name] = repo.commit(message, files);
  };
  add("root", "Start", {
    "package.json": NODE_PACKAGE,
    "mergerate.yaml": "repeats: 2\n",
    ".gitignore": "generated/\n",
    ".gitattributes": "test/ export-ignore\n*.bin filter=lfs\n",
    "src/sums.js": `${TOOLS}export const add = (a, b) => a - b;\n`,
    "src/words.js": "export const up = (text) => text;\n",
    "test/sums.test.js": sums(),
    "test/cases/plain.txt": "A A",
    "test/words.test.js": `import assert from "node:assert";
import fs from "node:fs";
import { test } from "node:test";
import { up } from "../src/words.js";
for (const name of fs.readdirSync("test/cases"))
  test(name, () => { const [given, wanted] = fs.readFileSync("test/cases/" + name, "utf8").split(" "); assert.equal(up(given), wanted); });
`,
  });
  add("fix", "fix: add adds (#12)\n\nSigned-off-by: Test <test@example.invalid>", {
    "src/sums.js": `${TOOLS}export const add = (a, b) => a + b;\n`,
    "test/sums.test.js": `${sums({
      adds: "m.add(1, 2) === 3",
      unsteady: ALTERNATING,
      plain: "!process.env.NO_COLOR && !process.env.CI",
    })}test("on " + new Date().toISOString().slice(0, 10), () => {});`,
  });
  add("data", "Put words in capitals", {
    "src/words.js": "export const up = (text) => text.toUpperCase();\n",
    "test/cases/lower.txt": "a A",
  });

  repo.git("switch", "--quiet", "--create", "doubling");
  repo.commit("Export twice", {
    "src/sums.js": `${TOOLS}export const add = (a, b) => a + b;\nexport const twice = (a) => 2 * a;\n`,
  });
  repo.commit("Test it", {
    "test/sums.test.js": `import { twice } from "../src/sums.js";\n${sums({ doubles: "twice(2) === 4" })}`,
  });
  repo.git("switch", "--quiet", "main");
  add("docs", "Write a readme", { "README.md": "Sums" });
  repo.git(
    "merge",
    "--quiet",
    "--no-ff",
    "doubling",
    "--message",
    "Merge pull request #7 from acme/doubling\n\nAdd doubling",
  );
  commits.merge = repo.git("rev-parse", "HEAD");

  const moved = (checks) => nodeTests("../src/math.js", { zero: "m.add(0, 0) === 0", ...checks });
  const math = (more) => `${TOOLS}export const add = (a, b) => a + b;\n${more}\n`;
  add("migration", "Rename sums", {
    "src/sums.js": null,
    "test/sums.test.js": null,
    "src/math.js": math(""),
    "test/math.test.js": moved(),
  });
  add("refactor", "Tidy", {
    "src/math.js": math("// tidy"),
    "test/math.test.js": `${moved({ one: "m.add(0, 1) === 1" })}test("at " + Date.now(), () => {});`,
  });
  add("skipped", "Support a later Node", {
    "src/math.js": math("// later"),
    "test/math.test.js": `${moved()}test.skip("needs a later Node", () => {});`,
  });
  add("flaky", "Add a toggle", {
    "src/math.js": math("export const on = true;"),
    "test/math.test.js": moved({ toggles: `m.on && ${ALTERNATING}` }),
  });
  add("broken", "Halve", {
    "src/math.js": math("export const half = 2;"),
    "test/math.test.js": moved({ halves: "m.half === 0.5" }),
  });
  repo.commit("Stage", { "generated/table.js": "export const size = 3;\n" });
  repo.git("add", "--force", "generated/table.js");
  add("ignored", "Add a table", {
    "test/math.test.js": nodeTests("../generated/table.js", { sized: "m.size === 3" }),
  });
  add("deletion", "Revert", { "src/math.js": math(""), "test/math.test.js": null });
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 9\n`;
  add("lfs", "Read a model", { "src/math.js": math("// model"), "test/model.bin": pointer });
  repo.git("clone", "--quiet", ".", "engine");
  repo.git("add", "--no-warn-embedded-repo", "engine");
  repo.commit("Add the engine");
  add("submodule", "Use the engine", {
    "src/math.js": 'export * from "../engine/src/words.js";\n',
    "test/math.test.js": nodeTests("../src/math.js", { up: "m.up" }),
  });
  mined = await mergerateJson(repo, ["mine", ...Object.values(commits)]);
});
afterAll(() => repo[Symbol.asyncDispose]());

describe("a valid commit", () => {
  it("has a clean request, the tests that it fixes, and flaky ones set aside", async () => {
    const { task } = await mergerateJson(repo, ["tasks", "show", commits.fix.slice(0, 7)]);
    expect(task).toMatchObject({
      base: commits.root,
      request: "fix: add adds",
      type: "bug",
      fixFiles: ["src/sums.js"],
      failToPass: ["test/sums.test.js > adds"],
      flaky: expect.arrayContaining(["test/sums.test.js > unsteady", expect.stringMatching(/> on \d{4}-/)]),
      passToPass: ["test/sums.test.js > zero", "test/sums.test.js > plain"],
      baseline: "pending",
    });
  });

  it("may change only data that an unchanged test reads", () => {
    expect(taskOf("data").failToPass).toEqual(["test/words.test.js > lower.txt"]);
  });

  it("may be a merge, and does not count old tests that a load error hid", () => {
    expect(taskOf("merge")).toMatchObject({
      base: commits.docs,
      request: "Add doubling\n\nExport twice\n\nTest it",
      failToPass: ["test/sums.test.js > doubles"],
    });
  });

  it("is resolved by the human's fix, and not by doing nothing", async () => {
    const { trials } = await mergerateJson(repo, ["run", "--agent", "reference", "nothing"]);
    const outcomes = (name) => trials.filter(({ agent }) => agent === name).map(({ outcome }) => outcome);
    expect(outcomes("reference")).toEqual(Array(3).fill("resolved"));
    expect(outcomes("nothing")).toEqual(Array(3).fill("unresolved"));
  });
});

it.each([
  ["root", "no-parent"],
  ["docs", "no-tests"],
  ["deletion", "no-tests"],
  ["migration", "migration"],
  ["refactor", "passes-before"],
  ["skipped", "tests-skipped"],
  ["flaky", "flaky"],
  ["broken", "fails-after"],
  ["ignored", "not-capturable"],
  ["lfs", "lfs"],
  ["submodule", "submodule"],
])("rejects the %s commit as %s", (name, reason) => {
  expect(rejectionOf(name)).toMatchObject({ reason, detail: expect.stringMatching(/\w/) });
});

it("keeps the log of a rejection", () => {
  expect(readFileSync(rejectionOf("broken").log, "utf8")).toContain("AssertionError");
});

it("does no work again, and counts stored tasks towards the limit", async () => {
  const again = await mergerateJson(repo, ["mine", ...Object.values(commits)]);
  expect(again).toMatchObject({
    tasks: mined.tasks.map(({ id }) => ({ id })),
    rejected: mined.rejected,
    validated: 0,
  });
  const { tasks, validated } = await mergerateJson(repo, [
    "mine",
    "--limit",
    "2",
    `${commits.root}..${commits.merge}`,
  ]);
  expect([validated, ...tasks.map(({ commit }) => commit)]).toEqual([0, commits.merge, commits.data]);
});

it("edits, drops and restores tasks, and mining undoes none of it", async () => {
  const { id } = taskOf("data");
  await mergerate(repo, ["tasks", "edit", id], { input: "Shout \u001b[2J" });
  await mergerate(repo, ["tasks", "edit", id], { env: { EDITOR: "sed -i s/Shout/Yell/" } });
  expect((await mergerate(repo, ["tasks", "edit", id, "--request", " "])).exitCode).toBe(2);
  await mergerateJson(repo, ["tasks", "drop", id]);
  expect((await mergerateJson(repo, ["mine", commits.data])).rejected).toMatchObject([{ reason: "dropped" }]);
  expect((await mergerate(repo, ["tasks"])).stdout).toContain("2 tasks, and 1 dropped");
  await mergerateJson(repo, ["tasks", "restore", id]);
  expect((await mergerate(repo, ["tasks", "show", id])).stdout).toContain("Yell \ufffd[2J");
});
