// needs: sandbox

import { join } from "node:path";
import { expect, test } from "vitest";
import { storeResults } from "../../src/results/store-results.js";
import { Store } from "../../src/store/store.js";
import { outdatedGrades, regrade } from "../../src/trials/regrade.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { firstReleaseRepository, rowsOf, withStore } from "../support/first-release.js";
import { inStore } from "../support/mined.js";
import { modelServer } from "../support/model-server.js";

const CHANGES = [
  { agent: "breaker", before: "resolved", outcome: "unresolved" },
  { agent: "inline", before: "unresolved", outcome: "resolved" },
];

// The first release gave both of its trials the wrong grade.
const repositoryWithStore = () => withStore(firstReleaseRepository(), "store-1-grades");
const byAgent = (rows) => rows.toSorted((a, b) => a.agent.localeCompare(b.agent));
const purchases = (repo) => inStore(repo, (store) => [store.trials.all(), store.launches.all()]);

async function scores(repo) {
  const { systems } = await mergerateJson(repo, ["report"]);
  return Object.fromEntries(systems.map(({ name, score }) => [name, score]));
}

test("a run brings a first release's task under today's rules, regrades every agent's patch and buys none again", async () => {
  await using repo = repositoryWithStore();
  expect(await scores(repo)).toEqual({ breaker: 1, inline: 0 });
  expect((await mergerate(repo, ["report"])).stdout).toMatch(/mergerate\s+regrade/);
  const before = purchases(repo);

  const { stdout, stderr } = await mergerate(repo, ["run", "--agent", "inline", "--json", "--yes"]);
  expect(byAgent(JSON.parse(stdout).regraded)).toMatchObject(CHANGES);
  expect(stderr).toContain("was resolved, now unresolved");
  expect(purchases(repo)).toEqual(before);
  expect(await scores(repo)).toEqual({ breaker: 0, inline: 1 });
  expect(await mergerateJson(repo, ["regrade"])).toEqual({ regraded: [] });
});

test("a gate that runs no agent still gives no verdict on a first release's grades", async () => {
  await using repo = repositoryWithStore();
  const before = purchases(repo);
  const terms = ["--baseline", "inline", "--candidate", "breaker", "--margin", "10"];
  const { stdout, stderr } = await mergerate(repo, ["gate", ...terms, "--no-run", "--json"]);
  expect(JSON.parse(stdout).comparison.gap).toBe(-1);
  expect(stderr).toContain("was resolved, now unresolved");
  expect(purchases(repo)).toEqual(before);
});

test("`regrade` needs no agent, and keeps the trials where the recipe changes", async () => {
  await using repo = repositoryWithStore();
  const [old] = inStore(repo, (store) => store.tasks.all());
  repo.commit("Set a variable", { "mergerate.yaml": "env: { REGION: north }\n" });
  expect(byAgent((await mergerateJson(repo, ["regrade"])).regraded)).toMatchObject(CHANGES);
  const [task] = inStore(repo, (store) => store.tasks.all());
  expect(task).toMatchObject({ id: old.id, request: old.request, recipe: { env: { REGION: "north" } } });
  expect(await scores(repo)).toEqual({ breaker: 0, inline: 1 });
});

test("a grade that cannot be given again stops counting, until it can", async () => {
  await using repo = repositoryWithStore();
  {
    using store = Store.open(join(repo.path, ".mergerate"));
    const prepare = () => Promise.reject(new Error("The human's fix no longer passes."));
    for (const one of outdatedGrades(store.tasks.all(), store)) await regrade(one, { store, prepare });
    expect(storeResults(store).observations.map(({ resolved }) => resolved)).toEqual([null, null]);
  }
  expect(byAgent((await mergerateJson(repo, ["regrade"])).regraded)).toMatchObject(CHANGES);
  expect(await scores(repo)).toEqual({ breaker: 0, inline: 1 });
});

test("a first release's race, families and imports are run, reviewed and exported again, and nothing is bought", async () => {
  await using repo = withStore(firstReleaseRepository(), "store-1-work");
  await using models = await modelServer(() => ({ text: "Done." }));
  const { trials, launches, reviews } = rowsOf(repo);
  const use = (...args) => mergerateJson(repo, args, { env: models.env });

  await use("requests", "build", "--model", "gpt-5.2");
  const race = await use("run", "--race", "--agent", "bash:gpt-5.2", "bash:claude-sonnet-4-5");
  const variants = await use("run", "--agent", "inline", "--request", "original", "minimal");
  expect([race.trials.length, variants.trials.length, models.requests.length]).toEqual([4, 4, 0]);
  await use("review", "bundle", join(repo.home, "bundle.html"));
  await use("export", "predictions", "--out", join(repo.home, "predictions"));
  const after = rowsOf(repo);
  expect([after.trials, after.launches, after.reviews]).toEqual([trials, launches, reviews]);
});
