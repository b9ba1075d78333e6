// Time and memory of `report` on 1, 5 and 15 repositories of 100 tasks and 3 agents: npx tsx bench/repositories.ts
// Run `npm run build` first. With MERGERATE_REFERENCE_DATA set, it also replays Verified's repositories.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { packagePath } from "../src/files/package-root.js";
import { seededRandom } from "../src/stats/random.js";
import { referenceData, temporaryFolder, writeFiles } from "../test/support/folders.js";
import { putTrial } from "../test/support/put-trial.js";
import { falseClaims, lossesOfPicks, verifiedRepositories } from "../test/support/repository-replays.js";
import { times } from "../test/support/results.js";
import { reviewableRepository } from "../test/support/reviewable.js";

const [SIZES, TASKS, AGENTS, ROUNDS] = [[1, 5, 15], 100, 3, 1000];
const USAGE =
  "data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))";
const random = seededRandom(1);

function filledRepository(place: number): ReturnType<typeof reviewableRepository> {
  const repository = reviewableRepository(
    times(TASKS, (at: number) => ({
      id: `r${place}-${at}`,
      request: `Request ${at} of ${place}`,
      before: { [`${at}.js`]: "" },
      fix: { [`${at}.js`]: `export const value${place}x${at} = 1;\n` },
      tests: { [`test/${at}.js`]: `check(${place}, ${at});\n` },
      failToPass: [`test ${at}`],
      attempts: [],
    })),
  );
  using store = repository.openStore();
  store.transaction(() => {
    for (const task of store.tasks.all()) {
      for (const name of times(AGENTS, (at: number) => `agent-${at}`)) {
        const patch = `--- a/a.js\n+++ b/a.js\n@@ -0,0 +1 @@\n+${name} on ${task.id}\n`;
        putTrial(store, {
          task,
          agent: { name, harness: "command", fingerprint: name },
          patch: store.patches.put(Buffer.from(patch)),
          cost: random(),
          seconds: 100,
          resolved: random() < 0.6,
        });
      }
    }
  });
  return repository;
}

await using folder = temporaryFolder();
const repositories = times(Math.max(...SIZES), filledRepository);

function measure(size: number): { seconds: number; processor: number; megabytes: number } {
  const paths = repositories.slice(0, size).map(({ path }) => path);
  writeFiles(folder.path, { "mergerate.yaml": JSON.stringify({ repositories: paths }) });
  const began = performance.now();
  const { stderr, status } = spawnSync(
    process.execPath,
    ["--import", USAGE, packagePath("dist", "cli.cjs"), "report"],
    { cwd: folder.path, env: { PATH: process.env.PATH, HOME: repositories[0].home }, encoding: "utf8" },
  );
  if (status !== 0) throw new Error(stderr);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split("\n").at(-1) ?? "");
  const seconds = (performance.now() - began) / 1000;
  return { seconds, processor: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
}

try {
  // The first command on a store keeps its commits, once.
  measure(repositories.length);
  for (const size of SIZES) {
    const { seconds, processor, megabytes } = measure(size);
    console.log(
      `${size}: ${seconds.toFixed(1)} s, ${processor.toFixed(1)} s of processor, ${megabytes.toFixed(0)} MB`,
    );
  }
} finally {
  for (const repository of repositories) await repository[Symbol.asyncDispose]();
}

if (existsSync(referenceData())) {
  const verified = await verifiedRepositories();
  console.log("Loss at 10 tasks each:", lossesOfPicks(verified, { size: 10, rounds: ROUNDS }));
  console.log("False claims, agents alike:", falseClaims(verified, { size: 19, rounds: ROUNDS }));
  const { pooled } = falseClaims(verified, { size: 19, rounds: ROUNDS, differing: true });
  console.log("False pooled claims, each agent better in half:", pooled);
}
