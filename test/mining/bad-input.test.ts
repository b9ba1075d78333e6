// needs: sandbox

import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { Store } from "../../src/store/store.js";
import { NODE_PACKAGE, nodeTests } from "../support/changes.js";
import { CLI, cleanEnvironment, mergerate } from "../support/cli.js";
import { testRepository } from "../support/repository.js";

function withHistory(files = {}, check = "m.a === 2") {
  const repo = testRepository();
  repo.commit("Start", { "package.json": NODE_PACKAGE, "a.js": "export const a = 1;", ...files });
  repo.commit("Raise a", {
    "a.js": "export const a = 2;",
    "a.test.js": nodeTests("./a.js", { raised: check }),
  });
  return repo;
}

async function expectRefusal(place, args, message) {
  const { exitCode, stdout, stderr } = await mergerate(place, ["mine", ...args]);
  expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: "" });
  expect(stderr).toMatch(message);
}

it("refuses a folder that is no repository, an empty one, and one without tests", async () => {
  await using repo = testRepository();
  await expectRefusal(repo, ["-C", repo.home], /not a git repository/);
  await expectRefusal(repo, [], /has no commits yet/);
  repo.commit("Start", { "a.js": "1" });
  repo.commit("Go on", { "a.js": "2" });
  await expectRefusal(repo, [], /No tests were found.*--review-only/s);
  await expectRefusal(repo, ["nowhere"], /"nowhere" is not a commit/);
});

it("says how to complete a shallow or a partial clone", async () => {
  await using repo = withHistory();
  repo.git("config", "uploadpack.allowFilter", "true");
  for (const [flag, message] of [
    ["--depth=1", /shallow clone.*git fetch --unshallow/s],
    ["--filter=blob:none", /partial clone.*git fetch --refetch/s],
  ]) {
    const clone = join(repo.home, flag.slice(2, 7));
    repo.git("clone", "--quiet", flag, `file://${repo.path}`, clone);
    await expectRefusal(repo, ["-C", clone], message);
  }
});

it.runIf(process.platform === "linux")("gives no verdict on a disk that is nearly full", async () => {
  await using repo = withHistory();
  const onSmallDisk = ["-Urm", "sh", "-ec", 'mount -t tmpfs -o size=8m none "$HOME"; exec "$@"', "sh"];
  const { exitCode, stderr } = await execa("unshare", [...onSmallDisk, process.execPath, CLI, "mine"], {
    cwd: repo.path,
    env: cleanEnvironment(repo.home),
    extendEnv: false,
    reject: false,
  });
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/disk is nearly full.*\nFree some space/)]);
});

it("refuses to share a store with another command", async () => {
  await using repo = withHistory();
  using store = Store.open(join(repo.path, ".mergerate"));
  using _lock = store.lock();
  expect((await mergerate(repo, ["mine"])).stderr).toContain("Another mergerate command");
});

it("says first that the environment lost the tasks, with the error, a log and the setting", async () => {
  const connect =
    'import net from "node:net"; await new Promise((ok, no) => net.connect(5432, "127.0.0.1", ok).on("error", no));';
  await using repo = withHistory({ "db.js": connect });
  repo.commit("Store a", {
    "a.js": 'import "./db.js"; export const a = 3;',
    "a.test.js": nodeTests("./a.js", { stored: "m.a === 3" }),
  });
  const { exitCode, stdout } = await mergerate(repo, ["mine", "HEAD"]);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(
    /^The environment lost 100%.*ECONNREFUSED.*db:\spostgres.*From .*\.log.*ECONNREFUSED.*1 +no-report/s,
  );
});

it("points to a later Node where this one lacks a flag of the tests", async () => {
  const scripts = { test: "node --a-later-flag --test" };
  await using repo = withHistory({ "package.json": JSON.stringify({ type: "module", scripts }) });
  expect((await mergerate(repo, ["mine"])).stdout).toMatch(/bad\soption.*later\sNode/s);
});

it("does not blame the environment for commits that only browser tests cover", async () => {
  await using repo = withHistory();
  const opens = 'import { test } from "@playwright/test";\ntest("opens", () => {});\n';
  repo.commit("Show a on the page", { "a.js": "export const a = 3;", "e2e/home.test.js": opens });
  const { exitCode, stdout } = await mergerate(repo, ["mine", "HEAD", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({
    rejected: [{ reason: "browser-tests" }],
    diagnosis: { lostToEnvironment: 0 },
  });
  expect(exitCode).toBe(0);
});
