import { groupBy } from "../../domain/group-by.js";
import { changeId, type Review, type Submission } from "../../domain/review.js";
import type { Reason, Verdict } from "../../domain/verdict.js";
import { byCodePoint } from "../order.js";

/** One reviewer's verdict on one patch. */
export interface VerdictRow {
  task: string;
  /** Those that wrote this very patch. */
  agents: string[];
  /** It is the human's own fix. */
  human: boolean;
  reviewer: string;
  verdict: Verdict;
  reason: Reason | null;
  note: string | null;
  seconds: number;
  recognised: boolean;
  /** A person chose the patch, so the verdict stays out of every rate. */
  picked: boolean;
  /** The patch's digest, which second opinions share. */
  patch: string;
  reviewedAt: string;
}

export function verdictRows(submissions: Submission[], reviews: Review[]): VerdictRow[] {
  const byChange = groupBy(submissions, changeId);
  return reviews
    .toSorted((a, b) => byCodePoint(a.reviewedAt, b.reviewedAt))
    .map((review) => {
      const authors = (byChange.get(changeId(review)) ?? []).map(({ agent }) => agent);
      return {
        task: review.task,
        agents: authors.filter((agent) => agent !== null).sort(byCodePoint),
        human: authors.includes(null),
        reviewer: review.reviewer,
        verdict: review.verdict,
        reason: review.reason ?? null,
        note: review.note ?? null,
        seconds: review.seconds,
        recognised: review.recognised,
        picked: review.drawnFor === null,
        patch: review.patch,
        reviewedAt: review.reviewedAt,
      };
    });
}
