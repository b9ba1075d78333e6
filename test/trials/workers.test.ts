// needs: sandbox

import { expect, test } from "vitest";
import { Cleanup } from "../../src/running/cleanup.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { dollarModels, inStore, numbersRepository, SOLVE } from "../support/mined.js";
import { TEST_KEY } from "../support/model-server.js";
import { redisServer } from "../support/redis.js";
import { until } from "../support/until.js";
import { started, startWorkers } from "../support/workers.js";

test("killing a worker, the coordinator and Redis in turn loses no patch and records none twice", async () => {
  await using stack = new Cleanup();
  const repo = stack.use(numbersRepository(3));
  const redis = stack.use(await redisServer());
  // Each trial makes one call, which waits here until the test lets it through.
  const held = [];
  let holding = true;
  const letThrough = () => {
    for (const release of held.splice(0)) release(SOLVE);
  };
  const models = stack.use(
    await dollarModels(() => (holding ? new Promise((release) => held.push(release)) : SOLVE)),
  );
  const workers = startWorkers(3, redis, models, stack);
  await started(workers);
  expect((await mergerateJson(repo, ["mine", "--redis", redis.url])).tasks).toHaveLength(3);

  const command = ["run", "--agent", "a", "--attempts", "3", "--redis", redis.url];
  const stored = () => inStore(repo, (store) => store.trials.all());
  const first = mergerate(repo, [...command, "--yes"]);
  await until(() => held.length === 3);
  workers[0].process.kill("SIGKILL");
  await workers[0].process;
  letThrough();
  await until(() => stored().length >= 2 && held.length === 2);

  first.kill("SIGKILL");
  await first;
  const beforeResuming = stored();
  // These two finish with no coordinator to tell.
  letThrough();
  const second = mergerateJson(repo, command);
  await until(() => stored().length >= 4 && held.length === 2);

  await redis.kill();
  holding = false;
  letThrough();
  await until(() => workers[1].log.includes("Lost Redis"));
  await redis.start();

  const result = await second;
  expect(result.trials.map(({ outcome }) => outcome)).toEqual(Array(9).fill("resolved"));
  expect(stored()).toHaveLength(9);
  expect(stored()).toEqual(expect.arrayContaining(beforeResuming));
  // Only the killed worker's trial was begun twice, and that worker never saw its call answered.
  expect([models.requests.length, result.spentInAll]).toEqual([10, expect.closeTo(9, 2)]);
});

test("workers keep to one budget, and their agents find neither the fix nor a key", async () => {
  await using stack = new Cleanup();
  const repo = stack.use(numbersRepository(1));
  const redis = stack.use(await redisServer());
  const search =
    "{ git cat-file --batch-all-objects --batch; env; find / -name '*.bundle' -o -name 'mirror-*' -o -name proc -prune; } 2>/dev/null | tr -cd '[:print:]' > found.txt";
  const models = stack.use(await dollarModels(({ model }) => (model === "a" ? search : "exit 75")));
  await started(startWorkers(2, redis, models, stack));
  await mergerateJson(repo, ["mine"]);

  await mergerateJson(repo, ["run", "--agent", "a", "--redis", redis.url]);
  const found = inStore(repo, (store) => store.patches.get(store.trials.all()[0].patch).toString());
  expect(found).toContain('"wrong"');
  for (const secret of ['"right"', "mirror-", ".bundle", TEST_KEY]) expect(found).not.toContain(secret);

  const result = await mergerateJson(repo, [
    "run",
    "--agent",
    "b",
    "--attempts",
    "4",
    "--budget",
    "2.5",
    "--redis",
    redis.url,
  ]);
  expect(result).toMatchObject({ stopped: { reason: "budget" }, spent: 3 });
  expect(models.requests).toHaveLength(4);
});
