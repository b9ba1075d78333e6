// needs: sandbox

import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, it } from "vitest";
import { runAll } from "../../src/grading/judge.js";
import { withTestTree } from "../../src/grading/run-tests.js";
import { readRegistryGrant } from "../../src/workspace/registry-grant.js";
import { mergerateJson } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { testMachine } from "../support/machine.js";
import { testRepository } from "../support/repository.js";

function recipeWith(command) {
  const install = [{ command: `mkdir deps; ${command}`, cwd: "." }];
  const set = {
    toolchain: "configured",
    key: command,
    tools: [],
    files: {},
    install,
    folders: ["deps"],
    env: {},
    path: [],
  };
  return { dependencies: [set], build: [], suites: [], testPaths: [], timeoutSeconds: 300 };
}

const MEGABYTE = "head -c 1000000 /dev/urandom > deps/data";
const folderOf = ({ mounts }) => join(mounts[0].source, "..");
const age = (environment, days) => {
  const time = new Date(Date.now() - days * 86_400_000);
  utimesSync(join(folderOf(environment), "install.json"), time, time);
};

it("evicts the least recently used environment past the cap, and installs it again when needed", async () => {
  await using repo = testRepository();
  await using machine = await testMachine(repo, { cacheGb: 0.002 });
  const ensure = (name) => machine.environments.ensure(recipeWith(`${MEGABYTE} # ${name}`), machine);
  const old = await ensure("old");
  age(old, 1);
  const recent = await machine.cache.during(() => ensure("recent"));
  expect([old, recent].map((one) => existsSync(folderOf(one)))).toEqual([false, true]);
  expect(existsSync(join((await ensure("old")).mounts[1].source, "data"))).toBe(true);
});

it("shows no install the downloads of another repository", async () => {
  await using first = testRepository();
  await using second = testRepository();
  for (const { path } of [first, second]) {
    await using machine = await testMachine({ path, home: first.home });
    const leave = `ls /mergerate/downloads > deps/found; touch /mergerate/downloads/private # ${path}`;
    const { mounts } = await machine.environments.ensure(recipeWith(leave), machine);
    expect(readFileSync(join(mounts[1].source, "found"), "utf8")).toBe("");
  }
});

it("cleans what no running command may be using, and never the store", async () => {
  await using repo = testRepository();
  await mergerateJson(repo, ["tasks"]);
  {
    await using machine = await testMachine(repo);
    age(await machine.environments.ensure(recipeWith(MEGABYTE), machine), 10);
    const inUse = await machine.environments.ensure(recipeWith("true"), machine);
    expect((await mergerateJson(repo, ["clean", "--older-than", "30"])).removed).toEqual([]);
    expect((await mergerateJson(repo, ["clean", "--dry-run"])).freedBytes).toBeGreaterThan(1e6);
    expect(await mergerateJson(repo, ["clean"])).toMatchObject({
      removed: [{ kind: "environment" }],
      inUse: 2,
    });
    expect(existsSync(folderOf(inUse))).toBe(true);
  }
  expect(await mergerateJson(repo, ["clean"])).toMatchObject({ keptBytes: 0, inUse: 0 });
  expect(readdirSync(join(repo.path, ".mergerate"))).toContain("store.db");
});

it("gives a registry's token to installs alone, and keeps it out of environments and logs", async () => {
  const token = "private-token-0123456789";
  const seen = [];
  const registry = createServer((request, response) => {
    seen.push(request.headers.authorization);
    response.setHeader("content-type", "application/json").end('{"username":"ci"}');
  });
  await new Promise((listening) => registry.listen(0, "127.0.0.1", listening));
  await using _registry = { [Symbol.asyncDispose]: () => new Promise((closed) => registry.close(closed)) };
  const address = `//127.0.0.1:${registry.address().port}/`;
  await using repo = testRepository();
  const commit = repo.commit("Start");
  writeFiles(repo.home, {
    ".npmrc": `registry=http:${address}\nupdate-notifier=false\n${address}:_authToken=${token}\n`,
  });
  await using machine = await testMachine(repo, { registries: { files: ["~/.npmrc"] } });

  const suites = [{ runner: "configured", cwd: ".", command: 'env; cat "$HOME/.npmrc"; cat deps/user' }];
  const recipe = { ...recipeWith("npm whoami > deps/user"), suites };
  const log = await withTestTree({ base: commit, commit, recipe }, Buffer.alloc(0), machine, async (tree) => {
    await runAll(tree, recipe.suites);
    return tree.log();
  });
  expect(seen).toEqual([`Bearer ${token}`]);
  expect(log).toMatch(/^ci$/m);
  expect(log).not.toContain(token);

  const ensure = (command) => machine.environments.ensure(recipeWith(command), machine);
  await expect(ensure('cp "$HOME/.npmrc" deps/')).rejects.toThrow("left a registry's token");
  const failure = await ensure('cat "$HOME/.npmrc"; exit 1').catch((error) => error);
  expect(failure.log).toContain("_authToken=[redacted]");
});

it("a token that ends in a line break is searched for without it", async () => {
  const registries = { files: [], variables: ["NPM_TOKEN"] };
  const { secrets } = await readRegistryGrant({ registries }, { NPM_TOKEN: "a-made-up-token\n" });
  expect(secrets).toEqual(["a-made-up-token"]);
});
