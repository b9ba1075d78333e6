// The memory and the page of `report` on 300 tasks, 8 agents and 3 attempts: npx tsx bench/report.ts [OTHER_CLI]
// Run `npm run build` first. Another build's `dist/cli.cjs` is measured on a copy of the same store.

import { execFileSync } from "node:child_process";
import { cpSync, statSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { packagePath } from "../src/files/package-root.js";
import { seededRandom } from "../src/stats/random.js";
import { gradingLog } from "../src/store/logs.js";
import { temporaryFolder } from "../test/support/folders.js";
import { putTrial } from "../test/support/put-trial.js";
import { times } from "../test/support/results.js";
import { reviewableRepository } from "../test/support/reviewable.js";

const [TASKS, AGENTS, ATTEMPTS, LINES_A_PATCH, OTHER_TESTS] = [300, 8, 3, 150, 500];
const PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

// Words drawn at random compress less than real code does, and no two patches are alike.
const random = seededRandom(1);
const words = times(2000, () => random().toString(36).slice(2, 9));
const word = (): string => words[Math.floor(random() * words.length)];
const code = (lines: number, sign = ""): string =>
  times(lines, () => `${sign}  const ${word()} = ${word()}(${word()}, ${word()});\n`).join("");

await using repository = reviewableRepository(
  times(TASKS, (at: number) => ({
    before: { "a.js": `${at}\n` },
    fix: { "a.js": code(40) },
    tests: { [`test/${at}.js`]: code(40) },
    passToPass: times(OTHER_TESTS, (test: number) => `test/suite.js > behaves as it should in case ${test}`),
    attempts: [],
  })),
);
{
  using store = repository.openStore();
  const cells = store.tasks.all().flatMap((task) => times(AGENTS * ATTEMPTS, (at: number) => ({ task, at })));
  store.transaction(() => {
    for (const { task, at } of cells) {
      const name = `agent-${at % AGENTS}`;
      const patch = `--- a/a.js\n+++ b/a.js\n@@ -0,0 +1,${LINES_A_PATCH} @@\n${code(LINES_A_PATCH, "+")}`;
      const [cost, seconds, resolved] = [random(), 300 * random(), random() < 0.6];
      const id = putTrial(store, {
        task,
        agent: { name, harness: "command", fingerprint: name },
        attempt: Math.floor(at / AGENTS) + 1,
        patch: store.patches.put(Buffer.from(patch)),
        cost,
        seconds,
        resolved,
        failing: resolved ? [] : task.failToPass,
      });
      if (!resolved) store.logs.write(gradingLog(id), `AssertionError: ${code(15)}`);
    }
  });
}

for (const cli of [packagePath("dist", "cli.cjs"), ...process.argv.slice(2)]) {
  await using copy = temporaryFolder();
  cpSync(repository.path, copy.path, { recursive: true });
  // These records use nothing that the first format lacks, so any release may read them.
  const database = new Database(join(copy.path, ".mergerate", "store.db"));
  if (process.argv.includes(cli)) database.exec("PRAGMA user_version = 1");
  database.close();
  for (const flags of [[], ["--html", "report.html"]]) {
    const command = `"$@" 2>&1 >/dev/null | tail -n 1`;
    const argv = [process.execPath, "--import", PEAK, cli, "report", ...flags];
    const env = { PATH: process.env.PATH, HOME: repository.home };
    const kilobytes = Number(execFileSync("sh", ["-c", command, "sh", ...argv], { cwd: copy.path, env }));
    console.log(`${cli} report ${flags.join(" ")}: ${(kilobytes / 1024).toFixed(0)} MB of memory`);
  }
  console.log(`${cli}: a page of ${(statSync(join(copy.path, "report.html")).size / 1e6).toFixed(1)} MB`);
}
