// needs: sandbox, python

import { execFileSync } from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import which from "which";
import { InstallFailure } from "../../src/workspace/install.js";
import { findLeak } from "../../src/workspace/leaks.js";
import { prepareWorkspace } from "../../src/workspace/workspace.js";
import { actIn, testMachine } from "../support/machine.js";
import { testRepository } from "../support/repository.js";

const source = (line) =>
  `export function parseTheWholeQueryString(text) {\n  ${line}\n  return Object.fromEntries(pairsOfKeysAndValues);\n}\n`;
const OLD = source('const pairsOfKeysAndValues = text.split("&");');
const FIXED = source("const pairsOfKeysAndValues = new URLSearchParams(text);");

function taskInstalling(repo, command, files = {}) {
  const set = {
    toolchain: "javascript",
    key: command,
    tools: [],
    files,
    install: [{ command, cwd: "." }],
    folders: ["node_modules"],
    env: {},
    path: [],
  };
  return {
    base: repo.commit("Start", { "query.js": OLD }),
    commit: repo.commit("Fix", { "query.js": FIXED }),
    fixFiles: ["query.js"],
    recipe: { dependencies: [set], build: [], suites: [], testPaths: [], timeoutSeconds: 300 },
  };
}

const installs = (machine) =>
  machine.events.filter(({ message }) => message?.startsWith("Installing")).length;

test("an install sees manifests alone, is made once, and no agent changes the shared copy", async () => {
  await using repo = testRepository();
  const task = taskInstalling(repo, "mkdir node_modules; ls > node_modules/seen", {
    "package.json": { text: "{}" },
  });
  await using machine = await testMachine(repo);
  await Promise.all([1, 2].map(() => machine.environments.ensure(task.recipe, machine)));
  await using later = await testMachine(repo);
  for (const _trial of [1, 2]) {
    await using workspace = await prepareWorkspace(task, later);
    const { output } = await actIn(
      workspace,
      later,
      "cat node_modules/seen; echo spoiled > node_modules/seen",
    );
    expect(output).toBe("node_modules\npackage.json\n");
    expect((await workspace.capture()).patch).toHaveLength(0);
  }
  expect([installs(machine), installs(later)]).toEqual([1, 0]);
});

test("a new day changes the conditions, since tests can depend on the date", async () => {
  await using repo = testRepository();
  const { recipe } = taskInstalling(repo, "true");
  await using machine = await testMachine(repo);
  const conditionsAt = async (time) => {
    vi.setSystemTime(time);
    return (await machine.environments.ensure(recipe, machine).finally(() => vi.useRealTimers())).conditions;
  };
  const morning = await conditionsAt("2030-12-31T08:00Z");
  expect(await conditionsAt("2030-12-31T23:00Z")).toBe(morning);
  expect(await conditionsAt("2031-01-01T01:00Z")).not.toBe(morning);
});

test("a failed install is not repeated within a command, which says so, and the next command tries again", async () => {
  await using repo = testRepository();
  const { recipe } = taskInstalling(repo, "echo no such package; false");
  for (const _command of [1, 2]) {
    await using machine = await testMachine(repo);
    const fail = () => machine.environments.ensure(recipe, machine).catch((error) => error);
    const [first, second] = [await fail(), await fail()];
    expect(first).toBeInstanceOf(InstallFailure);
    expect(second.log).toContain("no such package");
    expect([first, second].map(({ message }) => message.includes("not tried again"))).toEqual([false, true]);
    expect(installs(machine)).toBe(1);
  }
});

test("a dependency folder that an install made a link is never mounted", async () => {
  await using repo = testRepository();
  const { recipe } = taskInstalling(repo, `ln -s ${JSON.stringify(repo.path)} node_modules`);
  await using machine = await testMachine(repo);
  await expect(machine.environments.ensure(recipe, machine)).rejects.toThrow("other than a folder");
});

describe("a release of the project among its dependencies", () => {
  test.each([
    ["is a leak when it has the fix", FIXED, "/workspace/node_modules/self/index.js"],
    ["is none when it is older", OLD, undefined],
  ])("%s", async (_name, text, expected) => {
    await using repo = testRepository();
    const task = taskInstalling(repo, "mkdir -p node_modules/self; cp release node_modules/self/index.js", {
      release: { text },
    });
    await using machine = await testMachine(repo);
    const environment = await machine.environments.ensure(task.recipe, machine);
    expect(await findLeak(task, environment, machine)).toBe(expected);
  });
});

test("a fix that npm's own copy of the project holds is a leak", async () => {
  await using repo = testRepository();
  const npm = dirname(dirname(realpathSync(which.sync("npm"))));
  const released = readFileSync(join(npm, "node_modules", "semver", "classes", "comparator.js"), "utf8");
  const { recipe } = taskInstalling(repo, "true");
  const base = repo.commit("Start", { "comparator.js": "" });
  const commit = repo.commit("Add comparators", { "comparator.js": released });
  await using machine = await testMachine(repo);
  const environment = await machine.environments.ensure(recipe, machine);
  const leak = await findLeak({ base, commit, fixFiles: ["comparator.js"], recipe }, environment, machine);
  expect(leak).toMatch(/semver.*comparator\.js$/);
});

test("so is one that the language's own library has taken in", async () => {
  await using repo = testRepository();
  const released = execFileSync("python3", ["-c", "import inspect, shlex; print(inspect.getsource(shlex))"]);
  const { recipe } = taskInstalling(repo, "true");
  Object.assign(recipe.dependencies[0], { toolchain: "python", tools: ["python3"] });
  const base = repo.commit("Start", { "words.py": "" });
  const commit = repo.commit("Split words", { "words.py": released.toString() });
  await using machine = await testMachine(repo);
  const environment = await machine.environments.ensure(recipe, machine);
  const leak = await findLeak({ base, commit, fixFiles: ["words.py"], recipe }, environment, machine);
  expect(leak).toMatch(/shlex\.py$/);
});

test("a dependency that asks for the same versions as the fix is no leak", async () => {
  await using repo = testRepository();
  const requiring = (version) =>
    `require (\n\tgolang.org/x/crypto v0.52.0\n\tgolang.org/x/sys ${version} // indirect\n)\n`;
  const { recipe } = taskInstalling(repo, "mkdir -p node_modules; cp other node_modules/go.mod", {
    other: { text: requiring("v0.45.0") },
  });
  Object.assign(recipe.dependencies[0], { toolchain: "go" });
  const base = repo.commit("Start", { "go.mod": requiring("v0.44.0") });
  const commit = repo.commit("Upgrade", { "go.mod": requiring("v0.45.0") });
  await using machine = await testMachine(repo);
  const environment = await machine.environments.ensure(recipe, machine);
  expect(
    await findLeak({ base, commit, fixFiles: ["go.mod"], recipe }, environment, machine),
  ).toBeUndefined();
});

test("a line that anyone would write, in a small new file, is no leak", async () => {
  await using repo = testRepository();
  const usual = "module.exports = require(process.argv[2]);\n";
  const task = taskInstalling(repo, "mkdir -p node_modules; cp usual node_modules/other.js", {
    usual: { text: usual },
  });
  const commit = repo.commit("Add a loader", { "load.js": usual });
  await using machine = await testMachine(repo);
  const environment = await machine.environments.ensure(task.recipe, machine);
  const fix = { ...task, commit, fixFiles: ["load.js", "query.js"] };
  expect(await findLeak(fix, environment, machine)).toBeUndefined();
});
