import { groupBy } from "../../domain/group-by.js";
import { changeId, type Review, type Submission } from "../../domain/review.js";
import { anytimeInterval } from "../../stats/anytime-interval.js";
import { clopperPearson } from "../../stats/clopper-pearson.js";
import { type SampledStratum, type StratifiedRate, stratifiedRate } from "../../stats/stratified-rate.js";
import { sum } from "../../stats/summary.js";

/** One author's submissions with the same test outcome, and with or without a doubt. */
export interface Stratum {
  agent: Submission["agent"];
  kind: Submission["stratum"];
  /** By a concern or by the judge. */
  doubted: boolean;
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
 * The strata to estimate from. Reviews that were drawn before any doubt was cast are a random sample of the doubted and
 * the undoubted together, so those stay together until each has a review.
 */
export function stratify(submissions: Submission[], reviews: Review[]): Stratum[] {
  return strataOf(submissions, reviews, (halves, whole) =>
    halves.some(({ sample }) => sample.length === 0) && whole.sample.length > 1 && passedOver(whole) === 0
      ? [whole]
      : halves,
  );
}

/** The strata to draw from. */
export function splitStrata(submissions: Submission[], reviews: Review[]): Stratum[] {
  return strataOf(submissions, reviews, (halves) => halves);
}

function strataOf(
  submissions: Submission[],
  reviews: Review[],
  choose: (halves: Stratum[], whole: Stratum) => Stratum[],
): Stratum[] {
  const drawn = reviewsByChange(reviews.filter(({ drawnFor }) => drawnFor !== null));
  const groups = groupBy(submissions, ({ agent, stratum }) => JSON.stringify([agent, stratum]));
  return [...groups.values()].flatMap((members) => {
    const halves = [true, false].flatMap((doubted) =>
      stratumOf(
        members.filter((member) => isDoubted(member) === doubted),
        doubted,
        drawn,
      ),
    );
    const [whole] = halves.length > 1 ? stratumOf(members, false, drawn) : [];
    return whole ? choose(halves, whole) : halves;
  });
}

/** A failed patch is seldom clean whatever else is said of it. */
function isDoubted({ stratum, concerns = [], judged = "clean" }: Submission): boolean {
  return (stratum === "passed" || stratum === "untested") && (concerns.length > 0 || judged !== "clean");
}

/**
 * Finds what is sampled of the members, which come in random order. A patch that a person picked still waits to be
 * drawn, or else the sample would be of the patches that nobody chose.
 */
function stratumOf(members: Submission[], doubted: boolean, drawn: Map<string, Review[]>): Stratum[] {
  const [first] = members;
  if (!first) return [];
  const { agent, stratum: kind } = first;
  const stratum: Stratum = { agent, kind, doubted, members, sample: [], waiting: [] };
  for (const member of kind === "empty" ? [] : members) {
    const verdicts = drawn.get(changeId(member)) ?? [];
    const review = standingReview(verdicts);
    if (review?.recognised && agent === null) continue;
    // Patches that several authors wrote alike tend to be the easy ones, so a verdict that was drawn for
    // another author counts here only once this stratum's own turn for it has come.
    const due = stratum.waiting.length === 0 || verdicts.some(({ drawnFor }) => drawnFor === member.id);
    if (review && due) stratum.sample.push(review);
    else stratum.waiting.push(member);
  }
  return [stratum];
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

/**
 * How many sampled patches come from the same piece of work as a typical one. Their verdicts may all go the same way,
 * which would multiply the variance by this.
 */
export function patchesPerWork(strata: Stratum[]): number {
  const sampled = strata.flatMap(({ kind, members, sample }) => {
    const read = new Set(sample.map(({ task }) => task));
    return members.filter(({ task }) => kind === "empty" || read.has(task));
  });
  const sizes = [...groupBy(sampled, ({ task, work }) => work ?? task).values()].map(({ length }) => length);
  return sampled.length === 0 ? 1 : sum(sizes.map((size) => size ** 2)) / sampled.length;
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
export function cleanRate(strata: Stratum[]): StratifiedRate {
  return stratifiedRate(strata.map(countsOf), isRaced(strata) ? anytimeInterval : clopperPearson);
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

/** Half the width of the widest interval among the agents' merge rates. Undefined until each has a rate. */
export function widestMargin(strata: Stratum[]): number | undefined {
  const byAgent = groupBy(strata, ({ agent }) => agent ?? undefined);
  const rates = [...byAgent.values()].map(cleanRate);
  if (rates.some(({ rate }) => rate === null)) return undefined;
  return Math.max(0, ...rates.map(({ interval: { low, high } }) => (high - low) / 2));
}
