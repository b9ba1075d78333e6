import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, test } from "vitest";
import { tryLock } from "../../src/files/lock.js";
import { Scratch } from "../../src/files/scratch.js";
import { mergeStores } from "../../src/store/merge.js";
import { Store } from "../../src/store/store.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";

const grading = { trial: "t", grader: "1", outcome: "resolved", failing: [], touchedTests: [], seconds: 1 };

test("records and patches come back as they were stored", async () => {
  await using folder = temporaryFolder();
  const patches = [Buffer.from([0, 255, 13, 10]), Buffer.alloc(0)];
  let ids = [];
  {
    using store = Store.open(folder.path);
    store.gradings.put(grading);
    ids = patches.map((patch) => store.patches.put(patch));
  }
  using store = Store.open(folder.path);
  expect(store.gradings.all()).toEqual([grading]);
  expect(ids.map((id) => store.patches.get(id))).toEqual(patches);
});

test("a transaction that fails stores nothing", async () => {
  await using folder = temporaryFolder();
  using store = Store.open(folder.path);
  const write = () => {
    store.gradings.put(grading);
    throw new Error("halfway");
  };
  expect(() => store.transaction(write)).toThrow("halfway");
  expect(store.gradings.all()).toEqual([]);
});

test("a newer format is refused untouched", async () => {
  await using folder = temporaryFolder();
  const path = join(folder.path, "store.db");
  const database = new Database(path);
  database.exec("PRAGMA user_version = 99");
  database.close();
  const before = readFileSync(path);
  expect(() => Store.open(folder.path)).toThrow("store format 99");
  expect(readFileSync(path)).toEqual(before);
});

test("a file that is no store is named", async () => {
  await using folder = temporaryFolder();
  writeFileSync(join(folder.path, "store.db"), "not a database, but long enough to be read as one".repeat(9));
  expect(() => Store.open(folder.path)).toThrow("damaged");
});

test("a damaged row is named", async () => {
  await using folder = temporaryFolder();
  using store = Store.open(folder.path);
  const database = new Database(join(folder.path, "store.db"));
  database.exec("INSERT INTO gradings VALUES ('t', '{}')");
  database.close();
  expect(() => store.gradings.all()).toThrow('row "t" in the table gradings is damaged');
});

test("the store has one writer at a time", async () => {
  await using folder = temporaryFolder();
  using store = Store.open(folder.path);
  {
    using _held = store.lock();
    expect(() => store.lock()).toThrow("Another mergerate command");
  }
  using again = store.lock();
  expect(again).toBeDefined();
});

test("a lock dies with its holder", async () => {
  await using folder = temporaryFolder();
  const path = join(folder.path, "lock");
  const hold = `globalThis.db = new (require("libsql"))(process.argv[1]); db.exec("BEGIN EXCLUSIVE");
    console.log("held"); setTimeout(() => {}, 60000)`;
  const holder = spawn(process.execPath, ["-e", hold, path]);
  await once(holder.stdout, "data");
  expect(tryLock(path)).toBeUndefined();
  holder.kill("SIGKILL");
  await once(holder, "exit");
  using lock = tryLock(path);
  expect(lock).toBeDefined();
});

test("scratch folders of dead processes are swept, and live ones are kept", async () => {
  await using folder = temporaryFolder();
  await using live = await Scratch.open(folder.path);
  const inUse = await live.folder("tree");
  writeFiles(folder.path, { "dead.lock": "", "dead/tree/file": "x" });
  await using _next = await Scratch.open(folder.path);
  expect([existsSync(inUse.path), existsSync(join(folder.path, "dead"))]).toEqual([true, false]);
});

test("a verdict that was taken back stays so, whichever copy of the store is merged into the other", async () => {
  const change = { task: "t", patch: "p", drawnFor: null, reviewer: "r", seconds: 1, recognised: false };
  const first = { ...change, verdict: "clean", reviewedAt: "2026-01-01T00:00:00Z" };
  const mistake = { ...change, verdict: "rejected", reviewedAt: "2026-01-02T00:00:00Z" };
  for (const earlier of [[], [first]]) {
    await using folder = temporaryFolder();
    using current = Store.open(join(folder.path, "current"));
    using older = Store.open(join(folder.path, "older"));
    for (const store of [current, older]) store.reviews.put(mistake);
    current.withdraw(mistake);
    for (const review of earlier) current.reviews.put(review);
    mergeStores(current, older);
    mergeStores(older, current);
    expect([current.reviews.all(), older.reviews.all()]).toEqual([earlier, earlier]);
  }
});
