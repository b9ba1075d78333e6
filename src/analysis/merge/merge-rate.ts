import type { Review } from "../../domain/review.js";
import { VERDICTS, type Verdict } from "../../domain/verdict.js";
import type { Interval } from "../../stats/interval.js";
import { median, sum } from "../../stats/summary.js";
import { cleanRate, isRaced, membersOf, type Stratum, sampleSize } from "./sample.js";

export interface MergeRate {
  /** First attempts, one a task. */
  patches: number;
  /** Those in the random sample, the empty ones included. */
  sampled: number;
  /** Empty patches, which are rejected unread. */
  empty: number;
  /** The share that would be merged with no edit. Null until every stratum has a review. */
  rate: number | null;
  /** Of the rate. */
  variance: number | null;
  interval: Interval;
  /** A race decided how many patches there are, and the interval is widened to allow for that. */
  raced: boolean;
  /** Counts within the sample. They are not weighted, so they need not add up to the rate. */
  verdicts: Record<Verdict, number>;
  /** Of the patches that passed their tests, those that were read and those found clean. */
  passing: CleanCount;
  /** The active time of each blind review in the sample. */
  reviewSeconds: number[];
  medianReviewSeconds: number | null;
}

export interface CleanCount {
  reviewed: number;
  clean: number;
}

export function countClean(reviews: Review[]): CleanCount {
  return { reviewed: reviews.length, clean: reviews.filter(({ verdict }) => verdict === "clean").length };
}

export function sampleOf(strata: Stratum[], kind: Stratum["kind"]): Review[] {
  return strata.filter((stratum) => stratum.kind === kind).flatMap(({ sample }) => sample);
}

/** A change that the reviewer knew is read faster than any other, so its time says nothing. */
export function blindSeconds(reviews: Review[]): number[] {
  return reviews.filter(({ recognised }) => !recognised).map(({ seconds }) => seconds);
}

export function mergeRateOf(strata: Stratum[]): MergeRate {
  const sample = strata.flatMap((stratum) => stratum.sample);
  const sampled = sum(strata.map(sampleSize));
  const counts = VERDICTS.map((word) => [word, sample.filter(({ verdict }) => verdict === word).length]);
  const reviewSeconds = blindSeconds(sample);
  return {
    patches: membersOf(strata).length,
    sampled,
    empty: sampled - sample.length,
    ...cleanRate(strata),
    raced: isRaced(strata),
    verdicts: Object.fromEntries(counts),
    passing: countClean(sampleOf(strata, "passed")),
    reviewSeconds,
    medianReviewSeconds: median(reviewSeconds),
  };
}
