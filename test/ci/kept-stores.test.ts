// needs: time

import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { commentOn } from "../../src/ci/comment.js";
import { KeptStores } from "../../src/ci/kept-stores.js";
import { Seal } from "../../src/ci/seal.js";
import { Vault } from "../../src/ci/vault.js";
import { Scratch } from "../../src/files/scratch.js";
import { Cleanup } from "../../src/running/cleanup.js";
import { Store } from "../../src/store/store.js";
import { writeFiles } from "../support/folders.js";
import { githubServer, TOKEN } from "../support/github.js";
import { testRepository } from "../support/repository.js";

const REF = "refs/mergerate/store";
const seal = new Seal({ MERGERATE_STORE_KEY: "k".repeat(32) });

async function testForge() {
  const stack = new Cleanup();
  const repo = stack.use(testRepository());
  const gitFolder = join(repo.home, "forge.git");
  repo.git("init", "--quiet", "--bare", gitFolder);
  const github = stack.use(await githubServer({ gitFolder }));
  const scratch = stack.use(await Scratch.open(join(repo.home, "scratch")));
  const job = async (names, token = TOKEN) => {
    const { path } = await scratch.folder("job");
    mkdirSync(join(path, "vault"));
    const target = { forge: "github", id: `${github.url}/acme/widgets` };
    const vault = await Vault.open(join(path, "vault"), seal, {
      target,
      token,
      tokenVariable: "GH_TOKEN",
      env: {},
    });
    const kept = new KeptStores(vault, scratch, new Map(names.map((name) => [name, join(path, name)])), REF);
    await kept.restore(REF);
    const inStore = (name, use) => {
      using store = Store.open(join(path, name));
      return use(store);
    };
    return { path, kept, inStore };
  };
  return { repo, gitFolder, job, [Symbol.asyncDispose]: () => stack[Symbol.asyncDispose]() };
}

test("jobs that overlap lose nothing, a missing repository's store stays, and a refused token is no empty store", async () => {
  await using forge = await testForge();
  const { repo, gitFolder, job } = forge;
  const large = randomBytes(3 * 1024 ** 2).toString("hex");
  const [one, other] = [await job(["api", "web"]), await job(["api"])];
  const ids = [one, other].map(({ inStore }, at) =>
    inStore("api", (store) => store.patches.put(Buffer.from(`patch ${at}`))),
  );
  for (const [day, { inStore }] of [one, other].entries()) {
    inStore("api", (store) => {
      const at = `2026-01-0${day + 1}T00:00:00.000Z`;
      store.updates.put({ at, pick: `pick ${day}`, risk: null, agents: [], tasks: [], regressed: [] });
      store.gates.put({ baseline: "current", candidates: [`edit ${day}`] });
    });
  }
  one.inStore("web", () => writeFiles(one.path, { "web/logs/large": large, "web/logs/empty": "" }));
  await one.kept.save();
  await other.kept.save();

  const later = await job(["api", "web"]);
  expect(later.inStore("api", (store) => [...store.patches.ids()].sort())).toEqual(ids.sort());
  later.inStore("api", (store) => {
    expect(store.updatesInOrder().map(({ pick }) => pick)).toEqual(["pick 0", "pick 1"]);
    expect(store.gates.get("current").candidates).toEqual(["edit 1", "edit 0"]);
  });
  expect(readFileSync(join(later.path, "web/logs/large"), "utf8") === large).toBe(true);
  expect(readFileSync(join(later.path, "web/logs/empty"), "utf8")).toBe("");
  await later.kept.save();
  expect(repo.git("-C", gitFolder, "diff", "--name-only", `${REF}^`, REF).trim()).toBe("index-1");
  await expect(job(["api"], "another")).rejects.toThrow("The store cannot be kept");
});

test.each([
  ["ten minutes pass", () => vi.advanceTimersByTime(10 * 60_000)],
  ["the job is cancelled", (job) => job.abort()],
])("what a command has bought is saved while it still holds the store, when %s", async (_, happen) => {
  await using forge = await testForge();
  const { path, kept } = await forge.job(["api"]);
  using store = Store.open(join(path, "api"));
  using _lock = store.lock();
  const [job, failures] = [new AbortController(), []];
  const id = store.patches.put(Buffer.from("paid for"));
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  try {
    await using _saving = kept.keepSaving(job.signal, (error) => failures.push(error));
    happen(job);
  } finally {
    vi.useRealTimers();
  }
  const next = await forge.job(["api"]);
  expect([failures, next.inStore("api", (restored) => [...restored.patches.ids()])]).toEqual([[], [id]]);
});

test("what is sealed opens only unchanged and under its own name, and a short key is refused", () => {
  const sealed = seal.close("a", Buffer.from("the fix"));
  expect(seal.open("a", sealed).toString()).toBe("the fix");
  expect(() => seal.open("b", sealed)).toThrow("does not open");
  expect(() => seal.open("a", sealed.subarray(1))).toThrow("does not open");
  expect(() => new Seal({ MERGERATE_STORE_KEY: "hunter2" })).toThrow("fewer than 32");
});

test("a long report is cut between its sections", () => {
  const markdown = `## Use a\n${`\n<details>\n${"row\n".repeat(5000)}</details>\n`.repeat(5)}`;
  const comment = commentOn({ command: "report", exitCode: 0, markdown });
  expect(comment.length).toBeLessThan(65_000);
  expect(comment).toMatch(/<\/details>\s+The rest is too long/);
});
