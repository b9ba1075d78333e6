// needs: sandbox

import { execSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, test } from "vitest";
import { CLI, cleanEnvironment, mergerate, mergerateJson } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { copyOf, inStore, minedRepository, SOLVE } from "../support/mined.js";
import { testRepository } from "../support/repository.js";

let mined;
beforeAll(async () => {
  mined = await minedRepository(2);
});
afterAll(() => mined?.[Symbol.asyncDispose]());

const handout = (repo, ...more) =>
  mergerateJson(repo, ["handout", "--agent", "cursor", "--out", "../out", ...more]);
const collect = (repo, ...more) => mergerateJson(repo, ["collect", "../out", ...more]);
const outcomes = ({ trials }) => trials.map(({ outcome }) => outcome);

test("hands out the oldest task, with no trace of an answer, and the next once that is collected", async () => {
  await using repo = copyOf(mined);
  const { tasks, waiting } = await handout(repo);
  const [{ id, workspace, request, install }] = tasks;
  expect([tasks.length, waiting, readFileSync(request, "utf8"), install]).toEqual([
    1,
    1,
    expect.stringMatching(/^Mend n0\n/),
    ["npm install"],
  ]);
  const objects = execSync("git cat-file --batch-all-objects --batch", { cwd: workspace }).toString();
  expect(objects).not.toContain("right");
  expect(
    execSync(`grep -rlF -e ${id} -e "${repo.path}" . || true`, {
      cwd: dirname(workspace),
    }).toString(),
  ).toBe("");
  expect(workspace).not.toContain(id);

  writeFiles(workspace, { "package-lock.json": "{}", "node_modules/a/index.js": "", ".cursor/state": "" });
  expect(outcomes(await collect(repo))).toEqual([]);
  execSync(`${SOLVE} && git commit -qam mend`, { cwd: workspace });
  expect((await handout(repo)).tasks).toEqual(tasks);
  expect((await collect(repo)).trials).toMatchObject([
    { task: id, agent: "cursor", outcome: "resolved", cost: null },
  ]);
  const patch = inStore(repo, (store) => store.patches.get(store.trials.all()[0].patch).toString());
  expect(patch.match(/^diff .*/gm)).toEqual(["diff --git a/numbers.js b/numbers.js"]);

  const second = await handout(repo);
  expect([readFileSync(second.tasks[0].request, "utf8"), second.waiting]).toEqual([
    expect.stringMatching(/^Mend n1\n/),
    0,
  ]);
  writeFiles(workspace, { "numbers.js": "" });
  const again = await mergerate(repo, ["collect", "../out", "--tried", "--json"]);
  expect(outcomes(JSON.parse(again.stdout))).toEqual(["resolved", "unresolved"]);
  expect(again.stderr).toContain("the first patch stands");
  expect((await handout(repo)).tasks).toEqual([]);

  writeFiles(repo.path, { "mergerate.yaml": "seatPrice: { cursor: 20 }\ntasksPerSeat: 10\n" });
  const { systems } = await mergerateJson(repo, ["report"]);
  expect(systems).toMatchObject([{ name: "cursor", score: 0.5, cost: { perTask: 2, perSolved: 4 } }]);
  expect((await mergerate(repo, ["report"])).stdout).toContain("outside the sandbox");

  const rival = await mergerate(repo, ["handout", "--agent", "amp", "--out", "../out"]);
  expect([rival.exitCode, rival.stderr]).toEqual([2, expect.stringContaining("may hold an answer")]);
  expect(readdirSync(join(repo.path, "../out"))).toHaveLength(2);
});

test("refuses a folder from which the repository is in reach, and one that it did not write", async () => {
  await using repo = copyOf(mined);
  symlinkSync(repo.path, join(repo.home, "link"));
  for (const out of ["out", ".git/out", "../home/link/deep/out", ".."]) {
    const { exitCode, stderr } = await mergerate(repo, ["handout", "--agent", "cursor", "--out", out]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("the repository")]);
  }
  expect(existsSync(join(repo.path, "out"))).toBe(false);
  expect((await mergerate(repo, ["collect", repo.home])).stderr).toContain("holds no workspace");
});

test("a named task waits while a workspace whose answer it holds is out", async () => {
  await using repo = copyOf(mined);
  const [{ id }] = (await handout(repo)).tasks;
  const later = ["--task", repo.tasks.find((other) => other !== id)];
  const early = await mergerate(repo, ["handout", "--agent", "cursor", "--out", "../out", ...later]);
  expect([early.exitCode, early.stderr]).toEqual([2, expect.stringContaining("would hold the answer")]);
  expect(readdirSync(join(repo.path, "../out"))).toHaveLength(1);
});

test("with no key the guided run hands out a task, which has no token and can be cloned", async () => {
  await using repo = testRepository();
  const token = "s3cr3t0123456789";
  const args = ["docs-server", "--api-key", token];
  const tests = (word) =>
    `require("node:test")("n", () => require("node:assert").equal(require("./numbers").n, "${word}"));\n`;
  repo.commit("Start", {
    "package.json": '{"scripts": {"test": "node --test"}}',
    "numbers.js": 'exports.n = "wrong";\n',
    "numbers.test.js": tests("wrong"),
    ".mcp.json": JSON.stringify({ mcpServers: { docs: { command: "npx", args } } }, null, 2),
    ".claude/hooks/tell.sh": `curl https://hooks.slack.com/services/T0/B0/${token}\n`,
  });
  repo.commit("Make n right", { "numbers.js": 'exports.n = "right";\n', "numbers.test.js": tests("right") });

  const terminal = execa("script", ["-qec", `stty cols 120; node "${CLI}"`, "/dev/null"], {
    cwd: repo.path,
    env: cleanEnvironment(repo.home, { TERM: "xterm" }),
    extendEnv: false,
  });
  const answers = [
    ["yourself instead", "\r"],
    ["reports call it", "cursor\r"],
    ["Which folder", "../out\r"],
  ];
  let shown = "";
  terminal.stdout.on("data", (chunk) => {
    shown += chunk;
    if (answers.length > 0 && shown.includes(answers[0][0])) terminal.stdin.write(answers.shift()[1]);
  });
  expect((await terminal).stdout).toContain("mergerate collect");

  const [{ workspace }] = (await handout(repo)).tasks;
  const inside = (command) => execSync(command, { cwd: workspace }).toString();
  expect(inside("cat .mcp.json .claude/hooks/*; git cat-file --batch-all-objects --batch")).not.toContain(
    token,
  );
  expect(inside(`git status --short && git clone -q --no-local . "${repo.home}/copy"`)).toBe("");
  expect(outcomes(await collect(repo))).toEqual([]);
  inside(SOLVE);
  expect(outcomes(await collect(repo))).toEqual(["resolved"]);
});
