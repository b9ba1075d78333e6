import type { Findings } from "../../analysis/findings.js";
import type { AgentMerges } from "../../analysis/merge/entrant.js";
import { duration, percent, usd } from "../../domain/figures.js";
import { gapRange, rateRange, signedPoints } from "../../domain/phrases.js";
import { mergeConclusion, provisionalSentence } from "../merges/wording.js";
import type { Report } from "../report.js";
import type { Headline } from "./outline.js";

type Figure = Headline["figures"][number];

export function auditHeadline(findings: Findings): Headline {
  const { conclusion, decision } = findings;
  const [title = "", ...text] = conclusion;
  const badges = decision.lead ? [certainty(decision.verdict === "winner")] : [];
  return { title, text, badges, figures: testFigures(findings) };
}

export function reportHeadline(report: Report): Headline {
  const { review } = report;
  const pick = review.agents.find(({ name }) => name === review.decision?.pick);
  if (review.decision && pick) {
    const [title = "", ...text] = mergeConclusion(review);
    const badges = review.agents.length > 1 ? [certainty(review.decision.established)] : [];
    return {
      title,
      text,
      badges: [...badges, { text: "Reviewed blind", tone: "good" }],
      figures: mergeFigures(pick, report),
    };
  }
  const onTests = { ...auditHeadline(report), ...(report.ledByRace && { badges: [], figures: [] }) };
  if (!report.provisional) return onTests;
  return {
    ...onTests,
    badges: [...onTests.badges, { text: "Provisional", tone: "middling" }],
    text: [...onTests.text, provisionalSentence(review)],
  };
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
    { label: "Still in the running", value: String(shortlist.length), note: `of ${systems.length} compared` },
    { label: "Tasks that tell", value: String(discordant), note: `of ${tasks.toLocaleString("en-US")}` },
  ];
}

function mergeFigures(pick: AgentMerges, { systems, review: { human } }: Report): Figure[] {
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
