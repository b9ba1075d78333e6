// needs: sandbox
import { expect, test } from "vitest";
import { mergeStores } from "../../src/store/merge.js";
import { NODE_PACKAGE } from "../support/changes.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { copyOf, inStore } from "../support/mined.js";
import { testRepository } from "../support/repository.js";

const HEAD = 'import { test } from "node:test";\nimport { equal } from "node:assert";\n';
const AGENTS = { sed: { command: "sed -i 's/a - b/a + b/' sum.js" } };

/** Its old tests need a variable that nothing in the repository states. */
function regionalRepository() {
  const repo = testRepository();
  repo.commit("Start", {
    ...NODE_PACKAGE,
    "sum.js": "export const sum = (a, b) => a - b;\n",
    "region.test.js": `${HEAD}for (const name of "abc") test(name, () => equal(process.env.REGION, "north"));\n`,
  });
  const commit = repo.commit("Mend sum", {
    "sum.js": "export const sum = (a, b) => a + b;\n",
    "sum.test.js": `${HEAD}import { sum } from "./sum.js";\ntest("adds", () => equal(sum(1, 2), 3));\n`,
  });
  const mineWith = (settings) => {
    writeFiles(repo.path, { "mergerate.yaml": JSON.stringify({ agents: AGENTS, ...settings }) });
    return mergerateJson(repo, ["mine"]);
  };
  return { ...repo, id: commit.slice(0, 10), mineWith };
}

test("a task follows new settings until an agent has tried it, and a copy of the store from before takes it over", async () => {
  await using repo = regionalRepository();
  const run = ["run", "--agent", "sed"];
  await repo.mineWith({});
  await mergerateJson(repo, ["tasks", "edit", repo.id, "--request", "Sums come out wrong."]);
  const first = await mergerate(repo, [...run, "--yes"]);
  expect(first.stderr).toContain("For 1 new task, all the project's tests are first run");
  expect(first.stderr + first.stdout).toContain("3 of the project's 3 other tests fail");
  await using before = copyOf(repo);

  await repo.mineWith({ env: { REGION: "north" } });
  expect((await mergerateJson(repo, run)).trials).toMatchObject([{ outcome: "resolved" }]);
  expect(await repo.mineWith({ env: { REGION: "south" } })).toMatchObject({ validated: 0 });

  inStore(before, (ours) => inStore(repo, (theirs) => mergeStores(ours, theirs)));
  expect((await mergerateJson(before, ["report"])).systems).toMatchObject([{ score: 1 }]);
  const { task } = await mergerateJson(before, ["tasks", "show", repo.id]);
  expect(task).toMatchObject({ request: "Sums come out wrong.", recipe: { env: { REGION: "north" } } });
});

test("settings that lose a task are tried on it once, and a task that is handed out keeps its own", async () => {
  await using repo = regionalRepository();
  await repo.mineWith({});
  const kept = { tasks: [{ id: repo.id }] };
  expect(await repo.mineWith({ testSeconds: 999 })).toMatchObject({ ...kept, validated: 0 });
  expect(await repo.mineWith({ test: "true" })).toMatchObject({ ...kept, validated: 1 });
  expect(await repo.mineWith({ test: "true" })).toMatchObject({ ...kept, validated: 0 });

  expect(await repo.mineWith({ env: { REGION: "north" } })).toMatchObject({ ...kept, validated: 1 });
  await mergerateJson(repo, ["handout", "--agent", "cursor", "--out", "../out"]);
  expect(await repo.mineWith({ env: { REGION: "south" } })).toMatchObject({ ...kept, validated: 0 });
});
