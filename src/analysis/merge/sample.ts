import { groupBy } from "../../domain/group-by.js";
import { changeId, type Review, type Submission } from "../../domain/review.js";
import { anytimeInterval } from "../../stats/anytime-interval.js";
import { clopperPearson } from "../../stats/clopper-pearson.js";
import { type SampledStratum, type StratifiedRate, stratifiedRate } from "../../stats/stratified-rate.js";

/** One author's submissions with the same test outcome. */
export interface Stratum {
  agent: Submission["agent"];
  kind: Submission["stratum"];
  members: Submission[];
  /** The reviews that count as a random sample of the members. */
  sample: Review[];
  /** Members that are yet to be drawn, in the order in which to draw them. */
  waiting: Submission[];
}

export function reviewsByChange(reviews: Review[]): Map<string, Review[]> {
  return groupBy(reviews, changeId);
}

/** The first blind verdict stands. Later ones measure agreement, since a vote would favour the changes seen twice. */
export function standingReview(reviews: Review[]): Review | undefined {
  return reviews.find((review) => !review.recognised) ?? reviews[0];
}

/**
 * Sorts submissions, which come in random order, into strata, and finds what is sampled of each. A patch that a
 * person picked still waits to be drawn, or else the sample would be of the patches that nobody chose.
 */
export function stratify(submissions: Submission[], reviews: Review[]): Stratum[] {
  const drawn = reviewsByChange(reviews.filter(({ drawnFor }) => drawnFor !== null));
  const strata = new Map<string, Stratum>();
  const place = (member: Submission, stratum: Stratum): void => {
    const verdicts = drawn.get(changeId(member)) ?? [];
    const review = standingReview(verdicts);
    if (review?.recognised && member.agent === null) return;
    // Patches that several authors wrote alike tend to be the easy ones, so a verdict that was drawn for
    // another author counts here only once this stratum's own turn for it has come.
    const due = stratum.waiting.length === 0 || verdicts.some(({ drawnFor }) => drawnFor === member.id);
    if (review && due) stratum.sample.push(review);
    else stratum.waiting.push(member);
  };
  for (const member of submissions) {
    const { agent, stratum: kind } = member;
    const key = JSON.stringify([agent, kind]);
    const stratum = strata.get(key) ?? { agent, kind, members: [], sample: [], waiting: [] };
    strata.set(key, stratum);
    stratum.members.push(member);
    if (kind !== "empty") place(member, stratum);
  }
  return [...strata.values()];
}

/** An empty patch is rejected unread, so all of those are sampled. */
export function sampleSize({ kind, members, sample }: Stratum): number {
  return kind === "empty" ? members.length : sample.length;
}

export function membersOf(strata: Stratum[]): Submission[] {
  return strata.flatMap(({ members }) => members);
}

export function isRaced(strata: Stratum[]): boolean {
  return membersOf(strata).some(({ raced }) => raced);
}

/** The strata cut down to some tasks. What is left of a random sample is a random sample of what is left. */
export function onTasks(strata: Stratum[], tasks: ReadonlySet<string>): Stratum[] {
  const isKept = ({ task }: { task: string }): boolean => tasks.has(task);
  return strata
    .map((stratum) => ({
      ...stratum,
      members: stratum.members.filter(isKept),
      sample: stratum.sample.filter(isKept),
      waiting: stratum.waiting.filter(isKept),
    }))
    .filter(({ members }) => members.length > 0);
}

/**
 * The share of these strata's members that would be merged with no edit. A race stops on a run of luck, so its
 * patches need an interval that holds wherever it stopped.
 */
export function cleanRate(strata: Stratum[], raced = isRaced(strata)): StratifiedRate {
  return stratifiedRate(strata.map(countsOf), raced ? anytimeInterval : clopperPearson);
}

/**
 * The rate if every patch that was passed over had this verdict. Those are the unread patches whose turn came before
 * that of one in the sample: the reviewer put them off, or they were written after the review.
 */
export function rateIfPassedOver(strata: Stratum[], verdict: "clean" | "rejected"): number | null {
  const counts = strata.map((stratum) => {
    const { size, sampled, successes } = countsOf(stratum);
    const unread = passedOver(stratum);
    return { size, sampled: sampled + unread, successes: successes + (verdict === "clean" ? unread : 0) };
  });
  return stratifiedRate(counts).rate;
}

function passedOver({ members, sample }: Stratum): number {
  const judged = new Set(sample.map(({ task }) => task));
  const reached = members.findLastIndex(({ task }) => judged.has(task)) + 1;
  return reached - judged.size;
}

function countsOf(stratum: Stratum): SampledStratum {
  return {
    size: stratum.members.length,
    sampled: sampleSize(stratum),
    successes: stratum.sample.filter(({ verdict }) => verdict === "clean").length,
  };
}

/** Half the width of the widest interval among the agents' merge rates. */
export function widestMargin(strata: Stratum[]): number {
  const byAgent = groupBy(strata, ({ agent }) => agent ?? undefined);
  const intervals = [...byAgent.values()].map((own) => cleanRate(own).interval);
  return Math.max(0, ...intervals.map(({ low, high }) => (high - low) / 2));
}
