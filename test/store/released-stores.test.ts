// needs: time
import { join } from "node:path";
import { expect, test } from "vitest";
import { Table } from "../../src/store/table.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { firstReleaseRepository, rowsOf, withStore } from "../support/first-release.js";
import { inStore } from "../support/mined.js";
import { testRepository } from "../support/repository.js";

// `store-1` is the demo's, with scripted reviews, and a task that was mined once more after a rebase. `store-1-work` has
// a race, families, reviews, and an imported task and patch. `store-2` has one task, with its commits.
function repositoryWithStore(format) {
  const repo = testRepository();
  repo.commit("Start");
  return withStore(repo, `store-${format}`);
}

test.each([
  ["1", 203],
  ["1-work", 48],
  ["2", 14],
])("every record of store-%s is read whole", async (format, records) => {
  await using repo = repositoryWithStore(format);
  const { patches, ...tables } = rowsOf(repo);
  expect(Object.values(tables).flatMap(Object.keys)).toHaveLength(records);

  inStore(repo, (store) => {
    const read = Object.values(store)
      .filter((table) => table instanceof Table)
      .map((table) => [table.name, Object.fromEntries(table.all().map((row) => [table.idOf(row), row]))]);
    expect(Object.fromEntries(read)).toMatchObject(tables);
    for (const [id, patch] of Object.entries(patches))
      expect(store.patches.get(id).toString("latin1")).toBe(patch);
  });
});

test("a format 1 store's race, reviews, variants and imports are all in its report", async () => {
  await using repo = withStore(firstReleaseRepository(), "store-1-work");
  expect(await mergerateJson(repo, ["report"])).toMatchObject({
    pick: "bash:gpt-5.2",
    race: { finished: true, tasks: 2, trials: 4 },
    systems: [
      { name: "inline", score: 0, tasks: 2 },
      { name: "elsewhere", score: 1, cost: { perTask: 0.5 } },
    ],
    review: { reviews: 4 },
    variants: { variants: [{ name: "minimal" }] },
    leftOut: { outdated: 0 },
  });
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
