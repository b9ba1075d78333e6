import type { Figures } from "../../analysis/findings.js";
import type { LearnedRouter } from "../../analysis/routing/learned-router.js";
import { counted, percent, points, usd } from "../../domain/figures.js";
import { gapRange, listed, sentences } from "../../domain/phrases.js";
import type { AnyFindings } from "../findings.js";
import { remark, type Section } from "../outline.js";

export function routingSection(subject: AnyFindings): Section[] {
  return remark("routing", "Routing", headroomSentences(subject));
}

function headroomSentences({ oracle, router, rerunPlan, pairs, tasks, noun }: Figures): string[] {
  const { score, headroom, survivingHeadroom, survivingInterval } = oracle;
  if (pairs.length === 0 || headroom === null || score === 0) return [];
  const scope = oracle.tasks < tasks ? ` on the ${counted(oracle.tasks, "task")} scored for all` : "";
  if (headroom === 0)
    return [`Choosing the ${noun} for each task would gain nothing${scope}: one solves all that any does.`];
  const price = rerunPlan?.costPerRound ? ` (${usd(rerunPlan.costPerRound)})` : "";
  return sentences(
    `An oracle that knew which ${noun} solves each task would score ${percent(score)}${scope}: ${points(headroom)} of headroom over the best one.`,
    survivingHeadroom !== null && survivingInterval
      ? `On attempts not used for choosing, ${points(survivingHeadroom)} survive (${gapRange(survivingInterval)}).`
      : `With one attempt, that may all be luck; a rerun of ${counted(rerunPlan?.trialsPerRound ?? 0, "trial")} a round${price} would tell (${noun === "agent" ? "`mergerate run --discordant`" : "--export-rerun lists them"}).`,
    router && learned(router),
  );
}

function learned({ features, helps, gain, interval, rules }: LearnedRouter): string {
  const subject = `A router learned from each task's ${listed(features, features.length)}`;
  if (!helps) return `${subject} gains nothing that holds on new tasks.`;
  const [first] = rules;
  const example = first ? `, first by sending ${tasksOf(first)} to ${first.system}` : "";
  return `${subject} gains ${points(gain)} on new tasks (${gapRange(interval)})${example}.`;
}

function tasksOf({ kind, value, has }: LearnedRouter["rules"][number]): string {
  if (kind === "size") return `fixes of ${has ? "at least" : "fewer than"} ${value} lines`;
  if (kind === "request") return `requests ${has ? "with" : "without"} the word "${value}"`;
  return `tasks whose ${kind} is ${has ? "" : "not "}${value}`;
}
