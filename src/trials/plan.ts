import { ROUGH_COST_BASIS } from "../agents/catalog.js";
import { counted, duration, usd } from "../domain/figures.js";
import type { Caps } from "../domain/limits.js";
import { ASSUMED_RATE, PRICE_ADVICE } from "../models/prices/prices.js";
import { sum } from "../stats/summary.js";
import { needsBaseline } from "./baselines.js";
import type { Ledger } from "./ledger.js";
import { type SetupSurvey, setupLines } from "./plan-setup.js";
import { callsNoModel, type PlannedAgent, type PlannedTrial, type PlannedTrials } from "./planned.js";

export interface PlanInput {
  plannedTrials: PlannedTrials;
  ledger: Ledger;
  plannedAgents: PlannedAgent[];
  caps: Caps;
  budget: number | undefined;
  /** The part of the budget that is left for this run, where the user gave just that. */
  freshBudget?: number | undefined;
  slots: number;
  /** The policy may stop before it has run every cell. */
  adaptive: boolean;
  setups: SetupSurvey[];
}

/** One agent's part of the plan. */
interface Share {
  planned: PlannedAgent;
  trials: number;
  /** It can call no model. */
  free: boolean;
  /** For one trial. */
  cost: number | null;
  seconds: number | null;
  /** How many stored trials `cost` is the mean of. With none it is a rough estimate. */
  measuredOn: number;
  changed: boolean;
}

/** What the user agrees to: the trials, their likely cost, the limits, and all that the sandboxes are granted. */
export function planLines(plan: PlanInput): string[] {
  const { plannedTrials, ledger, caps } = plan;
  const toBuy = plannedTrials.all.filter(({ id }) => ledger.needsAgent(id));
  const shares = plan.plannedAgents
    .map((planned) => shareOf(planned, toBuy, ledger))
    .filter(({ trials }) => trials > 0);
  const slots = Math.min(plan.slots, toBuy.length);
  return [
    headline(plan, toBuy, slots),
    ...shares.map(describeShare),
    describeTotal(shares, slots),
    ...describeAssumptions(shares),
    ...describeBaselines(toBuy),
    `A trial is stopped at ${usd(caps.usd)}, ${counted(caps.steps, "step")} or ${duration(caps.seconds)}, and what it has by then is graded.`,
    ...describeBudget(plan, shares, slots),
    ...setupLines(plan.setups),
    ...describeAccess(shares),
    "Installing dependencies uses this machine's network. Tests have none.",
  ];
}

function shareOf(planned: PlannedAgent, toBuy: PlannedTrial[], ledger: Ledger): Share {
  const { agent, roughCost } = planned;
  const record = ledger.recordOf(agent);
  const free = callsNoModel(planned);
  return {
    planned,
    trials: toBuy.filter((trial) => trial.agent.name === agent.name).length,
    free,
    cost: free ? 0 : (record.meanCost ?? roughCost),
    seconds: record.meanSeconds,
    measuredOn: record.meanCost === null ? 0 : record.trials,
    changed: ledger.hasChanged(agent),
  };
}

function headline({ plannedTrials, adaptive }: PlanInput, toBuy: PlannedTrial[], slots: number): string {
  const trials = `${adaptive ? "up to " : ""}${counted(toBuy.length, "trial")}`;
  const tasks = counted(new Set(toBuy.map(({ task }) => task.id)).size, "task");
  const stored = plannedTrials.all.length - toBuy.length;
  const beside = stored > 0 ? `, beside ${stored.toLocaleString("en-US")} stored already` : "";
  return `Plan: ${trials} on ${tasks}, ${slots} at a time${beside}.`;
}

function describeShare(share: Share): string {
  const { name, model } = share.planned.agent;
  const who = model === undefined || name.includes(model) ? name : `${name} (${model})`;
  const line = `  ${who}: ${counted(share.trials, "trial")}${describeCost(share)}`;
  return share.changed
    ? `${line}. Its program, settings, caps or grants have changed, so its stored trials are not reused`
    : line;
}

function describeCost({ planned: { agent }, free, cost, measuredOn }: Share): string {
  if (free) return ", free";
  if (measuredOn > 0) return ` at about ${usd(cost)}, going by ${counted(measuredOn, "earlier trial")}`;
  if (cost !== null) return ` at about ${usd(cost)}, an estimate`;
  const reason = agent.model ? `${JSON.stringify(agent.model)} has no known price` : "it names no model";
  return ` of unknown cost, as ${reason}`;
}

function describeAssumptions(shares: Share[]): string[] {
  const lines: string[] = [];
  if (shares.some(({ free, cost, measuredOn }) => !free && cost !== null && measuredOn === 0))
    lines.push(`Estimates are rough, ${ROUGH_COST_BASIS}.`);
  if (shares.some(({ planned, cost }) => cost === null && planned.agent.model !== undefined))
    lines.push(
      `A billed model with no known price counts as ${ASSUMED_RATE}, and a trial that reaches the cap at that rate is not scored. ${PRICE_ADVICE}`,
    );
  return lines;
}

function describeBaselines(toBuy: PlannedTrial[]): string[] {
  const waiting = toBuy.filter(({ task }) => needsBaseline(task));
  if (waiting.length === 0) return [];
  const tasks = counted(new Set(waiting.map(({ task }) => task.id)).size, "new task");
  return [
    `For ${tasks}, all the project's tests are first run two or three times, to find what must keep passing. That is free and outside the caps, but can take long.`,
  ];
}

function describeAccess(shares: Share[]): string[] {
  const given = "Each agent gets a copy of the repository before the fix, and no network.";
  const grants = shares.flatMap(({ planned }) => describeGrants(planned));
  return grants.length === 0 ? [given] : [`${given} Besides that, these are granted:`, ...grants];
}

function describeGrants({ agent, grants: { hosts, variables, paths } }: PlannedAgent): string[] {
  const kinds = { "model calls to": hosts, "the variables": variables, "reading of": paths };
  const granted = Object.entries(kinds).flatMap(([kind, names]) =>
    names.length > 0 ? [`${kind} ${names.join(", ")}`] : [],
  );
  return granted.length === 0 ? [] : [`  ${agent.name}: ${granted.join("; ")}`];
}

function describeTotal(shares: Share[], slots: number): string {
  const priced = shares.filter(({ cost }) => cost !== null);
  const amount = usd(likelyCost(shares));
  const rest = priced.length < shares.length ? " and an unknown rest" : "";
  const cost = priced.length === 0 ? "unknown" : amount + rest;
  if (shares.some(({ seconds }) => seconds === null)) return `Likely cost: ${cost}.`;
  const time = sum(shares.map(({ trials, seconds }) => trials * (seconds ?? 0))) / slots;
  return `Likely cost: ${cost}, in about ${duration(Math.ceil(time))} and the time that the tests take.`;
}

function describeBudget(
  { budget, freshBudget, ledger, caps }: PlanInput,
  shares: Share[],
  slots: number,
): string[] {
  const paid = sum(shares.filter(({ free }) => !free).map(({ trials }) => trials));
  if (paid === 0) return [];
  if (budget === undefined) return [`There is no --budget, so the caps allow up to ${usd(paid * caps.usd)}.`];
  const earlier =
    ledger.spent > 0 ? `, of which earlier runs of these trials spent ${usd(ledger.spent)}` : "";
  const short =
    likelyCost(shares) > budget - ledger.spent - ledger.assumed ? " It will likely end the run early." : "";
  return [
    `Budget: ${freshBudget === undefined ? usd(budget) + earlier : `${usd(freshBudget)} for this update`}.${short}`,
    `No model call starts once it is spent, so it can overshoot by the calls then under way, in at most ${counted(slots, "trial")}.`,
  ];
}

function likelyCost(shares: Share[]): number {
  return sum(shares.map(({ trials, cost }) => trials * (cost ?? 0)));
}
