import { writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { isControl } from "../../domain/agent.js";
import { groupBy } from "../../domain/group-by.js";
import { isPlain } from "../../domain/trial.js";
import { jsonLine } from "../../formats/files/json.js";
import type { Member } from "../../project/project.js";
import type { CurrentTrial } from "../../results/store-results.js";
import type { ExchangeFormat } from "../format.js";
import { instanceId, leftOut, requireSome, selectedTrials } from "../selection.js";

export const evalArena: ExchangeFormat = {
  name: "eval-arena",
  async export(project, path, selection) {
    const all = selectedTrials(project, selection).filter(
      ({ trial, task }) => isPlain(trial) && task.gradedBy === "tests",
    );
    const agents = all.filter(({ trial }) => !isControl(trial.agent.harness));
    // eval-arena ranks all that it is given, so controls go only where they are asked for or stand alone.
    const trials = selection.agents?.length || agents.length === 0 ? all : agents;
    const scored = trials.filter(({ grading }) => grading && grading.outcome !== "error");
    requireSome(scored, "graded trial");
    leftOut(project, trials.length - scored.length, "trial", "an error or a missing grading is no zero");

    const rows = [...groupBy(scored, (trial) => JSON.stringify(cellOf(trial, project)))].map(
      ([cell, attempts]) => {
        const correct = attempts.filter(({ grading }) => grading?.outcome === "resolved").length;
        return { ...JSON.parse(cell), pass1: correct / attempts.length, correct, count: attempts.length };
      },
    );
    await writeFile(path, rows.map(jsonLine).join(""));
    return { row: rows.length };
  },
};

/** Each variant is a benchmark of its own. */
function cellOf({ request, system, task }: CurrentTrial, { repository }: Member): object {
  const benchmark = instanceId(basename(repository.root), request.variant);
  return { benchmark_id: benchmark, model: system, example_id: task.id };
}
