import { z } from "zod";
import { agentHost } from "../agents/host.js";
import { expandAgents } from "../agents/settings.js";
import type { Sizing } from "../analysis/sizing/sizing.js";
import { isControl } from "../domain/agent.js";
import { checkedOptions } from "../domain/checked-options.js";
import { InputError } from "../domain/errors.js";
import type { Supply } from "../domain/task.js";
import { priorOf } from "../exchange/read-prior.js";
import { measureSupply } from "../mining/supply.js";
import type { CommonOptions } from "../project/context.js";
import { inEachMember } from "../project/each-member.js";
import { openProject } from "../project/open.js";
import { membersOf, type Project } from "../project/project.js";
import { chooseTasks } from "../running/choose-tasks.js";
import { rowsOfEveryTrial, sizeFor } from "../running/sizing.js";
import { HISTORY } from "../store/store.js";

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
const ASSUMED_TASKS = 30;

const CheckedOptions = z.object({
  taskCount: z.int().positive().max(1_000_000).optional(),
  budget: z.number().positive().optional(),
  gap: z.number().positive().max(1).optional(),
});

/** What a budget could find, and the better way to spend it. It runs nothing and needs no key. */
export async function plan(options: CommonOptions & PlanOptions = {}): Promise<Plan> {
  const { taskCount, budget, gap } = checkedOptions(CheckedOptions, options);
  using project = await openProject(options);
  const mined = project.store.tasks.all().length > 0 || options.tasks?.length;
  // Tasks that can run no more have trials that count all the same.
  const chosen = mined ? chooseTasks({ ...project, gone: new Set() }, options) : [];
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
