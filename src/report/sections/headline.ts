import type { AgentMerges } from "../../analysis/merge/merge-lead.js";
import type { ReviewFindings } from "../../analysis/merge/review-findings.js";
import { duration, percent, usd } from "../../domain/figures.js";
import { gapRange, rateRange, signedPoints } from "../../domain/phrases.js";
import type { AnyFindings, Findings } from "../findings.js";
import type { Headline } from "../outline.js";
import { capSentences } from "./conclusion.js";
import { mergeConclusion, provisionalSentence } from "./merge-conclusion.js";

type Figure = Headline["figures"][number];

/** The decision, from the evidence that `choosePick` went by. */
export function headlineOf(subject: AnyFindings): Headline {
  const { review, decision, conclusion, ledByRace, provisional, heldByCaps = [] } = subject;
  const pick = review?.agents.find(({ name }) => name === review.decision?.pick);
  if (review?.decision && pick) {
    const [title = "", ...text] = [...mergeConclusion(review), ...capSentences(heldByCaps)];
    const badges = review.agents.length > 1 ? [certainty(review.decision.established)] : [];
    badges.push({ text: "Reviewed blind", tone: "good" });
    return { title, text, badges, figures: mergeFigures(pick, review, subject) };
  }
  const [title = "", ...text] = conclusion;
  const badges = decision.lead && !ledByRace ? [certainty(decision.verdict === "winner")] : [];
  if (ledByRace) text.push(...capSentences(heldByCaps));
  if (review && provisional) {
    badges.push({ text: "Provisional", tone: "middling" });
    text.push(provisionalSentence(review));
  }
  return { title, text, badges, figures: ledByRace ? [] : testFigures(subject) };
}

function certainty(established: boolean): Headline["badges"][number] {
  return established
    ? { text: "Lead established", tone: "good" }
    : { text: "Lead not established", tone: "middling" };
}

function testFigures({
  systems,
  decision: { leader, lead },
  shortlist,
  discordant,
  tasks,
}: Findings): Figure[] {
  const top = systems.find(({ name }) => name === leader);
  if (!top?.interval || !lead || lead.gap === null) return [];
  return [
    { label: "Leader's pass rate", value: percent(top.score), note: rateRange(top.interval) },
    { label: "Lead, in points", value: signedPoints(lead.gap), note: gapRange(lead.interval) },
    {
      label: "Still in the running",
      value: String(shortlist.length),
      note: `of ${systems.filter(({ ranks }) => ranks).length} compared`,
    },
    { label: "Tasks that tell", value: String(discordant), note: `of ${tasks.toLocaleString("en-US")}` },
  ];
}

function mergeFigures(pick: AgentMerges, { human }: ReviewFindings, { systems }: Findings): Figure[] {
  const { rate, interval, cost, medianReviewSeconds } = pick;
  const tested = systems.find(({ name }) => name === pick.name);
  const baseline = human?.medianReviewSeconds;
  return [
    { label: "Merge rate", value: percent(rate, 0), note: rateRange(interval) },
    tested?.interval && {
      label: "Pass rate",
      value: percent(tested.score, 0),
      note: rateRange(tested.interval),
    },
    typeof cost?.perCleanMerge === "number" && {
      label: "Per clean merge",
      value: usd(cost.perCleanMerge),
      note: cost.review === null ? "before review time" : "with review time",
    },
    medianReviewSeconds !== null && {
      label: "Median review",
      value: duration(medianReviewSeconds),
      note: baseline ? `${duration(baseline)} for the human's fix` : "of active time",
    },
  ].filter((figure): figure is Figure => Boolean(figure));
}
