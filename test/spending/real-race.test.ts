// needs: sandbox

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Cleanup } from "../../src/running/cleanup.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { copyOf, dollarModels, minedRepository, SOLVE } from "../support/mined.js";
import { redisServer } from "../support/redis.js";
import { started, startWorkers } from "../support/workers.js";

const RACE = ["run", "--race", "--agent", "a", "b", "--parallel", "1"];
const onlyBSolves = ({ model }) => (model === "b" ? SOLVE : "true");

let mined = null;
beforeAll(async () => {
  mined = await minedRepository(7);
});
afterAll(() => mined[Symbol.asyncDispose]());

test("a race that is killed halfway and resumed ends as an unbroken one does, and its trials serve a gate", async () => {
  await using unbroken = copyOf(mined);
  await using calm = await dollarModels(onlyBSolves);
  const { race } = await mergerateJson(unbroken, RACE, { env: calm.env });
  expect(race).toMatchObject({
    pick: "b",
    trials: 12,
    fullTrials: 14,
    agents: [{ exit: { reason: "shown-worse" } }, {}],
  });

  await using repo = copyOf(mined);
  let calls = 0;
  await using models = await dollarModels((request) => {
    if (++calls === 6) killed.kill("SIGKILL");
    return onlyBSolves(request);
  });
  const { env } = models;
  const killed = mergerate(repo, [...RACE, "--yes"], { env });
  expect((await killed).signal).toBe("SIGKILL");
  expect((await mergerateJson(repo, ["report"])).race).toMatchObject({ finished: false, trials: 5 });
  expect((await mergerateJson(repo, RACE, { env })).race).toEqual(race);
  expect(calls).toBe(13);

  await mergerateJson(repo, ["run", "--agent", "b"], { env });
  const gate = (candidate) =>
    mergerate(repo, ["gate", "--baseline", "b", "--candidate", candidate, "--margin", "5", "--yes"], { env });
  expect(await gate("a")).toMatchObject({ exitCode: 3, stdout: expect.stringContaining("On the 7 tasks") });
  expect(await gate("b")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("the same agent") });
  expect(calls).toBe(15);
});

test("a race on two workers takes the course that it takes on one machine", async () => {
  await using stack = new Cleanup();
  const repo = stack.use(copyOf(mined));
  const redis = stack.use(await redisServer());
  await started(startWorkers(2, redis, stack.use(await dollarModels(onlyBSolves)), stack));
  const { race } = await mergerateJson(repo, ["run", "--race", "--agent", "a", "b", "--redis", redis.url]);
  expect(race).toMatchObject({ pick: "b", tasks: 6, agents: [{ exit: { reason: "shown-worse" } }, {}] });
});

test("a gate tests edited instructions against the agent's own past, and a reverted edit is no baseline", async () => {
  await using repo = copyOf(mined);
  await using models = await dollarModels(() => `grep -q Idle AGENTS.md || ${SOLVE}`);
  const { env } = models;
  const config = JSON.parse(readFileSync(join(repo.path, "mergerate.yaml"), "utf8"));
  config.agents.a.instructions = "notes.md";
  writeFiles(repo.path, { "mergerate.yaml": JSON.stringify(config), "notes.md": "Work." });
  await mergerateJson(repo, ["run", "--agent", "a", "--task", repo.tasks[0]], { env });
  const gate = async (candidate) => {
    const flags = ["--baseline", "a", "--candidate", candidate, "--margin", "5", "--yes", "--json"];
    return JSON.parse((await mergerate(repo, ["gate", ...flags], { env })).stdout);
  };

  writeFiles(repo.path, { "notes.md": "Idle." });
  const edited = await gate("a");
  expect(edited).toMatchObject({ baseline: { score: 1 }, candidate: { name: "a", score: 0 } });
  writeFiles(repo.path, { "notes.md": "Work." });
  expect((await gate("b")).baseline).toEqual(edited.baseline);
});
