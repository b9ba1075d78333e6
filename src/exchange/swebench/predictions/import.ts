import { digest } from "../../../domain/digest.js";
import { InputError } from "../../../domain/errors.js";
import { counted } from "../../../domain/figures.js";
import { ORIGINAL } from "../../../domain/request.js";
import type { Scratch } from "../../../files/scratch.js";
import { openScratch } from "../../../project/machine.js";
import type { Member } from "../../../project/project.js";
import { Staging } from "../../../workspace/staging.js";
import type { Counts, Labels } from "../../format.js";
import { applyForeign } from "../../importing/apply.js";
import { gradeImported, type ImportedTrial } from "../../importing/patches.js";
import type { Prediction } from "./rows.js";
import { trialsOf } from "./trials.js";

const ENOUGH_TO_DOUBT = 3;

/** Stores patches that were made elsewhere as trials, then grades those that have no grading yet. */
export async function importPredictions(
  project: Member,
  predictions: Prediction[],
  labels: Labels,
): Promise<Counts> {
  const { store } = project;
  const entries = new Map<string, ImportedTrial>();
  for (const { task, trial, patch } of await inOurForm(trialsOf(predictions, labels, project), project)) {
    const earlier = entries.get(trial.id)?.trial ?? store.trials.get(trial.id);
    if (earlier && earlier.patch !== digest(patch)) {
      throw new InputError(
        `${JSON.stringify(trial.agent.name)} already has another patch as attempt ${trial.key.attempt} at task ${task.id}.`,
        "Give a further attempt its number, with --attempt or an `attempt` in each row, or another agent its name with --agent.",
      );
    }
    entries.set(trial.id, { task, patch, trial: earlier ?? { ...trial, patch: digest(patch) } });
  }
  store.transaction(() => {
    for (const { trial, patch } of entries.values()) {
      store.patches.put(patch);
      store.trials.put(trial);
      if (trial.variant !== ORIGINAL) store.variants.put({ name: trial.variant });
    }
  });
  await gradeImported([...entries.values()], project);
  return { prediction: entries.size };
}

/** Equal changes become equal bytes, and no reviewer can tell an imported patch by its form. */
async function inOurForm(entries: ImportedTrial[], project: Member): Promise<ImportedTrial[]> {
  await using scratch = await openScratch(project.env);
  const rewritten: ImportedTrial[] = [];
  const complaints: string[] = [];
  for (const entry of entries) {
    project.signal?.throwIfAborted();
    const result = await rewrite(entry, project, scratch);
    if (typeof result === "string") complaints.push(`for ${entry.task.id}, ${JSON.stringify(result)}`);
    rewritten.push(typeof result === "string" ? entry : { ...entry, patch: result });
  }
  reportMisfits(complaints, entries.filter(({ patch }) => patch.length > 0).length, project);
  return rewritten;
}

/** One patch that does not apply is its agent's failure. Where none of several does, the fault lies elsewhere. */
function reportMisfits(complaints: string[], patches: number, { emit }: Member): void {
  const [example] = complaints;
  if (example === undefined) return;
  if (complaints.length === patches && patches >= ENOUGH_TO_DOUBT) {
    throw new InputError(
      `None of the ${patches} patches applies to its task's base commit: ${example}.`,
      "Make them with `git diff` at the repository's root, from the base commit. Nothing was stored.",
    );
  }
  const message = `${counted(complaints.length, "patch does", "patches do")} not apply to the base commit, which is a failure: ${example}.`;
  emit({ type: "notice", level: "warning", message });
}

/** The patch as our own capture would give it, or git's complaint. */
async function rewrite(
  { task, patch }: ImportedTrial,
  { repository }: Member,
  scratch: Scratch,
): Promise<Buffer | string> {
  await using folder = await scratch.folder("patch");
  const staging = await Staging.create(folder.path, repository, task.base);
  return (await applyForeign(staging, patch)) ?? (await staging.patchFrom(task.base));
}
