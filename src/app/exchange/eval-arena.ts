import { writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { isControl } from "../../domain/agent.js";
import { groupBy } from "../../domain/group-by.js";
import { isPlain } from "../../domain/trial.js";
import { jsonLine } from "../../formats/files/json-lines.js";
import type { ExchangeFormat } from "./format.js";
import { instanceId, leftOut, requireSome, selectedTrials } from "./selection.js";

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

    const cells = groupBy(scored, ({ request, system, task }) =>
      JSON.stringify([request.variant, system, task.id]),
    );
    const rows = [...cells].map(([cell, attempts]) => {
      const [variant, model, task] = JSON.parse(cell);
      const correct = attempts.filter(({ grading }) => grading?.outcome === "resolved").length;
      const benchmark = instanceId(basename(project.repository.root), variant);
      const count = attempts.length;
      return { benchmark_id: benchmark, model, example_id: task, pass1: correct / count, correct, count };
    });
    await writeFile(path, rows.map(jsonLine).join(""));
    return { row: rows.length };
  },
};
