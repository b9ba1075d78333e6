import type { Task } from "../../domain/task.js";
import { runAll } from "../../grading/judge.js";
import { withPlantedTests } from "../../grading/planted-tests.js";
import { withTestTree } from "../../grading/run-tests.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import { referencePatch } from "../../workspace/reference.js";
import type { MiningSettings } from "../settings.js";
import { withFairNames } from "./tally.js";
import { readTestNames } from "./test-names.js";
import { validateCommit } from "./validate.js";
import { CommitSpec } from "./verdict.js";

/** Validates a task of the first release again. Its id and its wording stay, and so its trials and reviews do. */
export async function underCurrentRules(
  task: Task,
  today: MiningSettings,
  ports: WorkspacePorts,
): Promise<Task> {
  // An imported image and its script are no commit that mining could read.
  if (task.gradedBy === "review" || task.recipe.dependencies.length === 0) return task;
  const { env, services } = task.recipe;
  const settings = { ...today, env: { ...env, ...today.env }, services: { ...services, ...today.services } };
  const verdict = await validateCommit(CommitSpec.parse({ ...task, settings }), ports);
  if ("task" in verdict) return { ...task, ...verdict.task, id: task.id, interfaceNote: task.interfaceNote };
  const kept = await withOwnRecipe(task, ports);
  const why = `It keeps the commands that it was mined with, since today's reject it. ${verdict.detail}`;
  return kept.failToPass.length > 0 ? { ...kept, unguarded: [why] } : { ...kept, gradedBy: "review" };
}

/** The rules that need no new commands. */
async function withOwnRecipe(task: Task, ports: WorkspacePorts): Promise<Task> {
  const { repository } = ports;
  const { revealed, steady, flaky, generated } = withFairNames(
    { fixed: [], revealed: task.failToPass, steady: task.passToPass, flaky: task.flaky },
    { withFix: [], withoutFix: new Map() },
    await readTestNames(task, await repository.snapshot(task.commit)),
  );
  const fix = await referencePatch(task, repository);
  const recipe = await withTestTree(task, fix, ports, async (tree) => ({
    ...task.recipe,
    buildsCleanly: tree.buildFailure === undefined,
    suites: await withPlantedTests(tree.site, await runAll(tree, task.recipe.suites), revealed),
  }));
  return { ...task, recipe, failToPass: revealed, passToPass: steady, flaky, generated };
}
