import { isDiskFull, messageOf } from "../../domain/errors.js";
import type { Task } from "../../domain/task.js";
import { gradePatch } from "../../grading/grade.js";
import { miningSettings } from "../../mining/settings.js";
import { takeBaseline } from "../../mining/validation/baseline.js";
import { onMachine } from "../../project/on-machine.js";
import type { Member } from "../../project/project.js";
import { Baselines, needsBaseline } from "../../trials/baselines.js";
import { outdatedGrades, type Regraded, regrade, tellRegraded } from "../../trials/regrade.js";

/**
 * Takes the baselines that tasks lack, as a first run would, and regrades what that outdates. Returns why, for each
 * task whose baseline could not be taken.
 */
export async function takeBaselines(project: Member, tasks: Task[]): Promise<Map<string, string>> {
  const { store, emit, signal } = project;
  const faults = new Map<string, string>();
  const waiting = tasks.filter(needsBaseline);
  if (waiting.length === 0) return faults;
  const settings = await miningSettings(project.config, project.repository);
  const baselines = new Baselines(store, emit);
  const outdated = outdatedGrades(waiting, store);
  const regraded: Regraded[] = [];
  await onMachine(project, "baselines taken", waiting, async (task, machine) => {
    const prepare = (): Promise<void> =>
      baselines.ensure(task, () => takeBaseline({ task, settings }, machine));
    await prepare().catch((error: unknown) => {
      if (isDiskFull(error)) throw error;
      faults.set(task.id, messageOf(error));
    });
    const grade = (_: Task, patch: Buffer): ReturnType<typeof gradePatch> => gradePatch(task, patch, machine);
    for (const one of outdated.filter((stored) => stored.task === task))
      regraded.push(await regrade(one, { store, signal, prepare, grade }));
  });
  tellRegraded(regraded, emit);
  return faults;
}
