import { FEWEST_SAMPLED, NEARLY_ALL } from "../analysis/merge/merge-lead.js";
import { blindSeconds, countClean } from "../analysis/merge/merge-rate.js";
import { type Stratum, sampleSize, splitStrata } from "../analysis/merge/sample.js";
import { counted, duration } from "../domain/figures.js";
import { groupBy } from "../domain/group-by.js";
import { changeId } from "../domain/review.js";
import { normalQuantile } from "../stats/distributions.js";
import { variancesOf } from "../stats/stratified-rate.js";
import { median, sum } from "../stats/summary.js";
import { type Backlog, narrowingOrder } from "./order.js";

/** How much more review the decision is likely to need. */
export interface Forecast {
  reviews: number;
  minutes: number;
  sentence: string;
}

/** Assumed until there are reviews to go by. */
const SECONDS_A_PATCH = 180;
const CLEAN = { passed: 0.6, untested: 0.4, failed: 0.1, empty: 0 };
const GUESS_WEIGHT = 4;
const NEAR = 0.05;
const SURE = normalQuantile(0.9);

interface Line {
  agent: string | null;
  size: number;
  sampled: number;
  rate: number;
}

/** Counts the reviews until the pick is likely to be near the best, or until more tasks would help more than more reviews. */
export function reviewForecast({ submissions, reviews }: Pick<Backlog, "submissions" | "reviews">): Forecast {
  const strata = splitStrata(submissions, reviews);
  const lines = strata.map(lineOf);
  const waitingFor = groupBy(
    strata.flatMap(({ waiting }, at) => waiting.map((member) => ({ change: changeId(member), at }))),
    ({ change }) => change,
  );
  const agents = [...groupBy(lines, ({ agent }) => agent ?? undefined).values()];
  let count = 0;
  for (const draw of narrowingOrder(strata, reviews)) {
    if (isEnough(agents)) break;
    count++;
    for (const line of waitingFor.get(changeId(draw))?.flatMap(({ at }) => lines[at] ?? []) ?? [])
      line.sampled++;
  }
  const timed = median(blindSeconds(reviews));
  const seconds = timed ?? SECONDS_A_PATCH;
  const minutes = Math.ceil((count * seconds) / 60);
  const pace =
    timed === null ? `if each takes ${seconds / 60} minutes` : `at ${duration(seconds)} each, as so far`;
  return {
    reviews: count,
    minutes,
    sentence:
      count === 0
        ? "The decision is unlikely to need more review."
        : `The decision is likely to need about ${counted(minutes, "minute")} of review: ${counted(count, "patch", "patches")}, ${pace}.`,
  };
}

function lineOf(stratum: Stratum): Line {
  const { agent, kind, doubted, members, sample } = stratum;
  const guess = CLEAN[kind] / (doubted ? 2 : 1);
  const rate = (countClean(sample).clean + GUESS_WEIGHT * guess) / (sample.length + GUESS_WEIGHT);
  return { agent, size: members.length, sampled: sampleSize(stratum), rate };
}

function isEnough(agents: Line[][]): boolean {
  const total = (lines: Line[], of: (line: Line) => number): number => sum(lines.map(of));
  const hasFewest = (lines: Line[]): boolean =>
    lines.every(({ sampled }) => sampled > 0) &&
    total(lines, ({ sampled }) => sampled) >=
      Math.min(FEWEST_SAMPLED, total(lines, ({ size }) => size) * NEARLY_ALL);
  if (!agents.every(hasFewest)) return false;
  const [first, ...rivals] = agents
    .map((lines) => ({
      rate: total(lines, ({ size, rate }) => size * rate) / total(lines, ({ size }) => size),
      ...variancesOf(lines),
    }))
    .sort((a, b) => b.rate - a.rate);
  if (!first) return true;
  if (rivals.length === 0) return first.ofSample <= first.ofMembers;
  return rivals.every((rival) => {
    const ofSample = first.ofSample + rival.ofSample;
    const ofMembers = first.ofMembers + rival.ofMembers;
    return ofSample <= ofMembers || first.rate - rival.rate + NEAR >= SURE * Math.sqrt(ofSample + ofMembers);
  });
}
