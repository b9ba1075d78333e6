// needs: sandbox

import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/files/package-root.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { firstReleaseRepository } from "../support/first-release.js";
import { inStore } from "../support/mined.js";

// The first release wrote it, and gave both of its trials the wrong grade. Never write it again.
const STORE = packagePath("test", "fixtures", "store-1-grades");
const CHANGES = [
  { agent: "breaker", before: "resolved", outcome: "unresolved" },
  { agent: "inline", before: "unresolved", outcome: "resolved" },
];

function repositoryWithStore() {
  const repo = firstReleaseRepository();
  cpSync(STORE, join(repo.path, ".mergerate"), { recursive: true });
  return repo;
}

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

test("`regrade` needs no agent, and keeps the trials where the recipe changes", async () => {
  await using repo = repositoryWithStore();
  const [old] = inStore(repo, (store) => store.tasks.all());
  repo.commit("Set a variable", { "mergerate.yaml": "env: { REGION: north }\n" });
  expect(byAgent((await mergerateJson(repo, ["regrade"])).regraded)).toMatchObject(CHANGES);
  const [task] = inStore(repo, (store) => store.tasks.all());
  expect(task).toMatchObject({ id: old.id, request: old.request, recipe: { env: { REGION: "north" } } });
  expect(await scores(repo)).toEqual({ breaker: 0, inline: 1 });
});
