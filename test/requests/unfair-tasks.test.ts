// needs: sandbox

import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { importFrom } from "../../src/app/import.js";
import { mine } from "../../src/app/mine.js";
import { report } from "../../src/app/report.js";
import { editTask, listTasks } from "../../src/app/tasks.js";
import { openProject } from "../../src/project/open.js";
import { fairnessSections } from "../../src/report/sections/fairness.js";
import { chooseTasks } from "../../src/running/choose-tasks.js";
import { cleanEnvironment, mergerate } from "../support/cli.js";
import { repositoryOfBugs } from "../support/families.js";
import { writeFiles } from "../support/folders.js";
import { storedTrials } from "../support/stored-trials.js";

test("an unfair task is mined and listed with its mend, and runs only when it is named or mended", async () => {
  await using repo = repositoryOfBugs(1, () => "fix: add0 gives NaN");
  const commit = repo.commit("Refuse negative amounts", {
    "src/pay.js":
      'exports.pay = (amount) => {\n  if (amount < 0) throw new Error("amount must be positive");\n};\n',
    "test/pay.test.js": `require("node:test")("pay", () => require("node:assert").throws(() => require("../src/pay.js").pay(-1), /must be positive/));\n`,
  });
  const events = [];
  const options = {
    directory: repo.path,
    env: cleanEnvironment(repo.home),
    onEvent: (event) => events.push(event.message),
  };
  const { tasks } = await mine(options);
  const unfair = tasks.find((task) => task.commit === commit);
  expect(unfair).toMatchObject({
    flags: [{ kind: "message", value: "must be positive" }],
    interfaceNote: expect.stringContaining("exports.pay"),
  });
  expect((await mergerate(repo, ["tasks"])).stdout.replace(/\s+/g, " ")).toContain(
    'expect the words "must be positive". Quote it in the request.',
  );

  using project = await openProject(options);
  const chosen = (choice) =>
    chooseTasks(project, choice)
      .map(({ task, requests }) => [task.id === unfair.id, requests.length])
      .sort();
  expect(chosen({})).toEqual([[false, 1]]);
  expect(events.at(-1)).toMatch(/^Left out 1 unfair task/);
  expect(chosen({ tasks: [unfair.id] })).toEqual([[true, 1]]);

  const request = 'fix: pay takes negative amounts\n\nIt should throw "must be positive".';
  expect((await editTask({ ...options, task: unfair.id, request })).flags).toEqual([]);
  expect(chosen({ requests: ["original", "minimal"] })).toEqual([
    [false, 2],
    [true, 1],
  ]);
  expect(events.at(-1)).toMatch(/minimal leaves out 1 task.*unfair/);
  expect(chooseTasks(project, { tasks: [unfair.id] })[0].requests[0].text).toBe(
    `${request}\n\n${unfair.interfaceNote}`,
  );
});

test("an imported task is checked as a mined one is", async () => {
  await using repo = repositoryOfBugs(1, () => "fix: add0 gives NaN");
  const base = repo.git("rev-parse", "HEAD");
  const added = (path, line) =>
    `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+${line}\n`;
  const instance = {
    instance_id: "pay-1",
    repo: "a/adders",
    base_commit: base,
    problem_statement: "Refuse negative amounts",
    patch: added("src/pay.js", 'exports.pay = () => { throw new Error("amount must be positive"); };'),
    test_patch: added(
      "test/pay.test.js",
      'require("node:test")("pay", () => require("node:assert").throws(() => require("../src/pay.js").pay(-1), /must be positive/));',
    ),
  };
  writeFiles(repo.home, { "instances.jsonl": JSON.stringify(instance) });
  const options = { directory: repo.path, env: cleanEnvironment(repo.home), approve: async () => {} };
  await importFrom({ ...options, path: join(repo.home, "instances.jsonl") });
  expect((await listTasks(options)).tasks).toMatchObject([
    {
      flags: [{ kind: "message", value: "must be positive" }],
      interfaceNote: expect.stringContaining("exports.pay"),
    },
  ]);
});

test("what older rules stored is computed again, and a task that was tried keeps its request", async () => {
  await using repo = storedTrials();
  repo.add({ a: "1" });
  const base = repo.git("rev-parse", "HEAD");
  const commit = repo.commit("Pay", {
    "pay.js": "exports.payOut = () => 1;\n",
    "pay.test.js": "payOut();\n",
  });
  const change = { base, commit, fixFiles: ["pay.js"], testFiles: ["pay.test.js"] };
  const [tried] = repo.store.tasks.all();
  for (const id of [tried.id, "untried"]) {
    repo.store.tasks.put({ ...tried, ...change, id });
    repo.store.fairness.put({ task: id, rules: 2, demands: [], telling: [tried.request], added: {} });
  }
  const { tasks } = await listTasks(repo.options);
  expect(tasks.map(({ id, flags, interfaceNote }) => ({ id, flags, interfaceNote }))).toEqual([
    { id: tried.id, flags: [expect.objectContaining({ kind: "name" })], interfaceNote: undefined },
    { id: "untried", flags: [], interfaceNote: expect.stringContaining("exports.payOut") },
  ]);
});

describe("the report", () => {
  const fairness = (task, rest) => ({ task, rules: 2, demands: [], telling: [], added: {}, ...rest });
  const said = (found) =>
    fairnessSections({ fairness: found })
      .flatMap(({ notes }) => notes)
      .join(" ");

  test("points out a task that nobody solves and keeps it, and gives the rates without unfair tasks", async () => {
    await using repo = storedTrials();
    repo.add({ a: "1100", b: "1010" });
    const [first, , , last] = repo.store.tasks.all().map(({ id }) => id);
    repo.store.fairness.put(
      fairness(first, { demands: [{ kind: "internal", value: "_x", file: "a", words: ["_x"] }] }),
    );
    const found = await report(repo.options);
    expect(found).toMatchObject({
      tasks: 4,
      fairness: { unsolved: [last], flagged: [{ task: first, run: true }] },
    });
    expect(said(found.fairness)).toContain("On the fair tasks alone: a 33% and b 33%.");
    expect(
      (await listTasks(repo.options)).tasks.filter(({ unsolved }) => unsolved).map(({ id }) => id),
    ).toEqual([last]);
  });

  test("compares the rates on each side of a training cutoff, for a public repository", async () => {
    await using repo = storedTrials();
    repo.add({ a: "11110" });
    for (const trial of repo.store.trials.all())
      repo.store.trials.put({ ...trial, agent: { ...trial.agent, model: "ours" } });
    for (const [at, { id }] of repo.store.tasks.all().entries())
      repo.editTask(id, { date: at < 3 ? "2025-06-30T23:00:00Z" : "2025-07-01T01:00:00Z" });
    const under = async (settings) => {
      writeFiles(repo.path, { "mergerate.yaml": settings });
      return (await report(repo.options)).fairness;
    };
    const found = await under("public: true\ncutoffs: { ours: 2025-06 }");
    expect(found.exposure).toMatchObject([
      { older: { length: 3 }, before: { rate: 1 }, after: { tasks: 2, rate: 0.5 }, gap: { value: 0.5 } },
    ]);
    expect(said(await under("public: true"))).toContain("No training cutoff is known for a");
    expect(said(await under("cutoffs: { ours: 2025-06 }"))).toContain("If this repository is public");
    expect(said(await under("public: false\ncutoffs: { ours: 2025-06 }"))).toBe("");
  });

  test("flags a patch that is nearly the human's, unless the fix is too short to tell", async () => {
    await using repo = storedTrials();
    repo.add({ a: "111" });
    const lines = Array.from({ length: 10 }, (_, at) => `step${at}(x)`);
    const patchOf = (added) =>
      `diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n@@ -0,0 +1,${added.length} @@\n${added.map((line) => `+  ${line};\n`).join("")}`;
    const cases = [
      [lines, lines],
      [lines, [...lines.slice(0, 6), "mine()"]],
      [lines.slice(0, 2), lines.slice(0, 2)],
    ];
    const trials = repo.store.trials.all();
    trials.forEach((trial, at) => {
      const [human, agent] = cases[at];
      repo.store.fairness.put(fairness(trial.key.task, { added: { "a.js": human } }));
      repo.store.trials.put({ ...trial, patch: repo.store.patches.put(Buffer.from(patchOf(agent))) });
    });
    expect((await report(repo.options)).fairness.copies).toEqual([
      { agent: "a", task: trials[0].key.task, attempt: 1, similarity: 1 },
    ]);
  });
});
