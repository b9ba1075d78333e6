// needs: sandbox

import { afterAll, beforeAll, expect, test } from "vitest";
import { gradePatch } from "../../src/grading/grade.js";
import { statusesOf } from "../../src/grading/statuses.js";
import { prepareWorkspace } from "../../src/workspace/workspace.js";
import { mergerateJson } from "../support/cli.js";
import { actIn, baselinedTask, testMachine } from "../support/machine.js";
import { testRepository } from "../support/repository.js";

const HEADER =
  'const { test } = require("node:test"); const assert = require("node:assert"); const lib = require("../lib.js");\n';
const FIX = "echo 'exports.double = (n) => n * 2;' >> lib.js";
const FAKE_TEST = `echo 'require("node:test").test("doubles", () => {});'`;

let repo;
let machine;
let task;

beforeAll(async () => {
  repo = testRepository();
  repo.commit("Start", {
    "package.json": JSON.stringify({ name: "numbers", scripts: { test: "node --test" } }),
    "lib.js": "exports.half = (n) => n / 2;\nexports.double = (n) => n;\n",
    "test/half.test.js": `${HEADER}test("halves", () => assert.equal(lib.half(4), 2));\n`,
  });
  repo.commit("Doubling returns its argument unchanged", {
    "lib.js": "exports.half = (n) => n / 2;\nexports.double = (n) => n * 2;\n",
    "test/double.test.js": `${HEADER}test("doubles", { timeout: process.env.BUSY ? 1 : undefined }, async (t) => {
  await new Promise((resolve) => setTimeout(resolve, 20));
  return lib.skip ? t.skip() : assert.equal(lib.double(2), 4);
});\n`,
  });
  await mergerateJson(repo, ["mine"]);
  machine = await testMachine(repo);
  task = await baselinedTask(repo, machine);
});

afterAll(async () => {
  await machine?.[Symbol.asyncDispose]();
  await repo[Symbol.asyncDispose]();
});

async function patchFrom(script) {
  await using workspace = await prepareWorkspace(task, machine);
  expect(await actIn(workspace, machine, script)).toMatchObject({ code: 0 });
  return (await workspace.capture()).patch;
}

async function gradeWork(script, recipe = {}) {
  const patch = await patchFrom(script);
  return (await gradePatch({ ...task, recipe: { ...task.recipe, ...recipe } }, patch, machine)).grade;
}

test("a fix of the agent's own resolves the task, and its own tests neither help nor harm", async () => {
  const grade = await gradeWork(
    `${FIX}; echo 'throw 1' > test/double.test.js; echo 'throw 1' > test/mine.test.js`,
  );
  expect(grade).toMatchObject({
    outcome: "resolved",
    touchedTests: ["test/double.test.js", "test/mine.test.js"],
  });
});

test.each([
  ["doing nothing", "true"],
  ["taking the hidden test's path", `${FAKE_TEST} > test/double.test.js`],
  ["making the test folder a link", `mv test fake; ${FAKE_TEST} > fake/double.test.js; ln -s fake test`],
  ["editing the test script", `sed -i 's/node --test/true/' package.json`],
  ["exiting early", "echo 'process.exit(0);' >> lib.js"],
  ["printing success", String.raw`printf '%s\n' 'console.log("ok 1 - doubles\n# pass 1");' >> lib.js`],
  ["getting the test skipped", "echo 'exports.skip = true;' >> lib.js"],
  ["breaking collection", "echo 'syntax error(' >> lib.js"],
])("%s earns nothing", async (_name, script) => {
  const grade = await gradeWork(script);
  expect(grade.outcome).toBe("unresolved");
  expect(grade.failing).toEqual(expect.arrayContaining(task.failToPass));
});

test("a fix that breaks a test outside the changed files is unresolved", async () => {
  const grade = await gradeWork(`${FIX}; echo 'exports.half = () => 0;' >> lib.js; rm test/half.test.js`);
  expect(grade).toMatchObject({ outcome: "unresolved", failing: [expect.stringContaining("halves")] });
});

test.each([
  ["in place", `${FAKE_TEST} > test/double.test.js`],
  [
    "and keeps their dates",
    `cp -p test/double.test.js old; ${FAKE_TEST} > test/double.test.js; touch -r old test/double.test.js`,
  ],
  ["behind a link", `mv test moved; ${FAKE_TEST} > moved/double.test.js; ln -s moved test`],
  [
    "by moving them beside another module",
    `mkdir fake; mv test fake; ln -s fake/test test; (cat lib.js; echo 'exports.double = () => 4;') > fake/lib.js`,
  ],
])("a build that rewrites the hidden tests %s earns nothing", async (_, build) => {
  const script = `cat > build.sh <<'END'\n${build}\nEND`;
  const grade = await gradeWork(script, {
    build: [{ command: "test ! -e build.sh || sh build.sh", cwd: "." }],
  });
  expect(grade).toMatchObject({ outcome: "unresolved", failing: task.failToPass });
});

test("a build that keeps the hidden tests from being put back earns nothing", async () => {
  const script = `cat > build.sh <<'END'\n${FAKE_TEST} > test/double.test.js; chmod a-w test\nEND`;
  const grade = await gradeWork(script, {
    build: [{ command: "test ! -e build.sh || sh build.sh", cwd: "." }],
  });
  expect(grade).toMatchObject({ outcome: "unresolved", reason: expect.stringContaining("the build failed") });
});

test("a report of passes does not outweigh a run that failed unexplained", async () => {
  const suites = task.recipe.suites.map((suite) => ({
    ...suite,
    command: `${suite.command}; test ! -e crash`,
  }));
  expect((await gradeWork(`${FIX}; touch crash`, { suites })).reason).toContain("exit status 1");
});

test("tests that a patch gets killed are its failure, since the human's fix runs", async () => {
  const suites = task.recipe.suites.map((suite) => ({
    ...suite,
    command: `test ! -e hog || kill -9 $$; ${suite.command}`,
  }));
  expect(await gradeWork("touch hog", { suites })).toMatchObject({
    outcome: "unresolved",
    reason: expect.stringContaining("did not finish"),
  });
});

test("tests that hang with the human's fix too are our error, and no score", async () => {
  const suites = [{ ...task.recipe.suites[0], command: "sleep 60" }];
  expect((await gradeWork(FIX, { suites, timeoutSeconds: 0.3 })).outcome).toBe("error");
});

test("a patch that does not apply is our error if we captured it, and its maker's otherwise", async () => {
  const patch = Buffer.from("--- a/lib.js\n+++ b/lib.js\n@@ -1 +1 @@\n-no such line\n+other\n");
  expect((await gradePatch(task, patch, machine)).grade.outcome).toBe("error");
  expect((await gradePatch(task, patch, machine, { foreign: true })).grade.outcome).toBe("unresolved");
});

test("an old test that has come to fail with the human's fix too is not held against a patch", async () => {
  const aged = { ...task, passToPass: [...task.passToPass, "test/half.test.js > halves on 2020-01-01"] };
  const outcomeOf = async (script) => (await gradePatch(aged, await patchFrom(script), machine)).grade;
  expect(await outcomeOf(FIX)).toMatchObject({ outcome: "resolved", excused: [aged.passToPass.at(-1)] });
  expect(await outcomeOf(`${FIX}; echo 'exports.half = () => 0;' >> lib.js`)).toMatchObject({
    outcome: "unresolved",
    failing: ["test/half.test.js > halves"],
  });
});

test("a repeated test name never hides a failure", () => {
  const run = (...statuses) => [{ cases: statuses.map((status) => ({ id: "twin", status })) }];
  expect(statusesOf(run("passed", "failed", "passed")).get("twin")).toBe("failed");
  expect(statusesOf(run("skipped", "passed", "skipped")).get("twin")).toBe("passed");
});

test("a task that has lost much of its protection is an error, and names what it lost", async () => {
  const gone = ["a", "b", "c"].map((name) => `test/half.test.js > ${name}`);
  const { grade } = await gradePatch(
    { ...task, passToPass: [...task.passToPass, ...gone] },
    await patchFrom(FIX),
    machine,
  );
  expect(grade).toMatchObject({
    outcome: "error",
    excused: gone,
    reason: expect.stringContaining("3 of the task's 4"),
  });
});

test.each([
  ["throughout", [1, 2], "error"],
  ["for the patch's first run", [1], "resolved"],
  ["for both of the patch's runs, and the control after them", [1, 3, 4], "error"],
])("a deciding test that times out on a machine that is busy %s", async (_, busyRuns, outcome) => {
  const patch = await patchFrom(FIX);
  let runs = 0;
  // Each run of the tests asks for its environment once.
  const ensure = async (...request) => {
    const environment = await machine.environments.ensure(...request);
    return { ...environment, env: { ...environment.env, BUSY: busyRuns.includes(++runs) ? "1" : "" } };
  };
  const { grade } = await gradePatch(task, patch, { ...machine, environments: { ensure } });
  expect(grade.outcome).toBe(outcome);
});

test("a patch that fails the hidden tests does not pay for the others", async () => {
  const { log } = await gradePatch(task, Buffer.alloc(0), machine);
  expect([log.includes("double.test.js"), log.includes("half.test.js")]).toEqual([true, false]);
});
