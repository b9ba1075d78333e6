import { reviewFindings } from "../../src/analysis/merge/review-findings.js";
import { reviewOrder } from "../../src/review/order.js";
import { seededRandom } from "../../src/stats/random.js";

export function submission(agent, task, stratum, patch, cost = 1) {
  return { id: `${agent}/${task}`, agent, task: String(task), stratum, patch, cost, raced: false };
}

export function orderOf(submissions, random = seededRandom(1)) {
  return reviewOrder({ submissions, reviews: [], sentAway: new Set() }, "me", random);
}

/** A patch's name starts with its verdict. */
export function reviewOf(draw, extra = {}) {
  const verdict = draw.patch.startsWith("clean") ? "clean" : "rejected";
  return { ...draw, verdict, seconds: 360, recognised: false, reviewer: "me", reviewedAt: "", ...extra };
}

export function findingsOn(
  submissions,
  reviews,
  { dropped = [], favourite = null, stopped = [], ...economics } = {},
) {
  return reviewFindings(
    submissions,
    reviews,
    { tasksPerSeat: 40, ...economics },
    { dropped, favourite, stopped },
  );
}
