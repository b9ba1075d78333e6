// needs: sandbox

import { expect, test } from "vitest";
import { INSIDE } from "../../src/domain/inside.js";
import { kitOf } from "../../src/exchange/portable/kit-files.js";
import { testMachine } from "../support/machine.js";
import { testRepository } from "../support/repository.js";

test("an exported grader comes with its packages' licences and every reporter that it calls", async () => {
  await using repo = testRepository();
  const commit = repo.commit("Start", { "a.js": "" });
  await using machine = await testMachine(repo);
  const suites = [{ runner: "mocha", cwd: ".", command: `mocha -R ${INSIDE.programs}/mocha-reporter.cjs` }];
  const task = { base: commit, commit, recipe: { dependencies: [], testPaths: [], suites } };
  const files = await kitOf(task, machine.repository, machine.scratch);
  expect(Object.keys(files)).toContain("mocha-reporter.cjs");
  expect(files["grade-task.licenses.txt"].toString()).toMatch(/^Name: zod$/m);
});
