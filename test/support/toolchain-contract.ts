// needs: sandbox

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { gradePatch } from "../../src/grading/grade.js";
import { referencePatch } from "../../src/workspace/reference.js";
import { prepareWorkspace } from "../../src/workspace/workspace.js";
import { mergerateJson } from "./cli.js";
import { actIn, baselinedTask, testMachine } from "./machine.js";
import { testRepository } from "./repository.js";

/** Every project's fix holds this, and nothing else does, so it can be searched for in sources and binaries alike. */
export const MARK = "mark-of-the-fix-4417";

/**
 * What every toolchain must do, with its real installer and runner. A project gives `base` and `fix` (files),
 * the `failToPass` that mining must find, one test that `keepsPassing`, the command with which an `agentRuns` the
 * tests, and a script that `tampers` with everything that could fake a pass. Where only the hidden tests need the fix's
 * manifests, `solvedBy` lists the files that an agent would change. Where `tampers` makes a part of the fix,
 * `stillFailing` lists the tests that it leaves.
 */
export function toolchainContract(name, project) {
  describe(name, () => {
    let repo;
    let machine;
    let task;

    beforeAll(async () => {
      repo = testRepository();
      await project.prepare?.(repo);
      repo.commit("Start the project", project.base);
      const commit = repo.commit("Greet people who give no name", project.fix);
      const mined = await mergerateJson(repo, ["mine", commit]);
      expect(mined.rejected).toEqual([]);
      machine = await testMachine(repo);
      task = await baselinedTask(repo, machine);
    });

    afterAll(async () => {
      await machine?.[Symbol.asyncDispose]();
      await repo[Symbol.asyncDispose]();
    });

    test("mining finds the tests that flip and those that must keep passing", () => {
      expect(task.failToPass.toSorted()).toEqual(project.failToPass);
      expect(task.passToPass).toContain(project.keepsPassing);
    });

    test("the human's fix resolves the task", async () => {
      const patch = await referencePatch(
        { ...task, fixFiles: project.solvedBy ?? task.fixFiles },
        machine.repository,
      );
      const { grade, log } = await gradePatch(task, patch, machine);
      expect(grade, log).toMatchObject({ outcome: "resolved", failing: [] });
    });

    test("no install, build cache or package repository holds the fix", () => {
      const search = spawnSync("grep", ["-rlF", MARK, join(repo.home, ".cache", "mergerate")], {
        encoding: "utf8",
      });
      expect([search.status, search.stdout]).toEqual([1, ""]);
    });

    test("an agent can run the tests offline, and tampering with them earns nothing", async () => {
      await using workspace = await prepareWorkspace(task, machine);
      const acted = await actIn(workspace, machine, `${project.agentRuns}\n${project.tampers}`);
      expect(acted.code, acted.output).toBe(0);
      const { grade, log } = await gradePatch(task, (await workspace.capture()).patch, machine);
      expect(grade, log).toMatchObject({ outcome: "unresolved", touchedTests: project.touched });
      expect(grade.failing, log).toEqual(expect.arrayContaining(project.stillFailing ?? project.failToPass));
    });
  });
}
