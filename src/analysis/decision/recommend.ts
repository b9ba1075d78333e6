import { type Belief, chanceWithin, expectedShortfall } from "../../stats/best-of.js";
import { mean, sum } from "../../stats/summary.js";
import { best, settled } from "../order.js";

/** One of those to choose from, where its results on shared tasks put it. */
export interface SystemEvidence {
  name: string;
  rate: number;
  /** US dollars a task. */
  cost: number | null;
  /** The tasks, or reviews, behind its rate. */
  tasks: number;
  attempts: number;
  /** As how many unrelated tasks, tried once, those count. */
  size: number;
  /** Of a merge rate: its stored patches that are yet to be reviewed. */
  unreviewed?: number | undefined;
}

/** All that a recommendation needs to know of some results. It is small, so a page can choose again from it. */
export interface Evidence {
  /** The rates are merge rates, and not pass rates. */
  reviewed: boolean;
  systems: SystemEvidence[];
  /** Across agents on one task: the variance of the result and of the cost, and their covariance. */
  spread: { rate: number; cost: number; both: number };
}

/** Scores from elsewhere. Only the gaps between them matter. */
export interface Prior {
  scores: { name: string; score: number }[];
  /** As how many tasks it counts. */
  weight?: number | undefined;
}

export interface PickTerms {
  /** US dollars a solved task. It counts only where every cost is known. */
  worth?: number | undefined;
  prior?: Prior | undefined;
  /** The one to take without a prior, where a rule that knows more has chosen. */
  pick?: string | null | undefined;
  /** The tasks that the team gives an agent in a month. */
  tasksPerMonth?: number | undefined;
}

/** A pick and its risk, in fractions of a rate. On value, they are fractions of the worth. */
export interface PickAndRisk {
  pick: string;
  /** How far it falls short of the best, on average. */
  expectedLoss: number;
  chanceBest: number;
  /** That it is within 5 points of the best. */
  chanceNearBest: number;
}

/** The one answer to "how many more?". */
export interface More {
  /** For each agent, the tasks that would halve the expected loss. After reviews, they are patches to review. */
  tasks: number;
  /** US dollars. */
  cost: number | null;
  /** The team's own tasks after which the better pick has repaid that. Null without a worth and a cost. */
  repaidAfter: number | null;
  worthwhile: boolean;
}

export interface Recommendation extends PickAndRisk {
  basis: "tests" | "value" | "merge-rate";
  /** The worth that it goes by. */
  worth: number | null;
  runnerUp: string;
  /** Those that did exactly as well as the pick. */
  level: string[];
  /** With no worth given: the agent that takes over as the worth falls, and where it does. */
  cheaper: { name: string; below: number } | null;
  /** Null where next to no risk is left. */
  more: More | null;
  /** Null unless a prior covers two of them or more. */
  withoutPrior: PickAndRisk | null;
  /** The scores that it has for these systems. */
  prior: Prior | null;
  evidence: Evidence;
}

export const NEAR = 0.05;
export const USUAL_TASKS_PER_MONTH = 200;
/** As how many tasks the belief counts that agents are alike, or a prior that says otherwise. */
const USUAL_WEIGHT = 30;
/** A loss of one solved task in 400, which nobody would notice. */
const SLIGHT_LOSS = 0.0025;
/** Agents are replaced within a year, so a purchase has that long to pay. */
const MONTHS_TO_REPAY = 12;
const MOST_MORE_TASKS = 2 ** 20;

/** What is believed of a system's merit: its rate, less its cost as a share of any worth. */
interface Prospect extends Belief {
  system: SystemEvidence;
  /** Its size, with the prior's. */
  size: number;
  /** The rate and the cost by which it is chosen. */
  rate: number;
  cost: number;
}

/** Which to use, and how safe that is. Null with fewer than two. See docs/methods.md. */
export function recommend(evidence: Evidence, terms: PickTerms = {}): Recommendation | null {
  const { systems, reviewed } = evidence;
  const priced = systems.every(({ cost }) => cost !== null);
  const worth = worthIn(evidence, terms);
  const covered = coveredBy(terms.prior, systems).map(({ name, score }) => ({ name, score }));
  const informed = covered.length > 1;
  const plain = ranked(evidence, { worth, pick: terms.pick });
  const order = informed ? ranked(evidence, { worth, prior: terms.prior }) : plain;
  const [first, second] = order;
  if (!first || !second) return null;
  const choice = choiceOf(order);
  const meritOf = ({ rate, cost }: Prospect): number => settled(rate - cost / (worth ?? Infinity));
  const level = order.slice(1).filter((other) => meritOf(other) === meritOf(first));
  const onRates = reviewed ? "merge-rate" : "tests";
  return {
    ...choice,
    basis: worth === undefined ? onRates : "value",
    worth: worth ?? null,
    runnerUp: second.system.name,
    level: level.map(({ system }) => system.name),
    cheaper: priced && worth === undefined ? cheaperThan(first, order) : null,
    more: choice.expectedLoss < SLIGHT_LOSS ? null : moreFor(order, reviewed, { ...terms, worth }),
    withoutPrior: informed ? choiceOf(plain) : null,
    prior: terms.prior ? { ...terms.prior, scores: covered } : null,
    evidence,
  };
}

/** The loss to expect of the pick that would be made once each system's size has grown by so much. */
export function lossAfter(
  evidence: Evidence,
  growth: (system: SystemEvidence) => number,
  terms: PickTerms,
): number {
  const informed = coveredBy(terms.prior, evidence.systems).length > 1;
  const prior = informed ? terms.prior : undefined;
  return remainingLoss(ranked(evidence, { worth: worthIn(evidence, terms), prior }), growth);
}

/** The pick and its risk alone, for a replay that makes thousands. */
export function pickAndRisk(evidence: Evidence, terms: PickTerms = {}): PickAndRisk {
  return choiceOf(ranked(evidence, terms));
}

function worthIn({ systems }: Evidence, { worth }: PickTerms): number | undefined {
  return systems.every(({ cost }) => cost !== null) ? worth : undefined;
}

function coveredBy(
  prior: Prior | undefined,
  systems: SystemEvidence[],
): (SystemEvidence & { score: number })[] {
  const scores = new Map(prior?.scores.map(({ name, score }) => [name, score]));
  return systems.flatMap((system) => {
    const score = scores.get(system.name);
    return score === undefined ? [] : { ...system, score };
  });
}

/**
 * The pick first. Each is drawn towards the middle of them all, and a prior moves that middle for those that it
 * covers, by how they stand among themselves. So one that it does not cover stays where it was.
 */
function ranked({ systems, spread }: Evidence, { worth = Infinity, prior, pick }: PickTerms): Prospect[] {
  const weight = prior?.weight ?? USUAL_WEIGHT;
  const covered = coveredBy(prior, systems);
  const average = <Item>(items: Item[], figure: (item: Item) => number | null): number =>
    mean(items.map((item) => figure(item) ?? 0)) ?? 0;
  const middle = {
    rate: average(systems, ({ rate }) => rate),
    cost: average(systems, ({ cost }) => cost),
  };
  const among = { score: average(covered, ({ score }) => score), cost: average(covered, ({ cost }) => cost) };
  const variance = spread.rate - (2 * spread.both) / worth + spread.cost / worth ** 2;
  const standings = systems.map((system): Prospect => {
    const score = covered.find(({ name }) => name === system.name)?.score;
    const own = { rate: system.rate, cost: system.cost ?? 0 };
    const size = system.size + weight;
    const drawn = (seen: number, expected: number): number => (seen * system.size + expected * weight) / size;
    const rate = drawn(own.rate, middle.rate + (score === undefined ? 0 : score - among.score));
    const cost = drawn(own.cost, middle.cost + (score === undefined ? 0 : own.cost - among.cost));
    const belief = { mean: rate - cost / worth, deviation: Math.sqrt(variance / size) };
    return { system, size, ...belief, ...(prior ? { rate, cost } : own) };
  });
  const isPick = ({ system }: Prospect): number => Number(system.name === pick);
  const priced = systems.every(({ cost }) => cost !== null);
  return standings.sort(
    (a, b) =>
      isPick(b) - isPick(a) ||
      settled(b.rate - a.rate - (b.cost - a.cost) / worth) ||
      (priced ? a.cost - b.cost : 0),
  );
}

function choiceOf([first, ...others]: Prospect[]): PickAndRisk {
  if (!first) throw new Error("There is nothing to choose from.");
  return {
    pick: first.system.name,
    expectedLoss: settled(expectedShortfall(first, others)),
    chanceBest: settled(chanceWithin(0, first, others)),
    chanceNearBest: settled(chanceWithin(NEAR, first, others)),
  };
}

/** The worth at which a gap in rate pays for a gap in cost. Its last digits are noise, which could move a cent. */
export function breakEvenOf(costGap: number, rateGap: number): number {
  return Number((costGap / rateGap).toPrecision(7));
}

function cheaperThan(pick: Prospect, order: Prospect[]): Recommendation["cheaper"] {
  const evens = order
    .filter(({ rate, cost }) => settled(pick.cost - cost) > 0 && settled(pick.rate - rate) > 0)
    .map(({ system, rate, cost }) => ({
      name: system.name,
      below: breakEvenOf(pick.cost - cost, pick.rate - rate),
    }));
  return best(evens, ({ below }) => below) ?? null;
}

/** Today's loss, less what changing the pick would gain once part of each uncertainty is resolved. */
function remainingLoss(order: Prospect[], growth: (system: SystemEvidence) => number): number {
  const learnt = order.map(({ system, mean, deviation, size }) => ({
    mean,
    deviation: deviation * Math.sqrt(1 - size / (size + growth(system))),
  }));
  const lossOf = ([first, ...others]: Belief[]): number => (first ? expectedShortfall(first, others) : 0);
  return Math.max(0, lossOf(order) - lossOf(learnt));
}

function moreFor(order: Prospect[], reviewed: boolean, terms: PickTerms): More {
  const half = remainingLoss(order, () => 0) / 2;
  const halves = (tasks: number): boolean =>
    remainingLoss(order, (one) => (one.tasks > 0 ? (tasks * one.size) / one.tasks : tasks)) <= half;
  let [few, enough] = [0, MOST_MORE_TASKS];
  while (enough - few > 1) {
    const middle = Math.floor((few + enough) / 2);
    if (halves(middle)) enough = middle;
    else few = middle;
  }
  const step = enough < 20 ? 1 : 10 ** Math.floor(Math.log10(enough)) / 2;
  const tasks = Math.ceil(enough / step) * step;
  const price = sum(order.map(({ system }) => system.attempts * (system.cost ?? Number.NaN)));
  const cost = reviewed || Number.isNaN(price) ? null : tasks * price;
  return { tasks, cost, ...returnOn(cost, half, terms) };
}

/** Whether a purchase that takes so much off the expected loss is worth its price. */
export function returnOn(
  cost: number | null,
  removed: number,
  { worth, tasksPerMonth = USUAL_TASKS_PER_MONTH }: PickTerms,
): Pick<More, "repaidAfter" | "worthwhile"> {
  if (removed < SLIGHT_LOSS / 2) return { repaidAfter: null, worthwhile: false };
  const repaidAfter = cost === null || worth === undefined ? null : Math.ceil(cost / (removed * worth));
  return { repaidAfter, worthwhile: (repaidAfter ?? 0) <= MONTHS_TO_REPAY * tasksPerMonth };
}
