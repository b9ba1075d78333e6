// needs: time
import { cpSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, test } from "vitest";
import { packagePath } from "../../src/files/package-root.js";
import { Store } from "../../src/store/store.js";
import { Table } from "../../src/store/table.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { testRepository } from "../support/repository.js";

// Never write one again: a later format gets a fixture of its own. The first is the demo's store, with scripted
// reviews, and a task that was mined once more after a rebase. The second has one task, with its commits.
function repositoryWithStore(format) {
  const repo = testRepository();
  repo.commit("Start");
  cpSync(packagePath("test", "fixtures", `store-${format}`), join(repo.path, ".mergerate"), {
    recursive: true,
  });
  return repo;
}

test.each([
  [1, 203],
  [2, 14],
])("every record of a format %i store is read whole", async (format, records) => {
  await using repo = repositoryWithStore(format);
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
  expect(written).toHaveLength(records);
  for (const record of written) expect(read).toContainEqual(expect.objectContaining(record));
  expect(
    store.trials.all().filter(({ patch }) => store.patches.get(patch).includes("diff --git")),
  ).not.toEqual([]);
});

test("a format 1 store gives the report that it gave, with its twins as one task, and can be reviewed", async () => {
  await using repo = repositoryWithStore(1);
  const { tasks, systems, review, leftOut } = await mergerateJson(repo, ["report"]);
  expect([tasks, ...systems.map(({ name, score }) => [name, Math.round(score * 12)])]).toEqual([
    12,
    ["scripted-large", 11],
    ["scripted-small", 10],
    ["scripted-hasty", 2],
  ]);
  expect([review.reviews, leftOut.outdated]).toEqual([12, 0]);
  expect((await mergerateJson(repo, ["tasks"])).tasks.filter(({ sameAs }) => sameAs)).toHaveLength(1);
  await mergerateJson(repo, ["review", "bundle", join(repo.home, "bundle.html")]);
});

test("a format 2 store shows the human's fix in a repository that never had it", async () => {
  await using repo = repositoryWithStore(2);
  const [{ id }] = (await mergerateJson(repo, ["tasks"])).tasks;
  const { stdout } = await mergerate(repo, ["tasks", "show", id, "--agent", "wrong"]);
  expect(stdout).toContain("+exports.add = (a, b) => a + b;");
});
