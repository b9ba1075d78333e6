import type { Supply } from "../../domain/task.js";
import { ALPHA } from "../../stats/distributions.js";
import {
  detectableGap,
  type PlannedComparison,
  power,
  tasksNeeded,
  WANTED_POWER,
} from "../../stats/power.js";
import { repeatedPower } from "../../stats/repeated-power.js";
import { mean, sum } from "../../stats/summary.js";
import {
  type Evidence,
  lossAfter,
  type PickTerms,
  type Recommendation,
  recommend,
  returnOn,
} from "../decision/recommend.js";
import { best } from "../order.js";
import { type Noise, varianceAt } from "./noise.js";

export interface PricedAgent {
  name: string;
  /** US dollars a trial. */
  cost: number;
  /** Its own earlier trials, a trial of typical size at its model's prices, or a bare guess. */
  costBasis: "measured" | "estimated" | "assumed";
}

export interface SizingTerms {
  /** The most promising first: "fewer agents" keeps the first two. */
  agents: PricedAgent[];
  /** How many there are to run. */
  tasks: number;
  /** US dollars. Without it, the purchases are compared at twice the price of one attempt at every task. */
  budget: number | undefined;
  /** The smallest gap that matters. */
  gap: number;
  noise: Noise;
  /** Where it is known, no more tasks are advised than the history can give. */
  supply?: Supply | undefined;
  /** What these agents' stored trials say, and the terms on which the pick is made. */
  known?: { evidence: Evidence; terms: PickTerms } | undefined;
}

/** One way to spend the money. */
export interface WayToSpend {
  kind: "as-is" | "more-attempts" | "more-tasks" | "fewer-agents";
  agents: string[];
  tasks: number;
  attempts: number;
  trials: number;
  cost: number;
  /** The smallest gap found four times in five. Null where none would be. */
  detectableGap: number | null;
  /** The chance of finding the gap that matters, between two given agents. */
  power: number;
  /** How far the pick would then fall short of the best, on average. */
  expectedLoss: number;
}

export interface Sizing extends Omit<SizingTerms, "budget" | "known"> {
  budget: number | null;
  /** `as-is` first, then each other kind that the money allows. */
  purchases: WayToSpend[];
  best: WayToSpend["kind"];
  /** The best purchase finds the gap that matters four times in five. */
  settles: boolean;
  /** What that takes at one attempt, for all the agents. */
  needed: { tasks: number; cost: number } | null;
  /** That of a pick made today. */
  expectedLoss: number;
  /** The risk that the best purchase removes beyond `as-is` is worth what it costs beyond that. */
  worthwhile: boolean;
  /** The report's own answer to "how many more?", once every task has been run. */
  recommendation: Pick<Recommendation, "more" | "evidence"> | null;
}

/** Past this, attempts add next to nothing: tasks differ however often each is tried. */
const MOST_ATTEMPTS = 10;
/** Few histories hold more, and free agents would otherwise afford no end of them. */
const MOST_TASKS = 2000;
/** With more tasks the formula is as good as simulation, and far quicker. */
const MOST_SIMULATED = 60;

export function sizingOf(terms: SizingTerms): Sizing {
  const { agents, tasks, gap } = terms;
  const budget = terms.budget ?? 2 * tasks * priceOf(agents);
  /** Rounds, of one trial for each of these agents, that the budget pays for. */
  const affordable = (some: PricedAgent[]): number =>
    priceOf(some) === 0 ? Infinity : Math.floor(budget / priceOf(some) + 1e-9);
  const attemptsFor = (some: PricedAgent[]): number =>
    Math.max(1, Math.min(MOST_ATTEMPTS, Math.floor(affordable(some) / tasks)));

  const two = agents.slice(0, 2);
  const asIs = purchase("as-is", agents, Math.min(tasks, affordable(agents)), 1, terms);
  const moreTasks = Math.min(MOST_TASKS, terms.supply?.mostTasks ?? Infinity, affordable(agents));
  const purchases = [
    asIs,
    attemptsFor(agents) > 1 && purchase("more-attempts", agents, tasks, attemptsFor(agents), terms),
    moreTasks > tasks && purchase("more-tasks", agents, moreTasks, 1, terms),
    agents.length > 2 &&
      purchase("fewer-agents", two, Math.min(tasks, affordable(two)), attemptsFor(two), terms),
  ].filter((option) => option !== false);

  // Where what is at hand is enough, spending more is no better buy.
  const finest = best(purchases, (option) => -(option.detectableGap ?? Infinity)) ?? asIs;
  const chosen = asIs.power >= WANTED_POWER ? asIs : finest;
  const needed = tasksNeeded(experimentOf(agents, tasks, 1, terms), gap);
  const { known, ...given } = terms;
  const evidence = evidenceOf(terms);
  const isRun = evidence.systems.every((one) => one.tasks >= tasks);
  const today = isRun ? recommend(evidence, known?.terms) : null;
  return {
    ...given,
    expectedLoss: lossAfter(evidence, () => 0, known?.terms ?? {}),
    worthwhile: returnOn(chosen.cost - asIs.cost, asIs.expectedLoss - chosen.expectedLoss, known?.terms ?? {})
      .worthwhile,
    recommendation: today && { more: today.more, evidence },
    budget: terms.budget ?? null,
    purchases,
    best: chosen.kind,
    settles: chosen.power >= WANTED_POWER,
    needed: needed === null ? null : { tasks: needed, cost: needed * priceOf(agents) },
  };
}

/** An agent that has not run stands in the middle of those that have, and nothing is known of it. */
function evidenceOf({ agents, noise, known }: SizingTerms): Evidence {
  const seen = known?.evidence.systems ?? [];
  const rate = mean(seen.map((one) => one.rate)) ?? 0;
  const unseen = agents
    .filter((agent) => !seen.some(({ name }) => name === agent.name))
    .map(({ name, cost }) => ({ name, cost, rate, tasks: 0, attempts: 1, size: 0 }));
  const spread =
    known && seen.length > 1 ? known.evidence.spread : { rate: noise.discordance / 2, cost: 0, both: 0 };
  return { reviewed: false, systems: [...seen, ...unseen], spread };
}

function priceOf(agents: PricedAgent[]): number {
  return sum(agents.map(({ cost }) => cost));
}

/** The report corrects for every pair, and the first step of Holm's correction divides the level among them. */
function experimentOf(
  agents: PricedAgent[],
  tasks: number,
  attempts: number,
  { noise }: SizingTerms,
): PlannedComparison {
  const pairs = Math.max(1, (agents.length * (agents.length - 1)) / 2);
  return { tasks, attempts, variance: varianceAt(noise, attempts), alpha: ALPHA / pairs, growing: true };
}

function purchase(
  kind: WayToSpend["kind"],
  agents: PricedAgent[],
  tasks: number,
  attempts: number,
  terms: SizingTerms,
): WayToSpend {
  const experiment = experimentOf(agents, tasks, attempts, terms);
  const size = (tasks * terms.noise.discordance) / experiment.variance;
  const simulated = attempts > 1 && tasks <= MOST_SIMULATED;
  const powerAt = (gap: number): number =>
    simulated ? repeatedPower(experiment, { ...terms.noise, gap }) : power(experiment, gap);
  return {
    kind,
    agents: agents.map(({ name }) => name),
    tasks,
    attempts,
    trials: tasks * attempts * agents.length,
    cost: tasks * attempts * priceOf(agents),
    detectableGap: detectableGap(powerAt, simulated ? 100 : undefined),
    power: powerAt(terms.gap),
    expectedLoss: lossAfter(
      evidenceOf(terms),
      (one) => (agents.some(({ name }) => name === one.name) ? Math.max(0, size - one.size) : 0),
      terms.known?.terms ?? {},
    ),
  };
}
