// Many trials through the real scheduler, store, budget and Redis, to workers that answer at once with a stand-in.
// It shows what the coordinator and Redis spend on a trial, and how their memory grows.
// Usage: npx tsx --expose-gc bench/queue.ts [TRIALS] [SLOTS]
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Config } from "../src/config/schema.js";
import type { Event } from "../src/domain/events.js";
import { connect } from "../src/queue/connection.js";
import type { Delivery } from "../src/queue/delivery.js";
import { Dispatcher } from "../src/queue/dispatcher.js";
import { serve } from "../src/queue/serve.js";
import { Cleanup } from "../src/running/cleanup.js";
import { Store } from "../src/store/store.js";
import { RunJob } from "../src/trials/remote/jobs.js";
import { remoteExecutor } from "../src/trials/remote/remote-executor.js";
import { workerBudget } from "../src/trials/remote/worker-budget.js";
import { temporaryFolder } from "../test/support/folders.js";
import { redisServer } from "../test/support/redis.js";
import { paperGrade, paperResult, paperTasks, runOnPaper } from "../test/support/stand-in.js";

const MB = 1024 ** 2;
const CALLS = 3;
const TRANSCRIPT = "x".repeat(50_000);
const quiet = (): void => {};

async function standIn(delivery: Delivery): Promise<unknown> {
  const job = RunJob.parse(delivery.payload);
  if (job.kind !== "trial") return paperGrade("good");
  const budget = workerBudget(job.launch, job.budgeted, delivery);
  for (let call = 0; call < CALLS; call++)
    if (await budget.allows()) await budget.spend({ known: 0.01, assumed: 0 });
  return { ...paperResult(`good ${job.launch.trial}`, CALLS * 0.01), transcript: TRANSCRIPT };
}

async function work(url: string, slots: number): Promise<void> {
  using redis = await connect(url, {}, quiet);
  const stop = new AbortController();
  process.once("disconnect", () => stop.abort());
  await serve(slots, { redis, worker: "stand-in", signal: stop.signal, handle: standIn });
}

async function coordinate(trials: number, slots: number): Promise<void> {
  await using stack = new Cleanup();
  const { url } = stack.use(await redisServer());
  const store = stack.use(Store.open(stack.use(temporaryFolder()).path));
  const workers = fork(new URL(import.meta.url), ["work", url, String(slots)]);
  stack.use({
    [Symbol.asyncDispose]: async () =>
      void (await Promise.all([once(workers, "exit"), workers.disconnect()])),
  });
  const redis = stack.use(await connect(url, {}, quiet));
  const dispatcher = stack.use(await Dispatcher.open(redis, "bench", quiet));
  while (dispatcher.slots() < slots) await sleep(100);

  const executor = remoteExecutor({
    dispatcher,
    sourcesOf: async () => ({
      objectFormat: "sha1",
      shallow: "",
      bundles: [],
      downloadsKey: "bench",
      repositories: 1,
    }),
    orderOf: (name) => ({
      order: { name, settings: {}, caps: Config.parse({}).caps, prices: {} },
      fingerprint: name,
    }),
  });
  const figure = async (name: string): Promise<number> =>
    Number(new RegExp(`^${name}:(.*)`, "m").exec(await redis.info())?.[1]);
  let done = 0;
  const emit = async ({ type }: Event): Promise<void> => {
    if (type !== "trial-finished" || ++done % (trials / 5) !== 0) return;
    globalThis.gc?.();
    const [heap, rss] = [process.memoryUsage().heapUsed, process.memoryUsage().rss].map((bytes) =>
      (bytes / MB).toFixed(0),
    );
    console.log(
      `${done} trials: heap ${heap} MB, resident ${rss} MB, Redis ${((await figure("used_memory")) / MB).toFixed(0)} MB`,
    );
  };
  const [began, before] = [performance.now(), process.cpuUsage()];
  const result = await runOnPaper(store, executor, { tasks: paperTasks(trials / 2), budget: 1e6, emit });
  const seconds = (performance.now() - began) / 1000;
  const { user, system } = process.cpuUsage(before);
  const redisSeconds = (await figure("used_cpu_user")) + (await figure("used_cpu_sys"));
  const resolved = result.trials.filter(({ outcome }) => outcome === "resolved").length;
  console.log(
    `${resolved} of ${trials} resolved, ${store.trials.all().length} stored, $${result.spent.toFixed(2)} metered`,
  );
  console.log(
    `${seconds.toFixed(0)} s with ${slots} slots: ${(trials / seconds).toFixed(0)} trials a second`,
  );
  console.log(
    `CPU a trial: coordinator ${((user + system) / 1000 / trials).toFixed(1)} ms, Redis ${((redisSeconds * 1000) / trials).toFixed(1)} ms`,
  );
  console.log(`Redis at its peak: ${((await figure("used_memory_peak")) / MB).toFixed(0)} MB`);
}

const [first = "10000", second = "1000", third = ""] = process.argv.slice(2);
await (first === "work" ? work(second, Number(third)) : coordinate(Number(first), Number(second)));
