// needs: sandbox

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { gradePatch } from "../../src/grading/grade.js";
import { judge, withTampering } from "../../src/grading/judge.js";
import { withTestTree } from "../../src/grading/run-tests.js";
import { applyReference, referencePatch } from "../../src/workspace/reference.js";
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
 * `stillFailing` lists the tests that it leaves. `guards` is for `expectGuards`. Each script that `disarms` the tests
 * does so from the product's own code. `helper` is a later commit whose tests call only the new code of its fix, and
 * `borrows` one that only adds code, of whose new names a dependency defines all but those of the `note`.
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

    if (project.guards)
      test("all that the project's own command checks is required, and nothing else", () =>
        expectGuards(project.guards, task, machine));

    test("no install, build cache or package repository holds the fix", () => {
      const search = spawnSync("grep", ["-rlF", MARK, join(repo.home, ".cache", "mergerate")], {
        encoding: "utf8",
      });
      expect([search.status, search.stdout]).toEqual([1, ""]);
    });

    test.each(Object.entries(project.disarms ?? {}))("a patch that %s has tampered", async (_, script) => {
      await using workspace = await prepareWorkspace(task, machine);
      expect(await actIn(workspace, machine, script)).toMatchObject({ code: 0 });
      const { patch } = await workspace.capture();
      // One run, without the control and the second run that a grading adds.
      await withTestTree(task, patch, machine, async (tree) => {
        const judgement = await withTampering(await judge(tree, task, "hidden"), tree.site, task);
        expect(judgement.tampering, tree.log()).toContain("tampers");
      });
    });

    if (project.helper)
      test("a fix whose tests pass with its new code alone goes to reviewers", async () => {
        const commit = repo.commit("Trim the name before greeting", project.helper);
        expect((await mergerateJson(repo, ["mine", commit])).tasks).toMatchObject([
          { gradedBy: "review", untested: expect.stringContaining("new code alone"), flags: [] },
        ]);
      });

    if (project.borrows)
      test("an addition stays a tested task, and its note gives no name that a dependency defines", async () => {
        const commit = repo.commit("Serve the greeting", project.borrows.files);
        const [mined] = (await mergerateJson(repo, ["mine", commit])).tasks;
        expect(mined).toMatchObject({ gradedBy: "tests", dependencyNames: project.borrows.names });
        expect(mined.interfaceNote.match(/(?<=^- `).*(?=`)/gm)).toEqual(project.borrows.note);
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

/**
 * The tests that `setAside` matches decide nothing. After the human's fix, the script `breaks` harms what the hidden
 * tests do not reach, and exactly the tests in `failing` must show it: it also does things that are no harm.
 */
export async function expectGuards({ setAside = [], breaks, failing, unguarded }, task, machine) {
  for (const pattern of setAside) {
    expect(task.flaky).toContainEqual(expect.stringMatching(pattern));
    expect([...task.failToPass, ...task.passToPass]).not.toContainEqual(expect.stringMatching(pattern));
  }
  expect(task.unguarded).toEqual(unguarded);
  await using workspace = await prepareWorkspace(task, machine, { bare: true });
  await applyReference(task, workspace, machine);
  expect(await actIn(workspace, machine, breaks)).toMatchObject({ code: 0 });
  await withTestTree(task, (await workspace.capture()).patch, machine, async (tree) =>
    expect((await judge(tree, task)).failing.toSorted(), tree.log()).toEqual(failing),
  );
}
