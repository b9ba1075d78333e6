// needs: sandbox
import { cpSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Cleanup } from "../../src/running/cleanup.js";
import { mergeStores } from "../../src/store/merge.js";
import { Store } from "../../src/store/store.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { copyOf, inStore, minedRepository } from "../support/mined.js";
import { redisServer } from "../support/redis.js";
import { started, startWorkers } from "../support/workers.js";

let mined: Awaited<ReturnType<typeof minedRepository>>;
beforeAll(async () => {
  mined = await minedRepository(1);
  await mergerateJson(mined, ["run", "--agent", "reference"]);
});
afterAll(() => mined[Symbol.asyncDispose]());

const storeOf = (repo) => join(repo.path, ".mergerate");

/** Gives every commit another hash, and lets git forget the old ones. */
function rewrite(repo, { forget }) {
  repo.git("rebase", "--quiet", "--root", "--force-rebase", "--signoff");
  if (!forget) return;
  repo.git("reflog", "expire", "--expire=now", "--all");
  rmSync(join(repo.path, ".git", "ORIG_HEAD"), { force: true });
  repo.git("gc", "--quiet", "--prune=now");
}

/** Takes away what format 1 did not have. */
function toFormat1(repo) {
  const database = new Database(join(storeOf(repo), "store.db"));
  database.exec("DROP TABLE commits; DROP TABLE identities; DROP TABLE supply; PRAGMA user_version = 1");
  database.close();
  rmSync(join(storeOf(repo), "objects"), { recursive: true });
}

test("a task whose commits git has forgotten is mined, run here and on workers, reviewed and exported", async () => {
  await using repo = copyOf(mined);
  rewrite(repo, { forget: true });
  expect(repo.git("cat-file", "--batch-all-objects", "--batch-check")).not.toContain(mined.tasks[0]);
  expect(await mergerateJson(repo, ["mine"])).toMatchObject({
    validated: 0,
    tasks: [{ id: mined.tasks[0] }],
  });
  const config = join(repo.home, "config.json");
  writeFileSync(
    config,
    JSON.stringify({ agents: { sed: { command: "git log && sed -i s/wrong/right/ numbers.js" } } }),
  );
  const { trials } = await mergerateJson(repo, ["--config", config, "run", "--agent", "sed"]);
  expect(trials).toMatchObject([{ outcome: "resolved" }]);
  await using stack = new Cleanup();
  const redis = stack.use(await redisServer());
  await started(startWorkers(1, redis, { env: {} }, stack));
  const remote = await mergerateJson(repo, [
    "run",
    "--agent",
    "reference",
    "--attempts",
    "2",
    "--redis",
    redis.url,
  ]);
  expect(remote.trials).toMatchObject([{ outcome: "resolved" }, { outcome: "resolved" }]);
  await mergerateJson(repo, ["review", "bundle", join(repo.home, "bundle.html")]);
  await mergerateJson(repo, ["export", "harbor", "--out", join(repo.home, "harbor")]);
  expect(existsSync(join(repo.home, "harbor", mined.tasks[0], "environment", "history", "HEAD"))).toBe(true);
});

test("twins in an earlier store count once, and no trial of either is lost or bought again", async () => {
  await using repo = copyOf(mined);
  const first = join(repo.home, "first");
  cpSync(storeOf(repo), first, { recursive: true });
  rmSync(storeOf(repo), { recursive: true });
  rewrite(repo, { forget: false });
  await mergerateJson(repo, ["mine"]);
  await mergerateJson(repo, ["run", "--agent", "reference", "nothing"]);
  {
    using other = Store.open(first);
    inStore(repo, (store) => mergeStores(store, other));
  }
  toFormat1(repo);

  const { tasks } = await mergerateJson(repo, ["tasks"]);
  expect(tasks.filter(({ sameAs }) => sameAs).map(({ id }) => id)).toEqual(mined.tasks);
  expect((await mergerate(repo, ["tasks", "restore", mined.tasks[0]])).stderr).toContain("the same change");
  const { trials } = await mergerateJson(repo, ["run", "--agent", "reference", "--attempts", "2"]);
  expect(new Set(trials.map(({ task }) => task)).size).toBe(1);
  expect(trials.map(({ outcome }) => outcome)).toEqual(["resolved", "resolved"]);
  expect(inStore(repo, (store) => store.launches.all())).toHaveLength(3);
  expect(await mergerateJson(repo, ["report"])).toMatchObject({ leftOut: { outdated: 0 } });
});

test("a task that an earlier store could not keep is left out of runs, until mining finds its change again", async () => {
  await using repo = copyOf(mined);
  toFormat1(repo);
  rewrite(repo, { forget: true });
  const refused = await mergerate(repo, ["run", "--agent", "nothing", "--yes"]);
  expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringContaining("lacks the commits")]);
  const [found] = (await mergerateJson(repo, ["mine"])).tasks;
  const { trials } = await mergerateJson(repo, ["run", "--agent", "reference"]);
  expect(trials).toMatchObject([{ task: found.id, outcome: "resolved" }]);
  expect(inStore(repo, (store) => store.trials.all().map(({ key }) => key.task))).toEqual(mined.tasks);
});
