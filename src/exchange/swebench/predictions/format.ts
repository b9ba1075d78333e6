import { isUtf8 } from "node:buffer";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../../domain/errors.js";
import { groupBy } from "../../../domain/group-by.js";
import { isPlain } from "../../../domain/trial.js";
import { jsonLine } from "../../../formats/files/json.js";
import type { Member } from "../../../project/project.js";
import type { Counts, ExchangeFormat, ExportSelection } from "../../format.js";
import { instanceId, leftOut, requireSome, selectedTrials } from "../../selection.js";
import { importPredictions } from "./import.js";
import { type Prediction, predictionRow, readPredictions } from "./rows.js";

export const predictions: ExchangeFormat = {
  name: "predictions",
  export: exportPredictions,
  importer: {
    takesLabels: true,
    recognises: async (source) => (await readPredictions(source)).length > 0,
    read: async (project, source, labels) =>
      importPredictions(project, await readPredictions(source), labels),
  },
};

async function exportPredictions(project: Member, path: string, selection: ExportSelection): Promise<Counts> {
  const trials = selectedTrials(project, selection).filter(({ trial }) => isPlain(trial));
  const made = trials.flatMap(({ trial, task, request, system }): Prediction[] => {
    if (trial.patch === null) return [];
    const patch = project.store.patches.get(trial.patch);
    const labels = {
      request: request.variant,
      attempt: trial.key.attempt,
      cost: trial.usage.cost ?? undefined,
    };
    return [{ id: instanceId(task.id, request.variant), agent: system, patch, ...labels }];
  });
  const rows = made.filter(({ patch }) => isUtf8(patch));
  requireSome(rows, "patch");
  leftOut(project, trials.length - made.length, "trial", "an error left no patch");
  leftOut(project, made.length - rows.length, "trial", "JSON cannot hold a patch that is not UTF-8");

  const linesOf = (some: Prediction[]): string[] => some.map((row) => jsonLine(predictionRow(row)));
  const runs = groupBy(rows, ({ agent, attempt }) => `${encodeURIComponent(agent ?? "")}.${attempt}.jsonl`);
  if (path.endsWith(".jsonl")) {
    if (new Set(rows.map(({ id }) => id)).size < rows.length)
      throw new InputError(
        "Several agents or attempts have a patch for one task, and SWE-bench's harness would keep only the last in a file.",
        "Give --out a folder, to get a file for each agent and attempt.",
      );
    await writeFile(path, linesOf(rows));
  } else {
    await mkdir(path);
    for (const [name, run] of runs) await writeFile(join(path, name), linesOf(run));
  }
  return { prediction: rows.length };
}
