// needs: sandbox

// Runs the Action's script and the GitLab recipe's commands, each in a fresh checkout as a runner would.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { packagePath } from "../../src/files/package-root.js";
import { CLI, cleanEnvironment } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { githubServer, issue, pullRequest, TOKEN } from "../support/github.js";
import { GITLAB_PROJECT, GITLAB_TOKEN, gitlabServer } from "../support/gitlab.js";
import { copyOf, dollarModels, inStore, numbersRepository, SOLVE } from "../support/mined.js";

const KEY = "0123456789abcdef".repeat(4);
const action = parse(readFileSync(packagePath("action.yml"), "utf8"));
const recipe = parse(readFileSync(packagePath("docs", "gitlab-ci.yml"), "utf8"));

let repo;
let models;
/** While it is set, the first model call cancels the job. */
let cancel;

beforeAll(async () => {
  repo = numbersRepository(1);
  const { agents, prices } = JSON.parse(readFileSync(join(repo.path, "mergerate.yaml"), "utf8"));
  writeFiles(repo.path, {
    "mergerate.yaml": JSON.stringify({ agents: { current: agents.a, next: agents.b }, prices, repeats: 2 }),
  });
  models = await dollarModels(() => {
    cancel?.abort();
    return cancel ? "sleep 300" : SOLVE;
  });
});

afterAll(async () => {
  await models?.[Symbol.asyncDispose]();
  await repo?.[Symbol.asyncDispose]();
});

function bareRepository(name) {
  const folder = join(repo.home, name);
  repo.git("init", "--quiet", "--bare", folder);
  return folder;
}

async function inJob(script, variables) {
  await using checkout = copyOf(repo);
  const env = cleanEnvironment(checkout.home, { ...models.env, ...variables(checkout.home) });
  const { exitCode, all } = await execa("bash", ["-c", script], {
    cwd: checkout.path,
    env,
    extendEnv: false,
    all: true,
    cancelSignal: cancel?.signal,
    forceKillAfterDelay: false,
    reject: false,
  });
  const trials = inStore(checkout, (store) => store.trials.all().length);
  const read = (name) => readFileSync(join(checkout.home, name), { encoding: "utf8", flag: "a+" });
  return { exitCode, all, trials, outputs: read("outputs"), summary: read("summary") };
}

function runAction(github, inputs, event = {}, actionPath = packagePath()) {
  const given = { "store-key": KEY, token: TOKEN, ...inputs };
  const step = action.runs.steps.at(-1);
  const filled = (expression) => {
    const [, name] = /^\$\{\{ inputs\.([\w-]+) \}\}$/.exec(expression);
    return given[name] ?? action.inputs[name].default ?? "";
  };
  return inJob(step.run, (home) => {
    writeFiles(home, { "event.json": JSON.stringify(event) });
    return {
      ...Object.fromEntries(Object.entries(step.env).map(([name, expression]) => [name, filled(expression)])),
      GITHUB_ACTION_PATH: actionPath,
      GITHUB_API_URL: github.url,
      GITHUB_REPOSITORY: "acme/widgets",
      GITHUB_EVENT_PATH: join(home, "event.json"),
      GITHUB_OUTPUT: join(home, "outputs"),
      GITHUB_STEP_SUMMARY: join(home, "summary"),
    };
  });
}

test("the Action buys each trial once, keeps one comment, and pushes nothing readable", async () => {
  const gitFolder = bareRepository("github.git");
  const [thread, pull] = [issue(12), pullRequest(7, "ana", [])];
  await using github = await githubServer({ issues: [thread], pulls: [pull], gitFolder });
  const update = { budget: "10", issue: "12", arguments: "  --agent=current\r\n\n" };

  cancel = new AbortController();
  const cancelled = await runAction(github, update).finally(() => {
    cancel = undefined;
  });
  expect(cancelled, cancelled.all).toMatchObject({ exitCode: 130, trials: 0 });
  expect(repo.git("-C", gitFolder, "ls-tree", "refs/mergerate/store").split("\n").length).toBeGreaterThan(1);
  const calls = models.requests.length;

  const first = await runAction(github, update);
  expect(first, first.all).toMatchObject({
    exitCode: 0,
    trials: 1,
    outputs: "status=0\npick-changed=false\n",
  });
  expect(await runAction(github, update)).toMatchObject({
    exitCode: 0,
    trials: 1,
    summary: expect.stringContaining("current"),
  });
  expect(models.requests).toHaveLength(calls + 1);
  expect(thread.comments).toMatchObject([
    { body: expect.stringMatching(/^<!-- mergerate update store -->.*current/s) },
  ]);
  const pushed = repo.git("-C", gitFolder, "cat-file", "--batch-all-objects", "--batch");
  expect(pushed).not.toMatch(/SQLite|store\.db|numbers\.js|Mend n0/);

  const head = () => repo.git("-C", gitFolder, "rev-parse", "refs/mergerate/store");
  const before = head();
  const candidate = '$(echo next); "next"';
  const gate = { command: "gate", budget: "10", baseline: "current", candidate, margin: "15" };
  const odd = await runAction(github, gate, { pull_request: { number: 7 } });
  expect(odd).toMatchObject({ exitCode: 2, all: expect.stringContaining("$(echo next)") });
  expect(pull.comments).toMatchObject([{ body: expect.stringContaining("did not finish") }]);
  expect(await runAction(github, { ...update, "store-key": "x".repeat(32) })).toMatchObject({
    exitCode: 2,
    all: expect.stringContaining("does not open"),
  });
  expect(await runAction(github, { issue: "12" })).toMatchObject({
    exitCode: 2,
    all: expect.stringContaining("budget"),
  });
  const report = await runAction(github, { command: "report" });
  expect(report, report.all).toMatchObject({ exitCode: 0, summary: expect.stringContaining("current") });
  expect(head()).toBe(before);
  expect(models.requests).toHaveLength(calls + 1);
});

test("a changed pick is an output of the Action, and no failure", async () => {
  const script = readFileSync(packagePath("action", "run.sh"), "utf8");
  writeFiles(repo.home, { "stub/action/run.sh": script, "stub/dist/cli.cjs": "process.exit(5)" });
  expect(await runAction({}, { budget: "1" }, {}, join(repo.home, "stub"))).toMatchObject({
    exitCode: 0,
    outputs: "status=5\npick-changed=true\n",
  });
});

test("the GitLab recipe gates a merge request on the scheduled job's store, and leaves that store alone", async () => {
  const gitFolder = bareRepository("gitlab.git");
  const [thread, request] = [issue(12), pullRequest(7, "ana", [])];
  await using gitlab = await gitlabServer({ issues: [thread], pulls: [request], gitFolder });
  const run = (job, more) =>
    inJob(`mergerate() { node "$CLI" "$@"; }\n${recipe[job].script.join("\n")}`, () => ({
      CLI,
      GITLAB_TOKEN,
      CI_API_V4_URL: `${gitlab.url}/api/v4`,
      CI_PROJECT_PATH: GITLAB_PROJECT,
      MERGERATE_STORE_KEY: KEY,
      MERGERATE_ISSUE: "12",
      ...more,
    }));
  const calls = models.requests.length;

  const update = await run("mergerate-update");
  expect(update, update.all).toMatchObject({ exitCode: 0, trials: 1 });
  const shared = repo.git("-C", gitFolder, "rev-parse", "refs/mergerate/store");
  for (const _push of [1, 2]) {
    const gate = await run("mergerate-gate", { CI_MERGE_REQUEST_IID: "7" });
    expect(gate, gate.all).toMatchObject({ exitCode: 4, trials: 2 });
  }
  expect(models.requests).toHaveLength(calls + 2);
  expect(repo.git("-C", gitFolder, "rev-parse", "refs/mergerate/store")).toBe(shared);
  expect([thread.comments, request.comments]).toMatchObject([
    [{}],
    [{ body: expect.stringMatching(/undecided/i) }],
  ]);
});
