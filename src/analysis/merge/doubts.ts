import { groupBy } from "../../domain/group-by.js";
import { changeId, type Review, type Submission } from "../../domain/review.js";
import { byCodePoint } from "../order.js";
import { type CleanCount, countClean } from "./merge-rate.js";
import { reviewsByChange, standingReview } from "./sample.js";

/** How the judge did on one agent's patches. Its own counts are no merge rate, and decide nothing. */
export interface JudgeRecord {
  name: string;
  /** The patches that it judged, and those that it found clean. */
  judged: number;
  foundClean: number;
  /** Those that a person reviewed too, and those on which both found it clean, or neither did. */
  compared: number;
  agreed: number;
  /** It found them clean, and the person did not. */
  tooLenient: number;
}

/** How well concerns and the judge foretold what people said. */
export interface Doubts {
  /** The agents' distinct sampled patches that did not fail their tests. */
  foretold: Record<"withConcern" | "withoutConcern", CleanCount>;
  /** Empty until `judge` has run. */
  judge: JudgeRecord[];
  /** Tasks whose tests failed a patch that was found clean, and so may be unfair. */
  worthALook: { task: string; foundCleanBy: "reviewer" | "judge" }[];
}

export function doubtsOf(submissions: Submission[], reviews: Review[]): Doubts {
  const byChange = reviewsByChange(reviews);
  const reviewOf = (one: Submission): Review | undefined => standingReview(byChange.get(changeId(one)) ?? []);
  const agents = submissions.filter(({ agent, stratum }) => agent !== null && stratum !== "empty");
  const cleanAmong = (hasConcern: boolean): CleanCount => {
    const some = agents.filter(
      ({ stratum, concerns = [] }) => stratum !== "failed" && concerns.length > 0 === hasConcern,
    );
    return countClean(
      [...new Set(some.flatMap((one) => reviewOf(one) ?? []))].filter(({ drawnFor }) => drawnFor !== null),
    );
  };
  const judged = groupBy(agents, ({ agent, judged }) => (judged && agent) ?? undefined);
  // A person's word on a patch outranks the judge's.
  const failedButClean = agents.filter(
    (one) => one.stratum === "failed" && (reviewOf(one)?.verdict ?? one.judged) === "clean",
  );
  return {
    foretold: { withConcern: cleanAmong(true), withoutConcern: cleanAmong(false) },
    judge: [...judged]
      .sort(([a], [b]) => byCodePoint(a, b))
      .map(([name, own]) => {
        const pairs = own.flatMap((one) => {
          const review = reviewOf(one);
          return review ? { judge: one.judged === "clean", person: review.verdict === "clean" } : [];
        });
        return {
          name,
          judged: own.length,
          foundClean: own.filter((one) => one.judged === "clean").length,
          compared: pairs.length,
          agreed: pairs.filter(({ judge, person }) => judge === person).length,
          tooLenient: pairs.filter(({ judge, person }) => judge && !person).length,
        };
      }),
    worthALook: [...groupBy(failedButClean, ({ task }) => task)]
      .sort(([a], [b]) => byCodePoint(a, b))
      .map(([task, own]) => ({ task, foundCleanBy: own.some(reviewOf) ? "reviewer" : "judge" })),
  };
}
