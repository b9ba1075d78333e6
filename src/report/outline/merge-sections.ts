import type { MergeRate } from "../../analysis/merge/merge-rate.js";
import type { ReviewFindings } from "../../analysis/merge/review-findings.js";
import { counted, duration, usd } from "../../domain/figures.js";
import { sentences } from "../../domain/phrases.js";
import { HUMAN, reviewerSentences, seatSentences } from "../merges/wording.js";
import { type Section, sheet } from "./outline.js";

type Author = MergeRate & { name: string; muted: boolean };

export function authorsOf({ agents, human }: ReviewFindings): Author[] {
  const all = agents.map((agent) => ({ ...agent, muted: false }));
  return human ? [...all, { ...human, name: HUMAN, muted: true }] : all;
}

export function reviewTimeSection(review: ReviewFindings): Section[] {
  const timed = authorsOf(review).flatMap(
    ({ name, muted, reviewSeconds, medianReviewSeconds: median, verdicts }) =>
      median === null ? [] : [{ name, muted, seconds: reviewSeconds, median, verdicts }],
  );
  if (review.reviews === 0) return [];
  const baseline = review.human?.medianReviewSeconds;
  const rows = timed.map(({ name, median, muted, verdicts }) => [
    name,
    duration(median),
    baseline && !muted ? `${(median / baseline).toFixed(1)} times` : "",
    String(verdicts.clean),
    String(verdicts.edits),
    String(verdicts.rejected),
  ]);
  return [
    {
      id: "review-time",
      title: "Review time",
      notes: reviewerSentences(review),
      hint: "Each dot is the active time of one review, and the bar is the median.",
      chart: timed.length > 0 ? { kind: "times", rows: timed } : undefined,
      tables: [sheet(["Author", "Median", "Against the human's", "Clean", "Edits", "Rejected"], rows)],
    },
  ];
}

export function mergeCostSection({ agents, economics, reviews }: ReviewFindings): Section[] {
  const rows = agents.flatMap(({ name, cost }) => {
    if (!cost) return [];
    const { low, high } = cost.perCleanMergeInterval;
    return [
      [
        name,
        usd(cost.agent),
        cost.review === null ? "" : usd(cost.review),
        cost.perCleanMerge === null ? "none clean" : usd(cost.perCleanMerge),
        high === null ? `${usd(low)} or more` : `${usd(low)} to ${usd(high)}`,
        cost.value ? usd(cost.value.value) : "",
      ],
    ];
  });
  if (rows.length === 0 || reviews === 0) return [];
  const { reviewerRate, worth } = economics;
  const text = sentences(
    "Every attempt is paid for and read, and only the clean ones count.",
    reviewerRate === undefined
      ? "Set `reviewerRate` to include review time."
      : `Review time is priced at ${usd(reviewerRate)} an hour.`,
    worth !== undefined && `Net value is the merge rate times ${usd(worth)}, less both costs.`,
    ...seatSentences({ economics, agents }),
    rows.length < agents.length &&
      `Left out, since a cost or the merge rate is unknown: ${counted(agents.length - rows.length, "agent")}.`,
  );
  const titles = [
    "Agent",
    "Cost a task",
    "Review a task",
    "Per clean merge",
    "Over the rate's interval",
    "Net value a task",
  ];
  return [
    {
      id: "merge-cost",
      title: "Cost per clean merge",
      text: [text.join(" ")],
      tables: [sheet(titles, rows)],
    },
  ];
}
