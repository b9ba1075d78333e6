import type { GateFindings } from "../analysis/decision/gate.js";
import { counted, duration, percent, points, usd } from "../domain/figures.js";
import { gapRange, listed, pValue, rateRange, roughly, sentences, signedPoints } from "../domain/phrases.js";
import type { Notice } from "../formats/notice.js";
import { labelled } from "./labels.js";
import { type Outline, sheet } from "./outline.js";

/** The verdict, with what a reader must know to trust it. */
export interface Gate extends GateFindings {
  notices: Notice[];
}

export function gateOutline(given: Gate): Outline {
  const gate = labelled(given, [given.baseline, given.candidate]);
  const [title = "", ...text] = gateSentences(gate);
  const rows = (["candidate", "baseline"] as const).map((role) => {
    const { name, score, interval, cost, seconds, unscored } = gate[role];
    return [
      role,
      name,
      percent(score),
      interval ? rateRange(interval) : "",
      cost ? usd(cost.perTask) : "",
      seconds ? duration(seconds.perTask) : "",
      unscored.trials > 0 ? String(unscored.trials) : "",
    ];
  });
  const titles = ["Role", "Name", "Pass rate", "95% interval", "Cost a task", "Time a task", "Unscored"];
  return {
    title: "mergerate gate",
    subtitle: counted(gate.comparison.tasks, "task"),
    headline: { title, text, badges: [], figures: [] },
    notices: gate.notices,
    sections: [{ id: "rates", title: "Pass rates", tables: [sheet(titles, rows, 2)] }],
  };
}

/** The first sentence is the verdict. */
export function gateSentences(gate: GateFindings): string[] {
  const { baseline, candidate, comparison, lost, won, moreTasks } = gate;
  const [commonest] = candidate.unscored.causes;
  const dropped = comparison.dropped > 0 ? ` (${comparison.dropped} dropped)` : "";
  return sentences(
    verdictOf(gate),
    comparison.gap === null
      ? "No task is scored for both."
      : `${candidate.name} scores ${percent(candidate.score)} and ${baseline.name} ${percent(baseline.score)}. On the ${counted(comparison.tasks, "task")} scored for both${dropped}, the change is ${signedPoints(comparison.gap)} points (95% interval ${gapRange(comparison.interval)}).`,
    comparison.gap !== null && changeOf(gate),
    gate.candidates > 1 && attemptsOf(gate),
    commonest &&
      `${counted(candidate.unscored.trials, "trial has", "trials have")} no verdict, most often for this: ${commonest.cause}`,
    gate.heldByUnscored &&
      "The scored trials would decide it, but the dropped ones could overturn that. Run them again.",
    moreTasks !== null &&
      `If the change seen is real, about ${counted(roughly(moreTasks), "more task")} would decide it.`,
    candidate.cost &&
      baseline.cost &&
      candidate.cost.perTask + baseline.cost.perTask > 0 &&
      `A task costs ${usd(candidate.cost.perTask)}, against ${usd(baseline.cost.perTask)}.`,
    lost.length > 0 && `Worse on ${listed(lost, 8)}.`,
    won.length > 0 && `Better on ${listed(won, 8)}.`,
    gate.candidates === 1 &&
      Boolean(gate.heldBack?.tasks) &&
      `${counted(gate.heldBack?.tasks ?? 0, "task is", "tasks are")} held back and never named here, to confirm later edits.`,
  );
}

/** Passing the margin is neither helping nor harmless. */
function changeOf({ comparison: { separable, gap, p }, gainEstablished, candidates }: GateFindings): string {
  const isLoss = separable && (gap ?? 0) < 0;
  const finding =
    gainEstablished || isLoss ? `A ${isLoss ? "loss" : "gain"} is` : "Neither a gain nor a loss is";
  return `${finding} established on those tasks${candidates > 1 ? "" : ` (${pValue(p)})`}.`;
}

function attemptsOf({ candidates, heldBack }: GateFindings): string {
  const { tasks = 0, gap = null } = heldBack ?? {};
  const confirmation =
    gap === null
      ? "No task is held back to confirm it, so it needs more tasks."
      : `On the ${counted(tasks, "task")} held back, which must agree, the change is ${signedPoints(gap)} points.`;
  return `${candidates} candidates have been tried against this baseline, and the best of several looks better than it is, so more is asked of it. ${confirmation}`;
}

function verdictOf({ verdict, baseline, candidate, margin }: GateFindings): string {
  const bound = `the margin of ${points(margin)}`;
  if (verdict === "pass")
    return `Pass: ${candidate.name} is shown not to trail ${baseline.name} by ${bound}.`;
  if (verdict === "fail")
    return `Fail: ${candidate.name} is shown to trail ${baseline.name} by more than ${bound}.`;
  return `Undecided: the data cannot tell whether ${candidate.name} trails ${baseline.name} by ${bound}.`;
}
