import { counted, usd } from "../domain/figures.js";
import { ran } from "../measures/ran.js";
import { ASSUMED_RATE } from "../models/prices/prices.js";
import { ERRORS_IN_A_ROW } from "../trials/error-streaks.js";
import type { FinishedTrial, RunResult } from "../trials/summary.js";
import type { ExperimentFindings } from "./findings.js";
import { labelOf } from "./labels.js";
import { experimentSections } from "./sections/experiments.js";
import { blocks, conclusionText, plainTable, prose, type Terminal } from "./terminal.js";

const COLUMNS = [
  { title: "Resolved", outcome: "resolved" },
  { title: "Unresolved", outcome: "unresolved" },
  { title: "Errors", outcome: "error" },
  { title: "To review", outcome: null },
] as const;

export function runText(result: RunResult & ExperimentFindings, terminal: Terminal): string {
  const account = runSentences(result, terminal);
  const shown = experimentSections(result).map(({ notes = [] }) => conclusionText(notes, terminal));
  if (result.trials.length === 0) return blocks(...shown, account);
  return blocks(countsTable(result.trials, terminal), ...shown, `${account}\nNext: \`mergerate report\`.`);
}

export function runSentences(result: RunResult, terminal: Terminal): string {
  return prose([totals(result), ...runWarnings(result)].join("\n"), terminal);
}

/** What kept the run from being whole, each with the next step. */
export function runWarnings({ trials, planned, assumed, stopped }: RunResult): string[] {
  const left = `${counted(planned - trials.length, "trial")} not run`;
  if (stopped?.reason === "errors") {
    return [
      `Stopped with ${left}, as ${stopped.agent} met the same error ${ERRORS_IN_A_ROW} times in a row: ${stopped.error}`,
      "Errors are not scored. Mend the cause and run the same command.",
    ];
  }
  const errors = trials.filter(({ outcome }) => outcome === "error");
  const warnings: string[] = [];
  if (stopped)
    warnings.push(`Stopped at the budget, with ${left}. The same command with a larger --budget goes on.`);
  if (stopped && assumed > 0)
    warnings.push(`Calls with no known price took ${usd(assumed)} of it, at ${ASSUMED_RATE}.`);
  if (errors.length > 0)
    warnings.push(
      `${counted(errors.length, "trial")} ended in an error, which is not scored and is tried again by the next run. The first: ${errors[0]?.reason}`,
    );
  return warnings;
}

function totals({ trials, planned, spent, spentInAll }: RunResult): string {
  const earlier = usd(spentInAll) === usd(spent) ? "" : `, and ${usd(spentInAll)} with earlier runs`;
  const unpriced = trials.some(({ cost }) => cost === null) ? ", besides what has no known price" : "";
  return `${trials.length.toLocaleString("en-US")} of ${counted(planned, "trial")} finished. Spent ${usd(spent)}${earlier}${unpriced}.`;
}

function countsTable(trials: FinishedTrial[], terminal: Terminal): string {
  const columns = COLUMNS.filter(
    (column, at) => at < 2 || trials.some(({ outcome }) => outcome === column.outcome),
  );
  const rows = [...new Set(trials.map(({ agent }) => agent))]
    .sort()
    .map((name) => [
      labelOf({ name, marks: marksOf(trials.filter(({ agent }) => agent === name)) }),
      ...columns.map((column) =>
        String(trials.filter(({ agent, outcome }) => agent === name && outcome === column.outcome).length),
      ),
    ]);
  return plainTable(["Agent", ...columns.map(({ title }) => title)], rows, terminal);
}

function marksOf(trials: FinishedTrial[]): string[] {
  const models = trials.flatMap((trial) => trial.ran ?? []);
  const mark = models.length > 0 && ran.mark?.(models);
  return mark ? [mark] : [];
}
