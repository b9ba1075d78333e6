// needs: sandbox
import { expect, test } from "vitest";
import { NODE_PACKAGE } from "../support/changes.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";

const HEAD = 'import { test } from "node:test";\nimport { equal } from "node:assert";\n';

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
    writeFiles(repo.path, { "mergerate.yaml": JSON.stringify(settings) });
    return mergerate(repo, ["mine"]);
  };
  return { ...repo, id: commit.slice(0, 10), mineWith };
}

test("a task follows new settings until it has a patch, and keeps its edited request", async () => {
  await using repo = regionalRepository();
  const run = ["run", "--agent", "reference"];
  await mergerateJson(repo, ["mine"]);
  await mergerateJson(repo, ["tasks", "edit", repo.id, "--request", "Sums come out wrong."]);
  const first = await mergerate(repo, [...run, "--yes"]);
  expect(first.stderr).toContain("For 1 new task, all the project's tests are first run");
  expect(first.stderr + first.stdout).toContain("3 of the project's 3 other tests fail");

  const broken = await repo.mineWith({ test: "true" });
  expect(broken.stderr).toContain(`Task ${repo.id} keeps the settings that it was mined with`);

  await repo.mineWith({ env: { REGION: "north" } });
  expect((await mergerateJson(repo, run)).trials).toMatchObject([{ outcome: "resolved" }]);
  expect((await mergerateJson(repo, ["report"])).controls).toMatchObject([{ score: 1 }]);

  const later = await repo.mineWith({ env: { REGION: "south" } });
  expect(later.stderr).toContain("Tasks that agents have already tried keep the settings");
  const { task } = await mergerateJson(repo, ["tasks", "show", repo.id]);
  expect(task).toMatchObject({ request: "Sums come out wrong.", recipe: { env: { REGION: "north" } } });
});
