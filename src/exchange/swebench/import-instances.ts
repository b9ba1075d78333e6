import { digest } from "../../domain/digest.js";
import { groupBy } from "../../domain/group-by.js";
import { REASONS } from "../../domain/rejection.js";
import { isSameChange, type Task } from "../../domain/task.js";
import type { Repository } from "../../git/repository.js";
import { titleOf, typeOf } from "../../mining/request/text.js";
import { type MiningSettings, miningSettings } from "../../mining/settings.js";
import { validateCommit } from "../../mining/validation/validate.js";
import { commitStaged } from "../../workspace/imported-commits.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import { Staging } from "../../workspace/staging.js";
import { applyForeign } from "../importing/apply.js";
import type { Intake, UnfitTask } from "../importing/intake.js";
import type { SweBenchInstance } from "./instances.js";

/** Makes a commit of each instance whose base is in the repository, and judges it as mining would. */
export async function importInstances(instances: SweBenchInstance[], intake: Intake): Promise<void> {
  if (instances.length === 0) return;
  const { repository, config, store } = intake.project;
  const settings = await miningSettings(config, repository);
  const earlier = store.tasks.all();
  const candidates = oneForEachChange(await withKnownBase(instances, intake), intake);
  await intake.validate(candidates, async (instance, machine) => {
    const task = await validate(instance, settings, machine);
    if ("why" in task) return task;
    const twin = earlier.find((other) => isSameChange(task, other));
    return twin ? { why: `it is the same change as task ${twin.id}` } : task;
  });
}

/** Each with the full hash of its base. */
async function withKnownBase(instances: SweBenchInstance[], intake: Intake): Promise<SweBenchInstance[]> {
  const question = instances.map(({ base }) => `${base}^{commit}\n`).join("");
  const answer = await intake.project.repository.git(["cat-file", "--batch-check=%(objectname)"], question);
  const hashes = answer.toString().split("\n");
  return instances.flatMap((instance, at) => {
    const base = hashes[at] ?? "";
    if (/^[\da-f]+$/.test(base)) return { ...instance, base };
    const clone = instance.repository || "its repository";
    intake.refuse(instance.id, `the base commit is not here, so import in a full clone of ${clone}`);
    return [];
  });
}

/** An export has an instance for each wording. As tasks, they would count one change several times. */
function oneForEachChange(instances: SweBenchInstance[], intake: Intake): SweBenchInstance[] {
  const changes = groupBy(instances, ({ base, patch, testPatch }) => digest([base, patch, testPatch]));
  return [...changes.values()].flatMap((wordings) => {
    const [plainest, ...others] = wordings.sort((a, b) => a.id.length - b.id.length);
    for (const { id } of others)
      intake.refuse(id, "it is another wording of a task in this import, and `run --request` gives those");
    return plainest ?? [];
  });
}

async function validate(
  instance: SweBenchInstance,
  settings: MiningSettings,
  ports: WorkspacePorts,
): Promise<Task | UnfitTask> {
  const { id, base, request } = instance;
  const { repository } = ports;
  await using folder = await ports.scratch.folder("import");
  const staging = await Staging.create(folder.path, repository, base);
  for (const patch of [instance.patch, instance.testPatch]) {
    const complaint = await applyForeign(staging, Buffer.from(patch));
    if (complaint) return { why: "its patches do not apply to the base commit", log: complaint };
  }
  const date = await dateOf(instance, repository);
  const commit = await commitStaged(staging, base, date, repository);
  const text = { title: titleOf(request), request, requestSource: id, type: typeOf(request) };
  const verdict = await validateCommit(
    { id, base, commit, date, ...text, gradedBy: "tests", settings },
    ports,
  );
  if ("task" in verdict) return verdict.task;
  return { why: `it ${REASONS[verdict.reason]}`, log: `${verdict.detail}\n${verdict.log}` };
}

/** Dependencies without a lockfile are resolved as of this date, and an issue may be years older than its fix. */
async function dateOf({ base, date }: SweBenchInstance, repository: Repository): Promise<string> {
  const seconds = await repository.git(["log", "-1", "--no-show-signature", "--format=%ct", base]);
  const baseTime = Number(seconds.toString()) * 1000;
  return new Date(Math.max(baseTime, date ? Date.parse(date) : 0)).toISOString();
}
