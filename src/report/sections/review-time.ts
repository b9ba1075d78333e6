import type { ReviewFindings } from "../../analysis/merge/review-findings.js";
import { counted, duration } from "../../domain/figures.js";
import { listed, sentences } from "../../domain/phrases.js";
import type { AnyFindings } from "../findings.js";
import { type Section, sheet } from "../outline.js";
import { authorsOf } from "./merges.js";

export function reviewTimeSection({ review }: Partial<AnyFindings>): Section[] {
  if (!review || review.reviews === 0) return [];
  const timed = authorsOf(review).flatMap(
    ({ name, muted, reviewSeconds, medianReviewSeconds: median, verdicts }) =>
      median === null ? [] : [{ name, muted, seconds: reviewSeconds, median, verdicts }],
  );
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

/** Who reviewed, how well they agreed, and what was set aside. */
function reviewerSentences(findings: ReviewFindings): string[] {
  const { reasons, agreement, recognised, picked, reviews, reviewers } = findings;
  const alpha =
    typeof agreement?.alpha === "number"
      ? ` (Krippendorff's alpha ${agreement.alpha.toFixed(2)}, where 0 is chance and 1 is full agreement)`
      : "";
  const cleanPicks = picked.filter(({ verdict }) => verdict === "clean").length;
  return sentences(
    `${counted(reviews, "verdict")} by ${listed(reviewers, 5)}.`,
    agreement &&
      `They agreed on ${agreement.unanimous} of ${counted(agreement.changes, "patch", "patches")} that more than one saw${alpha}.`,
    reasons.length > 0 &&
      `Reasons given: ${reasons.map(({ reason, count }) => `${reason} (${count})`).join(", ")}.`,
    recognised > 0 &&
      `Left out of review times and the human's rate: ${counted(recognised, "verdict")} on a change that the reviewer recognised.`,
    picked.length > 0 &&
      `Left out of every rate: ${counted(picked.length, "patch", "patches")} that a person picked (${cleanPicks} clean).`,
  );
}
