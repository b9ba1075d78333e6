// The same run twice: calm, and under seeded kills, a full disk, provider errors and cut streams. It fails unless
// both end alike, with nothing lost, bought twice or left behind. Linux only: it runs in namespaces of its own, where
// the disk that fills is a small tmpfs and every other process is one of ours.
// Usage: npx tsx bench/faults.ts [SEED] [TRIALS] [KILLS]
import { deepStrictEqual, ok } from "node:assert";
import { appendFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { digest } from "../src/domain/digest.js";
import { isDiskFull } from "../src/domain/errors.js";
import type { Review } from "../src/domain/review.js";
import type { Trial } from "../src/domain/trial.js";
import { seededRandom } from "../src/stats/random.js";
import type { Store } from "../src/store/store.js";
import type { RunResult } from "../src/trials/summary.js";
import { mergerate, mergerateJson } from "../test/support/cli.js";
import { temporaryFolder } from "../test/support/folders.js";
import { copyOf, dollarModels, inStore, minedRepository, SOLVE } from "../test/support/mined.js";

const [seed = 1, trials = 200, kills = 50] = process.argv.slice(2).map(Number);
const TASKS = 10;
const PARALLEL = 2;
const KILLS_PER_FULL_DISK = 10;
const ATTEMPTS = Math.ceil(trials / TASKS / 2);
const COMMAND = `run --agent a b --attempts ${ATTEMPTS} --parallel ${PARALLEL} --yes --json`.split(" ");
const SECONDS_TO_DIE = 60;

type Place = { path: string; home: string };
type Run = ReturnType<typeof mergerate>;
type ModelRequest = { model: string; body: { messages: { content: string }[] } };

const random = seededRandom(seed);
const faults = { kills: 0, fullDisks: 0, providerErrors: 0, cutStreams: 0 };
let wholeReplies = 0;

/** Whether an agent succeeds depends on the task and the model alone, so both runs must end alike. */
function calmScript({ model, body }: ModelRequest): string {
  const solves = digest([seed, model, body.messages[0]?.content]) < (model === "a" ? "b" : "7");
  return solves ? SOLVE : "true";
}

function faultyScript(request: ModelRequest): string | object {
  const draw = random();
  if (draw < 0.05) {
    faults.cutStreams++;
    return { text: "echo half", cut: true };
  }
  if (draw < 0.15) {
    faults.providerErrors++;
    return { status: [401, 429, 500, 529][Math.floor(random() * 4)] };
  }
  // No two patches are the same, so one that was bought again cannot pass for the first.
  return `${calmScript(request)}; echo ${++wholeReplies} > reply`;
}

/** Starts the run, and returns at a random moment after its first trial, within as long as that took. */
async function underWay(repo: Place, env: object): Promise<{ run: Run }> {
  const run = mergerate(repo, COMMAND, { env });
  const moments: number[] = [];
  await new Promise((resolve) => {
    void run.then(resolve);
    run.stderr.on("data", (chunk) => {
      if (/^(Plan:|resolved|unresolved|error)/m.test(String(chunk))) moments.push(performance.now());
      if (moments.length === 2) resolve(null);
    });
  });
  const [planned = 0, finished = planned] = moments;
  await sleep(random() * (finished - planned));
  return { run };
}

async function kill(run: Run): Promise<void> {
  run.kill("SIGKILL");
  const { signal, stderr } = await run;
  ok(signal === "SIGKILL", `The run ended before it could be killed:\n${stderr}`);
  faults.kills++;
}

async function fillDisk(run: Run): Promise<void> {
  const ballast = join(tmpdir(), "ballast");
  const block = Buffer.alloc(8 * 1024 ** 2);
  try {
    for (;;) appendFileSync(ballast, block);
  } catch (error) {
    if (!isDiskFull(error)) throw error;
  }
  const { stderr } = await run;
  rmSync(ballast);
  ok(/^error: The disk.*full.*\nFree some space/m.test(stderr), `A full disk was not named:\n${stderr}`);
  faults.fullDisks++;
}

/** All that the store has ever been seen to hold, and must go on holding. */
class Witness {
  readonly trials = new Map<string, Trial>();
  readonly reviews: Review[] = [];

  check(store: Store): void {
    for (const [id, trial] of this.trials) deepStrictEqual(store.trials.get(id), trial);
    deepStrictEqual(store.reviews.all(), this.reviews);
    for (const trial of store.trials.all()) {
      if (trial.patch === null) {
        ok(
          /^openai (answered|broke off)/.test(trial.detail ?? ""),
          `An error is not the provider's: ${trial.detail}`,
        );
        continue;
      }
      ok(digest(store.patches.get(trial.patch)) === trial.patch, `The patch of ${trial.id} is damaged.`);
      this.trials.set(trial.id, trial);
    }
    for (const { outcome, reason } of store.gradings.all())
      ok(outcome !== "error", `A grading failed: ${reason}`);
    for (const { trial, startedAt } of store.launches.all()) {
      const storedAt = this.trials.get(trial)?.finishedAt;
      ok(storedAt === undefined || startedAt <= storedAt, `Trial ${trial} was bought again.`);
    }
  }

  reviewLatest(store: Store): void {
    const latest = [...this.trials.values()].at(-1);
    if (!latest?.patch) return;
    const review: Review = {
      task: latest.key.task,
      patch: latest.patch,
      reviewer: `script-${this.reviews.length}`,
      verdict: "clean",
      seconds: 1,
      recognised: false,
      drawnFor: null,
      reviewedAt: latest.finishedAt,
    };
    store.reviews.put(review);
    this.reviews.push(review);
  }
}

async function expectNoProcess(): Promise<void> {
  const deadline = performance.now() + SECONDS_TO_DIE * 1000;
  for (;;) {
    const { stdout } = await execa("ps", ["-e", "-o", "stat=,comm=,pid="]);
    // We are process 1, and do not reap the dead.
    const alive = stdout.split("\n").filter((line) => !/^Z|\s(ps|esbuild)\s|\s1$/.test(line));
    if (alive.length === 0) return;
    ok(performance.now() < deadline, `Processes were left:\n${alive.join("\n")}`);
    await sleep(100);
  }
}

function expectNoTree(repo: Place, ours: Place[]): void {
  deepStrictEqual(readdirSync(join(repo.home, ".cache", "mergerate", "scratch")), ["sweep"]);
  const made = ours.map(({ home }) => basename(dirname(home)));
  deepStrictEqual(
    readdirSync(tmpdir()).filter((name) => !made.includes(name) && !name.startsWith("tsx-")),
    [],
  );
}

/** Runs the same command until no trial is in error. */
async function finish(repo: Place, env: object): Promise<RunResult> {
  for (;;) {
    const result: RunResult = JSON.parse((await mergerate(repo, COMMAND, { env })).stdout);
    if (result.trials.every(({ outcome }) => outcome !== "error")) return result;
  }
}

async function findingsOf(repo: Place, result: RunResult): Promise<object> {
  const { systems } = await mergerateJson(repo, ["report"]);
  return {
    rates: new Map(systems.map(({ name, score }: { name: string; score: number }) => [name, score])),
    outcomes: result.trials.map(({ task, agent, attempt, outcome }) => [task, agent, attempt, outcome]),
  };
}

async function compare(): Promise<void> {
  await using mined = await minedRepository(TASKS);
  await using calmRepo = copyOf(mined);
  await using repo = copyOf(mined);
  await using calmModels = await dollarModels(calmScript);
  await using models = await dollarModels(faultyScript);
  const witness = new Witness();

  async function strike(blow: (run: Run) => Promise<void>): Promise<void> {
    const { run } = await underWay(repo, models.env);
    inStore(repo, (store: Store) => witness.reviewLatest(store));
    await blow(run);
    await expectNoProcess();
    inStore(repo, (store: Store) => witness.check(store));
  }

  for (let round = 0; round < kills; round++) {
    await strike(kill);
    if (round % KILLS_PER_FULL_DISK === 0) await strike(fillDisk);
    console.error(`${faults.kills} kills, ${witness.trials.size} patches`);
  }
  const faulty = await finish(repo, models.env);
  inStore(repo, (store: Store) => witness.check(store));
  await expectNoProcess();
  expectNoTree(repo, [mined, calmRepo, repo]);
  for (const [fault, count] of Object.entries(faults)) ok(count > 0, `There were no ${fault}.`);
  deepStrictEqual(new Set([...witness.trials.values()].map(({ patch }) => patch)).size, faulty.planned);
  // Only a call that was under way at a kill or a full disk can be missing from the accounts.
  ok(faulty.spentInAll >= wholeReplies - PARALLEL * (faults.kills + faults.fullDisks), "Spending was lost.");

  const calm = await finish(calmRepo, calmModels.env);
  const findings = await findingsOf(repo, faulty);
  deepStrictEqual(findings, await findingsOf(calmRepo, calm));

  console.log(faults);
  console.log(
    `${witness.trials.size} patches and ${witness.reviews.length} reviews: none lost or bought twice.`,
  );
  console.log("No process or tree is left. Every outcome and rate equals the calm run's.");
  console.log(
    `The provider gave ${wholeReplies} whole replies of $1. Recorded: $${faulty.spentInAll.toFixed(0)}, against $${calm.spentInAll.toFixed(0)} when calm.`,
  );
}

async function startInNamespaces(): Promise<number> {
  await using disk = temporaryFolder();
  const namespaces = "--user --map-root-user --mount --pid --fork --mount-proc --kill-child".split(" ");
  const onSmallDisk = ["sh", "-ec", 'mount -t tmpfs -o size=400m none "$TMPDIR"; exec "$@"', "sh"];
  const self = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const options = { stdio: "inherit", env: { TMPDIR: disk.path }, reject: false } as const;
  return (await execa("unshare", [...namespaces, ...onSmallDisk, ...self], options)).exitCode ?? 1;
}

if (process.pid === 1) await compare();
else process.exitCode = await startInNamespaces();
