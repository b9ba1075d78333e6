import { z } from "zod";
import { roughTrialCost } from "../agents/catalog.js";
import { type AgentHost, agentHost } from "../agents/host.js";
import { HARNESSES } from "../agents/registry.js";
import { defaultModel, expandAgents, settingsOf } from "../agents/settings.js";
import { testEvidence } from "../analysis/decision/evidence.js";
import { type PriorScore, priorFor } from "../analysis/decision/prior.js";
import { matrixOf, type Row } from "../analysis/matrix.js";
import { noiseOf } from "../analysis/sizing/noise.js";
import { type PricedAgent, type Sizing, sizingOf } from "../analysis/sizing/sizing.js";
import { spendingOf } from "../analysis/summary.js";
import { type AgentSettings, isControl } from "../domain/agent.js";
import { InputError } from "../domain/errors.js";
import { plainPart } from "../domain/results.js";
import type { Supply } from "../domain/task.js";
import { measureSupply } from "../mining/supply.js";
import type { CommonOptions } from "../project/context.js";
import { inEachMember } from "../project/each-member.js";
import { openProject } from "../project/open.js";
import { membersOf, type Project } from "../project/project.js";
import { joinResults } from "../results/join.js";
import { currentTrials, resultsOf } from "../results/store-results.js";
import { HISTORY } from "../store/store.js";
import { checkedOptions } from "./checked-options.js";
import { choose } from "./choose.js";
import { priorOf } from "./read-prior.js";

export interface PlanOptions {
  /** The default is those of the configuration, or else those that have run, or else two unknown ones. */
  agents?: string[] | undefined;
  /** Ids or commit prefixes. The default is all that `run` would take. */
  tasks?: string[] | undefined;
  /** Plan for this many tasks, whatever has been mined. */
  taskCount?: number | undefined;
  /** US dollars, for all the trials, stored ones included. */
  budget?: number | undefined;
  /** The smallest gap in pass rate that matters, as a fraction. The default is 0.1. */
  gap?: number | undefined;
}

export interface Plan extends Sizing {
  /** No task has been mined, and no count was given. */
  tasksAssumed: boolean;
}

const USUAL_GAP = 0.1;
const ASSUMED_TASKS = 30;
/** US dollars a trial, where nothing is known of an agent. */
export const ASSUMED_COST = 1;
const UNKNOWN_AGENTS: PricedAgent[] = [
  { name: "agent 1", cost: ASSUMED_COST, costBasis: "assumed" },
  { name: "agent 2", cost: ASSUMED_COST, costBasis: "assumed" },
];

const Figures = z.object({
  taskCount: z.int().positive().max(1_000_000).optional(),
  budget: z.number().positive().optional(),
  gap: z.number().positive().max(1).optional(),
});

/** What a budget could find, and the better way to spend it. It runs nothing and needs no key. */
export async function plan(options: CommonOptions & PlanOptions = {}): Promise<Plan> {
  const { taskCount, budget, gap } = checkedOptions(Figures, options);
  using project = await openProject(options);
  const mined = project.store.tasks.all().length > 0 || options.tasks?.length;
  // Tasks that can run no more have trials that count all the same.
  const chosen = mined ? choose({ ...project, gone: new Set() }, options) : [];
  const tested = chosen.filter(({ task }) => task.gradedBy === "tests").length;
  const names = agentsOf(project, options.agents ?? []);
  // A count that the user gives is theirs to find, in this history or another.
  const supply = taskCount === undefined ? await supplyOf(project) : null;
  const tasks =
    taskCount ??
    (tested || Math.min(ASSUMED_TASKS * membersOf(project).length, supply?.mostTasks || Infinity));
  return {
    ...sizeFor(project, names, { tasks, budget, gap, prior: await priorOf(project) }, supply),
    tasksAssumed: taskCount === undefined && tested === 0,
  };
}

async function supplyOf(project: Project): Promise<Supply | undefined> {
  const { done, failed } = await inEachMember(project, "cannot be read", measureSupply);
  return failed.length === 0 && done.every(({ result }) => result)
    ? project.store.supply.get(HISTORY)
    : undefined;
}

/** Sizes a comparison of these agents, by this repository's own trials as far as they go. */
export function sizeFor(
  project: Project,
  names: string[],
  {
    tasks,
    budget,
    gap = USUAL_GAP,
    prior,
  }: {
    prior?: PriorScore[] | undefined;
    tasks: number;
    budget: number | undefined;
    gap?: number | undefined;
  },
  supply: Supply | null | undefined = project.store.supply.get(HISTORY),
): Sizing {
  const { rows } = matrixOf(plainPart(joinResults(project)));
  const everyTrial = rowsOfEveryTrial(project);
  const ours = rows.filter(({ name }) => names.includes(name));
  const bestFirst = [...new Set([...ours.map(({ name }) => name), ...names])];
  const host = agentHost(project);
  const { worth, tasksPerMonth } = project.config;
  const agents =
    bestFirst.length > 0 ? bestFirst.map((name) => priced(name, everyTrial, host)) : UNKNOWN_AGENTS;
  return sizingOf({
    agents,
    tasks,
    budget,
    gap,
    supply: supply ?? undefined,
    known: {
      evidence: testEvidence(ours),
      terms: {
        worth,
        tasksPerMonth,
        prior: priorFor(
          ours.map(({ system }) => system),
          prior,
        ),
      },
    },
    noise: noiseOf(ours.length > 1 ? ours : rows),
  });
}

/** A race's trials too: who has run, and at what cost, does not depend on why a trial was chosen. */
function rowsOfEveryTrial({ store }: Project): Row[] {
  return matrixOf(resultsOf(currentTrials(store))).rows;
}

function agentsOf(project: Project, named: string[]): string[] {
  const host = agentHost(project);
  const compared = (names: string[]): string[] =>
    expandAgents(names, host).filter((name) => !isControl(name));
  if (named.length === 0) {
    const configured = compared(Object.keys({ ...project.config.agents, ...project.config.matrices }));
    if (configured.length > 1) return configured;
    const stored = rowsOfEveryTrial(project).map(({ name }) => name);
    return stored.length > 1 ? stored : [];
  }
  const names = compared(named);
  if (names.length > 1) return names;
  throw new InputError(
    `A plan compares agents, and ${JSON.stringify(named.join(" "))} is fewer than two.`,
    "Name at least two with --agent, besides any controls.",
  );
}

function priced(name: string, rows: Row[], host: AgentHost): PricedAgent {
  const row = rows.find((known) => known.name === name);
  const measured = row && spendingOf(row, "cost");
  if (measured) return { name, cost: measured.perTask, costBasis: "measured" };
  // An agent that has run may have left the configuration since.
  const { harness, model, provider }: AgentSettings = row?.system ?? settingsOf(name, host);
  const known = HARNESSES.find((one) => one.name === harness);
  const cost = roughTrialCost(
    { harness: harness ?? "", model: model ?? (known && defaultModel(known, host)), provider },
    host,
  );
  return cost === null
    ? { name, cost: ASSUMED_COST, costBasis: "assumed" }
    : { name, cost, costBasis: "estimated" };
}
