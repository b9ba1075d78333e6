// Our own time per trial, beside a plain copy of the workspace for the agent and another for grading.
// Usage: npx tsx bench/overhead.ts [ROUNDS]

import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { agentHost } from "../src/agents/host.js";
import { resolveAgent } from "../src/agents/resolve.js";
import { Config } from "../src/config/schema.js";
import { originalRequest } from "../src/domain/request.js";
import type { Task } from "../src/domain/task.js";
import type { TrialSpec } from "../src/domain/trial.js";
import { gradePatch } from "../src/grading/grade.js";
import { runTrial } from "../src/trials/run-trial.js";
import { cleanEnvironment } from "../test/support/cli.js";
import { testMachine } from "../test/support/machine.js";
import { testRepository } from "../test/support/repository.js";
import { medianSeconds } from "./timing.js";

const TRACKED_FILES = 1000;
const DEPENDENCY_FILES = 24_000;
const rounds = Number(process.argv[2] ?? 7);

/** Eight files a folder and 18 kB a file, as in a real node_modules of this size. */
const INSTALL = `for (let n = 0; n < ${DEPENDENCY_FILES}; n++) {
  const folder = "node_modules/package" + (n >> 5) + "/lib" + ((n >> 3) & 3);
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(folder + "/" + n + ".js", "module.exports = 1;".repeat(950));
}`;

// The agent and the test are a line of shell each, so the time that is left is ours.
const AGENT = "echo fixed > src/0/0.js";
const TEST = `grep -q fixed src/0/0.js && printf '1..1\\nok 1 - fixed\\n' > "$MERGERATE_REPORTS/report.tap"`;

await using repo = testRepository();
const sources = Array.from({ length: TRACKED_FILES }, (_, n) => [
  `src/${n >> 4}/${n}.js`,
  randomBytes(2000).toString("hex"),
]);
const base = repo.commit("Start", Object.fromEntries(sources));
const commit = repo.commit("Fix", { "src/0/0.js": "fixed\n" });
repo.git("gc", "--quiet");

const install = [{ command: `node -e '${INSTALL}'`, cwd: "." }];
const task: Task = {
  id: "bench",
  base,
  commit,
  date: "",
  title: "",
  request: "Fix it.",
  gradedBy: "tests",
  validatedOn: "",
  fixFiles: ["src/0/0.js"],
  testFiles: [],
  fixLines: 1,
  failToPass: ["fixed"],
  passToPass: [],
  flaky: [],
  recipe: {
    dependencies: [
      {
        toolchain: "javascript",
        key: "bench",
        tools: [],
        files: {},
        install,
        folders: ["node_modules"],
        env: {},
        path: [],
      },
    ],
    build: [],
    suites: [{ runner: "configured", command: TEST, cwd: "." }],
    testPaths: [],
    timeoutSeconds: 60,
  },
};

const config = Config.parse({ agents: { quick: { command: AGENT } } });
await using machine = await testMachine(repo);
const ports = { ...machine, agents: agentHost({ config, env: cleanEnvironment(repo.home), emit: () => {} }) };
const spec: TrialSpec = {
  task,
  request: originalRequest(task),
  agent: await resolveAgent("quick", ports),
  attempt: 1,
  caps: config.caps,
  provenance: { run: "bench", purpose: "grid", seed: 0, position: 0 },
};

const { mounts } = await machine.environments.ensure(task.recipe, machine);
execFileSync("cp", ["-a", mounts.at(-1)?.source ?? "", join(repo.path, "node_modules")]);

async function ourTrial(): Promise<void> {
  const { patch, detail } = await runTrial(spec, ports);
  const { grade, log } = await gradePatch(task, Buffer.from(patch ?? "", "base64"), machine);
  if (grade.outcome !== "resolved") throw new Error(`The trial did not resolve: ${detail ?? log}`);
}

function plainCopies(): void {
  for (const purpose of ["agent", "grading"]) {
    execFileSync("cp", ["-a", repo.path, join(repo.home, purpose)]);
    execFileSync("rm", ["-rf", join(repo.home, purpose)]);
  }
}

const [our = 0, copy = 0] = await medianSeconds(rounds, [ourTrial, plainCopies]);
console.log(`${TRACKED_FILES} tracked and ${DEPENDENCY_FILES} dependency files, median of ${rounds} rounds`);
console.log(`prepare, capture, grade and clean up: ${our.toFixed(2)} s`);
console.log(`two plain copies and their removal:   ${copy.toFixed(2)} s`);
console.log(`${(copy / our).toFixed(1)} times less`);
