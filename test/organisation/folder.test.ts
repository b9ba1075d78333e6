// needs: sandbox, redis

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Cleanup } from "../../src/running/cleanup.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { growingRepository, MEND_ALL } from "../support/growing.js";
import { DOLLAR_SETTINGS, dollarModels, inStore } from "../support/mined.js";
import { redisServer } from "../support/redis.js";
import { testRepository } from "../support/repository.js";
import { until } from "../support/until.js";
import { started, startWorkers } from "../support/workers.js";

/** It fails where another repository's install has left its mark among the downloads. */
const installOf = (name) => `test ! -e /mergerate/downloads/mark && echo ${name} > /mergerate/downloads/mark`;

test("several repositories go through a kill and a resume to one report and one review queue", async () => {
  await using api = growingRepository("api", 2);
  await using web = growingRepository("web", 2);
  await using untested = testRepository();
  await using folder = temporaryFolder();
  untested.commit("Write", { "README.md": "Words" });
  const place = { path: join(folder.path, "team"), home: api.home };
  const repositories = ["api", "web", "fork", untested.path, "lost"];
  writeFiles(place.path, { "mergerate.yaml": JSON.stringify({ ...DOLLAR_SETTINGS, repositories }) });
  const [inApi, inWeb, inFork] = Object.entries({ api, web, fork: api }).map(([name, origin]) => {
    const path = join(place.path, name);
    origin.git("clone", "--quiet", origin.path, path);
    writeFiles(path, { "mergerate.yaml": JSON.stringify({ ...DOLLAR_SETTINGS, install: installOf(name) }) });
    return { path, home: api.home };
  });

  const mined = await mergerateJson(place, ["mine"]);
  expect(mined.tasks.map(({ repository }) => repository)).toEqual(["api", "api", "web", "web"]);
  expect(mined.repositories).toMatchObject([
    { name: "api", tasks: 2, problem: null },
    { name: "web", tasks: 2 },
    { name: "fork", tasks: 0 },
    { name: "repo", problem: expect.stringContaining("No tests were found") },
    { name: "lost", problem: expect.stringContaining("There is no folder") },
  ]);

  // `a` solves everything, and `b` the first task of each. The fifth call is never answered.
  let calls = 0;
  await using models = await dollarModels((request) => {
    if (++calls === 5) return new Promise(() => {});
    return request.model === "a" || /Mend \w+0/.test(JSON.stringify(request)) ? MEND_ALL : "touch tried";
  });
  const { env } = models;
  await mergerateJson(inWeb, ["run", "--agent", "a"], { env });
  const run = ["run", "--agent", "a", "b", "--parallel", "1"];
  const killed = mergerate(place, [...run, "--yes"], { env, detached: true });
  await until(() => calls === 5 || killed.exitCode !== null);
  process.kill(-killed.pid, "SIGKILL");
  const { stderr } = await killed;
  expect(stderr.replace(/\s+/g, " ")).toContain(`${inApi.path}: 4 trials ${inWeb.path}: 2 trials`);

  const resumed = await mergerateJson(place, run, { env });
  expect([resumed.trials.length, calls]).toEqual([8, 9]);
  for (const alone of [inApi, inWeb]) await mergerateJson(alone, run, { env });
  expect(calls).toBe(9);
  const stored = [inApi, inWeb, inFork, place].map((one) =>
    inStore(one, (store) => store.trials.all().length),
  );
  expect(stored).toEqual([4, 4, 0, 0]);

  const report = await mergerateJson(place, ["report", "--html", "report.html"]);
  expect(report.systems).toMatchObject([
    { name: "a", tasks: 4, solved: 4, cost: { perTask: 1 } },
    { name: "b", tasks: 4, solved: 2 },
  ]);
  const each = { tasks: 2, pick: "a", rates: [{ score: 1 }, { score: 0.5 }] };
  expect(report.repositories).toMatchObject([each, each, { tasks: 0 }, { tasks: 0 }, { name: "lost" }]);
  expect(readFileSync(join(place.path, "report.html"), "utf8")).toContain("By repository");

  const { patches } = await mergerateJson(place, ["review", "bundle", "bundle.html"]);
  const [{ draws }] = inStore(place, (store) => store.bundles.all());
  const homes = new Map(mined.tasks.map(({ id, repository }) => [id, repository]));
  expect([draws.length, new Set(draws.map(({ task }) => homes.get(task)))]).toEqual([
    patches,
    new Set(["api", "web"]),
  ]);

  const out = join(folder.path, "out");
  const { tasks } = await mergerateJson(place, ["handout", "--agent", "mine", "--out", out]);
  writeFiles(tasks[0].workspace, { "note.txt": "tried" });
  expect((await mergerateJson(place, ["collect", out])).trials).toMatchObject([{ outcome: "unresolved" }]);
});

test("the guided run, a race on workers and a gate span a folder under one budget", async () => {
  await using stack = new Cleanup();
  const repos = ["api", "web"].map((name) => stack.use(growingRepository(name, 1)));
  const place = { path: stack.use(temporaryFolder()).path, home: repos[0].home };
  const settings = { ...DOLLAR_SETTINGS, repositories: repos.map(({ path }) => path) };
  writeFiles(place.path, { "mergerate.yaml": JSON.stringify(settings) });
  const models = stack.use(await dollarModels(({ model }) => (model === "a" ? MEND_ALL : "touch tried")));

  const guided = await mergerateJson(place, ["--budget", "2.5"], { env: models.env });
  expect(guided).toMatchObject({
    mining: { tasks: [{}, {}] },
    run: { spent: 2, stopped: { reason: "budget" } },
  });

  const redis = stack.use(await redisServer());
  await started(startWorkers(1, redis, models, stack));
  const { race } = await mergerateJson(place, ["run", "--agent", "a", "b", "--race", "--redis", redis.url]);
  expect([race.pick, race.tasks, models.requests.length]).toEqual(["a", 2, 4]);
  expect(repos.map((repo) => inStore(repo, (store) => store.trials.all().length))).toEqual([2, 2]);

  const gate = ["gate", "--baseline", "a", "--candidate", "b", "--margin", "10", "--json", "--no-run"];
  expect(JSON.parse((await mergerate(place, gate)).stdout).candidate).toMatchObject({ name: "b", score: 0 });
});
