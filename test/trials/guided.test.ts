// needs: sandbox, agents

import { expect, test } from "vitest";
import { compare } from "../../src/app/compare.js";
import { AGENTS_PATH } from "../support/agents.js";
import { cleanEnvironment, mergerate, mergerateJson } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { dollarModels, inStore, numbersRepository, SOLVE } from "../support/mined.js";

test("plain mergerate goes from history to a report, and spends nothing unasked", async () => {
  await using repo = numbersRepository(2);
  await using models = await dollarModels(({ model }) => (model === "a" ? SOLVE : "true"));
  const unasked = await mergerate(repo, [], { env: models.env });
  expect([unasked.exitCode, models.requests]).toEqual([2, []]);
  expect(unasked.stderr).toContain("Add --yes");

  const { mining, run, report } = await mergerateJson(repo, [], { env: models.env });
  expect([mining.tasks.length, run.trials.length]).toEqual([2, 4]);
  expect(report.systems).toMatchObject([
    { name: "a", score: 1 },
    { name: "b", score: 0 },
  ]);
});

test("it asks at most three questions, and keeps to the answers", async () => {
  await using repo = numbersRepository(2);
  await using models = await dollarModels();
  writeFiles(repo.home, { ".config/mergerate/config.yaml": "agents: {c: {command: 'true'}}" });
  const asked = [];
  const answer = (question, reply) => async () => asked.push(question) && reply;
  const { run } = await compare({
    directory: repo.path,
    env: cleanEnvironment(repo.home, models.env),
    ask: { agents: answer("agents", ["b"]), budget: answer("budget", 1.5) },
    approve: answer("plan"),
  });
  expect(asked).toEqual(["agents", "budget", "plan"]);
  expect(run).toMatchObject({ trials: [{ agent: "b" }], spentInAll: 1, stopped: { reason: "budget" } });
});

test("--limit is how many tasks run: an unfair one takes no place, and stored ones add none", async () => {
  await using repo = numbersRepository(2);
  await using models = await dollarModels();
  repo.commit("Refuse negative amounts", {
    "pay.js":
      'exports.pay = (amount) => {\n  if (amount < 0) throw new Error("amount must be positive");\n};\n',
    "pay.test.js": `require("node:test")("pay", () => require("node:assert").throws(() => require("./pay.js").pay(-1), /must be positive/));\n`,
  });
  const guided = (limit) => mergerateJson(repo, ["--agent", "a", "--limit", limit], { env: models.env });
  const { mining, run } = await guided("2");
  expect(mining.tasks.map(({ flags }) => flags.length)).toEqual([1, 0, 0]);
  expect(run.trials).toHaveLength(2);
  expect((await guided("1")).run.planned).toBe(1);
});

test("with one agent at hand, it says so before it asks anything", async () => {
  await using repo = numbersRepository(1);
  writeFiles(repo.path, { "mergerate.yaml": "agents: {mine: {command: 'true'}}" });
  const notices = [];
  const comparison = compare({
    directory: repo.path,
    env: cleanEnvironment(repo.home),
    onEvent: ({ message }) => notices.push(message),
    ask: { budget: () => Promise.reject(new Error("Cancelled.")) },
  });
  await expect(comparison).rejects.toThrow("Cancelled.");
  expect(notices).toEqual([expect.stringContaining("Only one agent")]);
});

test("someone with only a subscription learns of the key and the cost before mining", async () => {
  await using repo = numbersRepository(1);
  writeFiles(repo.path, { "mergerate.yaml": "" });
  const { exitCode, stderr } = await mergerate(repo, ["--yes"], { env: { PATH: AGENTS_PATH } });
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(
    /claude-code:\S+ needs ANTHROPIC_API_KEY, roughly \$[\d.]+ for 20 tasks.*subscription.*mergerate handout/s,
  );
  expect(inStore(repo, (store) => store.tasks.all())).toEqual([]);
});
