import { cpSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, test } from "vitest";
import { packagePath } from "../../src/files/package-root.js";
import { Store } from "../../src/store/store.js";
import { Table } from "../../src/store/table.js";
import { mergerateJson } from "../support/cli.js";
import { testRepository } from "../support/repository.js";

// The demo's store, with scripted reviews. Never write it again: a later format gets a fixture of its own.
const FORMAT_1 = packagePath("test", "fixtures", "store-1");

function repositoryWithStore() {
  const repo = testRepository();
  repo.commit("Start");
  cpSync(FORMAT_1, join(repo.path, ".mergerate"), { recursive: true });
  return repo;
}

test("every record of a format 1 store is read whole", async () => {
  await using repo = repositoryWithStore();
  const raw = new Database(join(repo.path, ".mergerate", "store.db"));
  const names = raw
    .prepare("SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'patches'")
    .all();
  const written = names.flatMap(({ name }) =>
    raw
      .prepare(`SELECT data FROM ${name}`)
      .all()
      .map(({ data }) => JSON.parse(data)),
  );
  raw.close();

  using store = Store.open(join(repo.path, ".mergerate"));
  const read = Object.values(store).flatMap((table) => (table instanceof Table ? table.all() : []));
  expect(written).toHaveLength(215);
  for (const record of written) expect(read).toContainEqual(expect.objectContaining(record));
  expect(
    store.trials.all().filter(({ patch }) => store.patches.get(patch).includes("diff --git")),
  ).not.toEqual([]);
});

test("a format 1 store gives the report that it gave when it was written", async () => {
  await using repo = repositoryWithStore();
  const { tasks, systems } = await mergerateJson(repo, ["report"]);
  expect([tasks, ...systems.map(({ name, score }) => [name, Math.round(score * 12)])]).toEqual([
    12,
    ["scripted-large", 11],
    ["scripted-small", 10],
    ["scripted-hasty", 2],
  ]);
});
