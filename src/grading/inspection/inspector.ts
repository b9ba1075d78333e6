import type { Inspection } from "../../domain/concern.js";
import { digest } from "../../domain/digest.js";
import { messageOf } from "../../domain/errors.js";
import { remember } from "../../domain/remember.js";
import type { Task } from "../../domain/task.js";
import { isCode } from "../../toolchains/file-kinds.js";
import { type Check, checksFor } from "../../workflows/checks.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import type { Graded } from "../grade.js";
import { runAll } from "../judge.js";
import { withTestTree } from "../run-tests.js";
import { type Complaints, runChecks, unanswered, worsened } from "./checks.js";
import { failsOnOldCode, keepOwnTests, layOwnTestsOnBase, suitesForOwnTests } from "./own-tests.js";

const MOST_WATCHED = 200;

/** Runs the project's checks, and the patch's own tests, on each patch that passes. Nothing here changes a grade. */
export class Inspector {
  private readonly yardsticks = new Map<string, Promise<Complaints[][]>>();

  async inspected(graded: Graded, task: Task, patch: Buffer, ports: WorkspacePorts): Promise<Graded> {
    const { grade, log } = graded;
    if (grade.outcome !== "resolved") return graded;
    try {
      return {
        log,
        grade: { ...grade, inspection: await this.inspect(task, patch, grade.touchedTests, ports) },
      };
    } catch (error) {
      ports.signal?.throwIfAborted();
      return {
        grade: { ...grade, inspection: { concerns: [], notRun: ["all of them"] } },
        log: `${log}[the project's checks could not be run: ${messageOf(error)}]\n`,
      };
    }
  }

  private async inspect(
    task: Task,
    patch: Buffer,
    touched: string[],
    ports: WorkspacePorts,
  ): Promise<Inspection> {
    const base = await ports.repository.snapshot(task.base);
    const checks = await checksFor(task.fixFiles, base);
    if (checks.length + touched.length === 0) return { concerns: [], testsFailOnOldCode: false };
    const { suites, patched, paths, complaints } = await withTestTree(
      task,
      patch,
      ports,
      async (tree) => {
        const { staging } = tree.site;
        const suites = await suitesForOwnTests(staging, task, touched);
        const changed = (await staging.differencesFrom(task.base)).map(({ path }) => path);
        const paths = [...new Set([...changed, ...task.fixFiles])]
          .filter(isCode)
          .slice(0, MOST_WATCHED)
          .sort();
        // The tests go first, since a check may rewrite files.
        const patched = await runAll(tree, suites);
        return { suites, patched, paths, complaints: await runChecks(tree, checks, paths) };
      },
      keepOwnTests,
    );
    const compared = checks.filter((_, at) => complaints[at]?.length);
    const others = compared.length > 0 ? await this.yardsticksFor(task, compared, paths, ports) : [];
    const failed = checks.flatMap((check, at) => {
      const own = complaints[at];
      return own?.length === 0
        ? []
        : { ...check, own, theirs: others.map((said) => said[compared.indexOf(check)]) };
    });
    const notRun = unanswered(failed, [...base.files.keys(), ...paths]);
    const old =
      suites.length > 0 &&
      (await withTestTree(task, patch, ports, (tree) => runAll(tree, suites), layOwnTestsOnBase));
    return {
      concerns: worsened(failed),
      ...(notRun.length > 0 && { notRun }),
      testsFailOnOldCode: old && failsOnOldCode(patched, old),
    };
  }

  /** What the checks say of the old code, and of the human's fix. */
  private yardsticksFor(
    task: Task,
    checks: Check[],
    paths: string[],
    ports: WorkspacePorts,
  ): Promise<Complaints[][]> {
    return remember(
      this.yardsticks,
      digest([task.base, task.commit, task.recipe, checks, paths]),
      async () => {
        const fix = await ports.repository.diff(task.base, task.commit, [
          ...task.fixFiles,
          ...task.testFiles,
        ]);
        const all: Complaints[][] = [];
        for (const patch of [Buffer.alloc(0), fix])
          all.push(
            await withTestTree(task, patch, ports, (tree) => runChecks(tree, checks, paths), keepOwnTests),
          );
        return all;
      },
    );
  }
}
