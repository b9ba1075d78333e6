// needs: sandbox

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { expectRefusal } from "../support/capped.js";
import { CLI, cleanEnvironment, mergerate, mergerateJson } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { copyOf, dollarModels, inStore, minedRepository, SOLVE } from "../support/mined.js";
import { testRepository } from "../support/repository.js";
import { until } from "../support/until.js";

let mined = null;
beforeAll(async () => {
  mined = await minedRepository(2);
});
afterAll(() => mined[Symbol.asyncDispose]());

const outcomes = ({ trials }) => trials.map(({ agent, outcome }) => `${agent} ${outcome}`).sort();
const onOneTask = (...agents) => ["run", "--agent", ...agents, "--task", mined.tasks[0]];

test("the reference resolves all and nothing resolves none, and the repository is only read", async () => {
  await using repo = copyOf(mined);
  const result = await mergerateJson(repo, ["run", "--agent", "reference", "--agent", "nothing"]);
  expect(outcomes(result)).toEqual([
    "nothing unresolved",
    "nothing unresolved",
    "reference resolved",
    "reference resolved",
  ]);
  expect(result.trials[0]).toMatchObject({
    task: expect.toBeOneOf(mined.tasks),
    request: "original",
    attempt: 1,
  });
  expect((await execa("git", ["status", "--short"], { cwd: repo.path })).stdout).toBe("?? mergerate.yaml");
});

test("two names for one agent get trials of their own", async () => {
  await using repo = copyOf(mined);
  writeFiles(repo.path, { "mergerate.yaml": "agents: {x: {command: 'true'}, y: {command: 'true'}}" });
  const idsOf = async (...agents) =>
    (await mergerateJson(repo, onOneTask(...agents))).trials.map(({ id }) => id);
  const [y] = await idsOf("y");
  const both = await idsOf("x", "y");
  expect([new Set(both).size, both.includes(y)]).toEqual([2, true]);
});

test("an agent that crashes is scored, and the user sees what it said", async () => {
  await using repo = copyOf(mined);
  writeFiles(repo.path, {
    "mergerate.yaml": "agents: {x: {command: 'touch half; echo bad flag >&2; exit 3'}}",
  });
  const { stderr } = await mergerate(repo, [...onOneTask("x"), "--yes"]);
  expect(stderr).toMatch(/crashed.*exited with 3.*bad\sflag.*unresolved/s);
});

test.each([
  [["--agent", "refrence"], 'Did you mean "reference"'],
  [["--agent", "nothing", "--task", "zzz"], '"zzz"'],
  [["--agent", "nothing", "--request", "zzz"], '"zzz"'],
  [["--agent", "nothing", "--budget", "-3"], "-3"],
  [["--agent", "a"], "OPENAI_API_KEY"],
  [["--agent", "nothing"], "Add --yes"],
])("run %j is refused with %j, and nothing starts", async (flags, words) => {
  expect(await mergerate(mined, ["run", ...flags])).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringContaining(words),
  });
  expect(inStore(mined, (store) => store.launches.all())).toEqual([]);
});

test("a run of over a million trials is refused quickly", async () => {
  const command = ["run", "--agent", "nothing", "--attempts", "1000000000"];
  await expectRefusal(mined, command, "a run holds at most 1000000");
});

test("with no tasks, run points to mine", async () => {
  await using repo = testRepository();
  expect(await mergerate(repo, ["run", "--agent", "nothing"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("mergerate mine"),
  });
});

/** A command that hangs, and a count of the processes that run it. */
function markedSleep() {
  const command = `sleep 9${String(Math.random()).slice(2, 9)}`;
  const count = async () =>
    Number((await execa("pgrep", ["-c", "-x", "-f", command], { reject: false })).stdout);
  return { command, count };
}

test.each(["SIGINT", "SIGKILL"])(
  "after %s no process is left, and the same command resumes",
  async (signal) => {
    await using repo = copyOf(mined);
    const sleep = markedSleep();
    await using models = await dollarModels(() =>
      models.requests.length === 2 ? `setsid ${sleep.command}` : SOLVE,
    );
    const command = ["run", "--agent", "a", "--parallel", "1"];
    const first = mergerate(repo, [...command, "--yes"], { env: models.env, detached: true });
    const endedEarly = first.then(({ stderr }) => Promise.reject(new Error(stderr)));
    await Promise.race([until(sleep.count), endedEarly]);
    const second = await mergerate(repo, [...command, "--yes"], { env: models.env });
    expect(second.stderr).toContain("Another mergerate command");

    // A terminal sends Ctrl-C to the whole group.
    process.kill(signal === "SIGINT" ? -first.pid : first.pid, signal);
    await first;
    await until(async () => (await sleep.count()) === 0);
    const result = await mergerateJson(repo, command, { env: models.env });
    expect(result.trials).toMatchObject(Array(2).fill({ outcome: "resolved", reason: null }));
    expect([models.requests.length, result.spent, result.spentInAll]).toEqual([3, 1, 3]);
    expect(readdirSync(join(repo.home, ".cache", "mergerate", "scratch"))).toEqual(["sweep"]);
  },
);

test("where another model does the work, the run says so beside the name", async () => {
  await using repo = copyOf(mined);
  await using models = await dollarModels(() => ({ text: SOLVE, model: "cheaper" }));
  const { stdout } = await mergerate(repo, [...onOneTask("a"), "--yes"], { env: models.env });
  expect(stdout).toMatch(/^a \(ran cheaper\) +1 /m);
  expect((await mergerate(repo, ["report"])).stdout).toContain("a (ran cheaper)");
});

test("a call that a kill cuts off counts in the spend", async () => {
  await using repo = copyOf(mined);
  await using models = await dollarModels(() => {
    if (models.requests.length === 1) killed.kill("SIGKILL");
    return SOLVE;
  });
  const killed = mergerate(repo, [...onOneTask("a"), "--yes"], { env: models.env });
  await killed;
  const { spent, spentInAll } = await mergerateJson(repo, onOneTask("a"), { env: models.env });
  expect(spent).toBeCloseTo(1, 9);
  expect(spentInAll - spent).toBeCloseTo(Math.ceil(models.requests[0].raw.length / 4) / 1e6, 9);
});

test("the budget stops an agent that would go on for ever, and the plan says what is granted", async () => {
  await using repo = copyOf(mined);
  await using models = await dollarModels(() => "exit 75");
  const { stdout, stderr } = await mergerate(
    repo,
    ["run", "--agent", "a", "--budget", "2.5", "--json", "--yes"],
    { env: models.env },
  );
  expect(JSON.parse(stdout)).toMatchObject({
    spent: 3,
    stopped: { reason: "budget" },
    trials: [{ outcome: "error" }],
  });
  expect(models.requests).toHaveLength(3);
  expect(stderr).toContain(`a: model calls to ${new URL(models.url).host}`);
});

test("reaching a cap is the agent's outcome, and what it has is graded", async () => {
  await using repo = copyOf(mined);
  writeFiles(repo.home, { ".config/mergerate/config.yaml": "caps: {steps: 1}" });
  await using models = await dollarModels(() => `${SOLVE}; exit 75`);
  expect(outcomes(await mergerateJson(repo, onOneTask("a"), { env: models.env }))).toEqual(["a resolved"]);
  expect(inStore(repo, (store) => store.trials.all()[0].ending)).toBe("step-cap");
});

test("agents that take too much are stopped and graded, and the run goes on", async () => {
  await using repo = copyOf(mined);
  // Each goes just past its limit, and would end by itself two minutes later.
  const greed = {
    disk: 'head -c 6000000 /dev/urandom > "$HOME/big"; sleep 120',
    memory: "node -e 'const held = Buffer.alloc(410 * 2 ** 20, 1); setTimeout(() => held, 120_000)'",
    output: "head -c 1100000 /dev/zero | tr '\\0' x; sleep 120",
    processes: "for n in $(seq 61); do sleep 120 & done; wait",
  };
  const names = Object.keys(greed);
  const agents = Object.fromEntries(names.map((name) => [name, { command: `${SOLVE}; ${greed[name]}` }]));
  const limits = { diskMb: 5, memoryMb: 400, outputMb: 1, processes: 60 };
  writeFiles(repo.home, { ".config/mergerate/config.yaml": JSON.stringify({ agents, limits }) });
  const result = await mergerateJson(repo, onOneTask(...names));
  expect(outcomes(result)).toEqual(names.map((name) => `${name} resolved`));
  for (const { agent, ending, detail } of inStore(repo, (store) => store.trials.all()))
    expect([ending, detail]).toEqual(["limit", `Stopped at the sandbox's limit on ${agent.name}.`]);
});

test("huge files, odd names and links out of the tree in a patch do no harm", async () => {
  await using repo = copyOf(mined);
  const outside = join(repo.home, "outside.js");
  const names = `"$(printf 'new\\nline')" ./-rf ':(glob)*' 'a"b\\c' "$(printf %0250d 0)" 'git~1' .GIT/config`;
  const mischief = [
    `mkdir .GIT; for name in ${names}; do echo x > "$name"; done`,
    "mkfifo pipe; truncate -s 1G huge",
    `ln -s / root; ln -sf '${outside}' numbers.test.js`,
  ];
  const agents = { odd: { command: [SOLVE, ...mischief].join("\n") } };
  writeFiles(repo.home, {
    "outside.js": "mine",
    ".config/mergerate/config.yaml": JSON.stringify({ agents }),
  });
  const { trials } = await mergerateJson(repo, onOneTask("odd"));
  expect(trials).toMatchObject([{ outcome: "resolved", reason: null }]);
  expect(readFileSync(outside, "utf8")).toBe("mine");
});

test("a rate limit that lasts is an error, which the next run tries again", async () => {
  await using repo = copyOf(mined);
  writeFiles(repo.home, { ".config/mergerate/config.yaml": "outageSeconds: 0" });
  await using limited = await dollarModels(() => ({ status: 429 }));
  await using calm = await dollarModels();
  expect(outcomes(await mergerateJson(repo, onOneTask("a"), { env: limited.env }))).toEqual(["a error"]);
  expect(outcomes(await mergerateJson(repo, onOneTask("a"), { env: calm.env }))).toEqual(["a resolved"]);
});

test("where the installed versions have changed, only a task whose human fix still passes is run", async () => {
  await using repo = copyOf(mined);
  await using models = await dollarModels();
  const [sound, broken] = inStore(repo, (store) => {
    const [first, second] = store.tasks.all();
    store.tasks.put({ ...first, validatedOn: "other versions" });
    store.tasks.put({ ...second, validatedOn: "other versions", failToPass: ["a test that is gone"] });
    return [first, second];
  });
  const { trials } = await mergerateJson(repo, ["run", "--agent", "a"], { env: models.env });
  expect(Object.fromEntries(trials.map(({ task, outcome }) => [task, outcome]))).toEqual({
    [sound.id]: "resolved",
    [broken.id]: "error",
  });
  expect(models.requests).toHaveLength(1);
  expect(inStore(repo, (store) => store.tasks.get(sound.id).validatedOn)).toBe(sound.validatedOn);
});

test.runIf(process.platform === "linux")(
  "a disk that is nearly full stops the run before anything is bought",
  async () => {
    await using repo = copyOf(mined);
    await using models = await dollarModels();
    const onSmallDisk = ["-Urm", "sh", "-ec", 'mount -t tmpfs -o size=8m none "$HOME"; exec "$@"', "sh"];
    const { exitCode, stderr } = await execa(
      "unshare",
      [...onSmallDisk, process.execPath, CLI, ...onOneTask("a"), "--yes"],
      {
        cwd: repo.path,
        env: cleanEnvironment(repo.home, models.env),
        extendEnv: false,
        reject: false,
      },
    );
    expect([exitCode, models.requests]).toEqual([1, []]);
    expect(stderr).toMatch(/error: The disk is nearly full.*\nFree some space/);
  },
);
