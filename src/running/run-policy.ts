import { randomUUID } from "node:crypto";
import { type Agent, isControl } from "../domain/agent.js";
import { InputError } from "../domain/errors.js";
import type { Emit } from "../domain/events.js";
import { counted } from "../domain/figures.js";
import { groupBy } from "../domain/group-by.js";
import { inParallel } from "../domain/in-parallel.js";
import type { Task } from "../domain/task.js";
import { isFolder, memberOf, membersOf, type Project } from "../project/project.js";
import { Budget } from "../trials/budget.js";
import { checkFreeDisk } from "../trials/capacity.js";
import { Ledger } from "../trials/ledger.js";
import { planLines } from "../trials/plan.js";
import { surveySetups } from "../trials/plan-setup.js";
import { type ChosenTask, type PlannedAgent, type PlannedTrial, PlannedTrials } from "../trials/planned.js";
import type { Policy } from "../trials/policy.js";
import {
  type Outdated,
  outdatedGrades,
  type Regraded,
  regrade as regradeOne,
  tellRegraded,
} from "../trials/regrade.js";
import { Scheduler } from "../trials/scheduler.js";
import { type FinishedTrial, type RunResult, reconcile } from "../trials/summary.js";
import type { RunSession } from "./session.js";

export interface PolicyRun {
  tasks: ChosenTask[];
  /** Its cells name these tasks and the session's agents. */
  policy: Policy;
  /** US dollars, for all that the policy's cells cost, in earlier runs too. */
  budget?: number | undefined;
  /** The budget is for this run alone. */
  isBudgetFresh?: boolean | undefined;
  /** What the plan says first. */
  preface?: string[];
  /** Called before the first trial starts. */
  onApproved?: () => void;
}

/** Shows the plan, and once it is approved runs what the policy asks for and the store does not hold. */
export async function runPolicy(
  session: RunSession,
  { tasks, policy, preface = [], onApproved, ...terms }: PolicyRun,
): Promise<RunResult> {
  const { project, executor, plannedAgents } = session;
  const { store, config, emit, signal } = project;
  const { caps } = config;
  const cells = policy.cells();
  const regraded = await regradeIn(
    session,
    tasks.map(({ task }) => task),
  );
  tellRegraded(regraded, emit);
  const plannedTrials = new PlannedTrials(cells, tasks, session.agents);
  const ledger = new Ledger(store, plannedTrials.all);
  const spentBefore = terms.isBudgetFresh ? ledger.spent + ledger.assumed : 0;
  const budget = terms.budget === undefined ? undefined : terms.budget + spentBefore;
  const checkDisk = (): void => {
    for (const member of membersOf(project)) checkFreeDisk(member.store.folder);
  };

  if (budget !== undefined) refuseUnpriced(plannedAgents);
  const toBuy = plannedTrials.all.filter(({ id }) => ledger.needsAgent(id));
  if (toBuy.length > 0) {
    checkDisk();
    const adaptive = policy.purpose === "race";
    const lines = planLines({
      plannedTrials,
      ledger,
      plannedAgents,
      caps,
      budget,
      freshBudget: terms.isBudgetFresh ? terms.budget : undefined,
      slots: executor.slots(),
      adaptive,
      setups: await surveySetups(toBuy, ({ id }) => memberOf(project, id).repository),
    });
    await project.approve({
      lines: [...preface, ...lines, ...repositoryLines(project, toBuy)],
      question: "Run these trials?",
    });
    const newestLast = toBuy.toSorted((a, b) => Date.parse(a.task.date) - Date.parse(b.task.date));
    for (const [agent, task] of new Map(newestLast.map(({ agent, task }) => [agent, task])))
      await executor.prove?.(agent, task);
  }
  onApproved?.();

  const capOf = (agent: Agent): number => (isControl(agent.harness) ? 0 : caps.usd);
  const schedule = {
    run: randomUUID(),
    policy,
    plannedTrials,
    caps,
    budget: budget === undefined ? undefined : new Budget(budget, ledger, capOf),
  };
  const stop = await new Scheduler(schedule, { executor, ledger, emit, signal, checkDisk }).run();
  const result = reconcile(cells, plannedTrials, ledger, stop);
  tellExcused(result.trials, emit);
  return { ...result, ...(regraded.length > 0 && { regraded }) };
}

/** A listed path is a grant: its code goes to the models. */
function repositoryLines(project: Project, toBuy: PlannedTrial[]): string[] {
  if (!isFolder(project)) return [];
  const trials = groupBy(toBuy, ({ task }) => memberOf(project, task.id).repository.root);
  return [
    "These repositories are granted, and a trial sees only its own:",
    ...project.members.map(
      ({ repository: { root } }) => `  ${root}: ${counted(trials.get(root)?.length ?? 0, "trial")}`,
    ),
  ];
}

function tellExcused(trials: FinishedTrial[], emit: Emit): void {
  const graded = trials.filter(({ outcome, excused }) => outcome !== "error" && excused.length > 0);
  for (const [task, own] of groupBy(graded, (trial) => trial.task)) {
    const tests = [...new Set(own.flatMap(({ excused }) => excused))];
    const message = `Task ${task}: ${counted(tests.length, "old test")} failed with the human's fix too, and so counted against no patch, such as ${JSON.stringify(tests[0])}.`;
    emit({ type: "notice", level: "warning", message });
  }
}

/** An assumed rate would end the run long before the money did. It is left for the models that nobody named. */
function refuseUnpriced(plannedAgents: PlannedAgent[]): void {
  const agent = plannedAgents.find(
    ({ agent, roughCost }) => agent.model !== undefined && roughCost === null,
  )?.agent;
  if (!agent) return;
  throw new InputError(
    `A budget cannot hold for agent ${JSON.stringify(agent.name)}: no price is known for ${JSON.stringify(agent.model)}.`,
    "Run `mergerate prices --refresh`, give the model's price under `prices` in mergerate.yaml, or run without --budget.",
  );
}

export function outdatedIn({ store, gone }: Project, tasks: Task[]): Outdated[] {
  const ids = new Set(tasks.map(({ id }) => id));
  // The trials of a task that repeats another's change count as that one's.
  const twins = store.tasks.all().filter(({ sameAs }) => sameAs !== undefined && ids.has(sameAs));
  const present = [...tasks, ...twins].filter(({ id }) => !gone.has(id));
  return outdatedGrades(present, store);
}

export async function regradeIn(
  { project, executor, canRun }: RunSession,
  tasks: Task[],
): Promise<Regraded[]> {
  const { store, emit, signal = new AbortController().signal } = project;
  const outdated = outdatedIn(project, tasks).filter(({ task }) => canRun(task));
  const ports = {
    store,
    signal,
    prepare: async (task: Task) => executor.prepare?.(task),
    grade: (task: Task, patch: Buffer) => executor.grade(task, patch, signal),
  };
  let done = 0;
  return await inParallel(outdated, executor.slots(), async (one) => {
    signal.throwIfAborted();
    const regraded = await regradeOne(one, ports);
    emit({ type: "progress", label: "Patches regraded", done: ++done, total: outdated.length });
    return regraded;
  });
}
