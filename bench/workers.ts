// Speed-up from 1 to 8 worker processes of one trial at a time, with a real Redis, sandbox and grader, and an agent
// that waits 20 seconds as a real one waits on its model. Both fleets run at once, so that other load hits both.
// Usage: npx tsx bench/workers.ts [TRIALS_PER_WORKER]
import { once } from "node:events";
import { loadavg } from "node:os";
import { run } from "../src/app/run.js";
import { Cleanup } from "../src/running/cleanup.js";
import { cleanEnvironment, mergerate } from "../test/support/cli.js";
import { temporaryFolder, writeFiles } from "../test/support/folders.js";
import { copyOf, minedRepository, SOLVE } from "../test/support/mined.js";
import { redisServer } from "../test/support/redis.js";

const trialsPerWorker = Number(process.argv[2] ?? 8);
const AGENTS = { warm: { command: "sleep 3" }, slow: { command: `sleep 20; ${SOLVE}` } };

await using stack = new Cleanup();
const mined = stack.use(await minedRepository(1));
writeFiles(mined.path, { "mergerate.yaml": JSON.stringify({ agents: AGENTS }) });

async function fleetOf(workers: number): Promise<(agent: string, each: number) => Promise<number>> {
  const repo = stack.use(copyOf(mined));
  const { url } = stack.use(await redisServer());
  for (let started = 0; started < workers; started++) {
    const worker = mergerate(stack.use(temporaryFolder()), ["worker", "--redis", url, "--parallel", "1"]);
    stack.use({ [Symbol.asyncDispose]: async () => void (await Promise.all([worker.kill(), worker])) });
    await once(worker.stderr, "data");
  }
  /** Trials a minute, from the plan's approval to the last grading. */
  return async (agent, each) => {
    let began = 0;
    const { trials } = await run({
      directory: repo.path,
      env: cleanEnvironment(repo.home),
      redis: url,
      agents: [agent],
      attempts: workers * each,
      approve: async () => {
        began = performance.now();
      },
    });
    const failed = trials.find(({ outcome }) => outcome === "error");
    if (failed) throw new Error(String(failed.reason));
    return (trials.length * 60_000) / (performance.now() - began);
  };
}

const fleets = [await fleetOf(1), await fleetOf(8)];
await Promise.all(fleets.map((pace) => pace("warm", 1)));
const [one = 0, eight = 0] = await Promise.all(fleets.map((pace) => pace("slow", trialsPerWorker)));
console.log(
  `1 worker: ${one.toFixed(2)} trials a minute, ${(60 / one - 20).toFixed(2)} s a trial beyond the agent's 20`,
);
console.log(`8 workers: ${eight.toFixed(2)} trials a minute`);
console.log(
  `Speed-up ${(eight / one).toFixed(2)}, or ${((100 * eight) / one / 8).toFixed(1)}% of linear, at load ${loadavg()[0]?.toFixed(1)}`,
);
