import { z } from "zod";
import { checkedOptions } from "../domain/checked-options.js";
import { counted } from "../domain/figures.js";
import type { Task } from "../domain/task.js";
import { priorOf } from "../exchange/read-prior.js";
import { taskFlags } from "../fairness/flags.js";
import type { MineResult } from "../mining/summary.js";
import type { CommonOptions } from "../project/context.js";
import { openProject } from "../project/open.js";
import { isFolder, membersOf, type Project } from "../project/project.js";
import type { Report } from "../report/findings.js";
import { reportOn } from "../report/on-project.js";
import { openRunSession } from "../running/session.js";
import { settleTerms, type TermOptions } from "../running/terms.js";
import { sum } from "../stats/summary.js";
import type { RunResult } from "../trials/summary.js";
import { mineProject } from "./mine.js";
import { runOn } from "./run.js";

export interface CompareOptions extends TermOptions {
  /** How many fair tasks to mine and run, in each repository. The default is 20, and with them any others that are stored. */
  limit?: number | undefined;
}

export interface Comparison {
  mining: MineResult;
  /** Null when mining found no task. */
  run: RunResult | null;
  /** Null when no trial was run. */
  report: Report | null;
}

/** Few enough to mine over a coffee. The report says how many more would settle what these leave open. */
export const DEFAULT_TASKS = 20;

const CheckedOptions = z.object({
  limit: z.int().positive().optional(),
  budget: z.number().positive().optional(),
});

/** The guided run: check, mine, plan, run, report. Every question but the plan's comes before the long wait. */
export async function compare(options: CommonOptions & CompareOptions = {}): Promise<Comparison> {
  const { limit } = checkedOptions(CheckedOptions, options);
  using project = await openProject(options);
  const { emit } = project;
  const prior = await priorOf(project);
  const members = membersOf(project);
  const expected = sum(members.map((member) => limit ?? Math.max(DEFAULT_TASKS, fairTaskIds(member).length)));
  const { agents, budget } = await settleTerms(project, options, expected);

  emit({ type: "stage", message: "1/3 Checking the sandbox and the agents" });
  const session = await openRunSession(project, { agents });
  await session[Symbol.asyncDispose]();

  const wanted = limit ?? DEFAULT_TASKS;
  const message = `2/3 Mining the history for ${counted(wanted, "fair task")}${isFolder(project) ? " in each repository" : ""}. This is free, and can take some minutes`;
  emit({ type: "stage", message });
  const mining = await mineProject(project, async (member) => ({
    limit: wanted,
    counts: (task) => countsAsFair(member, task),
  }));
  if (mining.tasks.length === 0) return { mining, run: null, report: null };
  const fair = mining.tasks.filter(({ flags }) => flags.length === 0);
  if (fair.length < wanted * members.length) explainShortfall(project, mining, fair.length);

  emit({ type: "stage", message: "3/3 Running the agents" });
  // The earliest mined come first, so that a higher limit builds on the trials of a lower one.
  const inUse = new Set(fairTaskIds(project));
  const earliest = members
    .flatMap((member) => fairTaskIds(member).slice(0, limit))
    .filter((id) => inUse.has(id));
  const tasks = limit === undefined ? undefined : earliest;
  const run = await runOn(project, { agents, tasks, budget, pilot: true });
  return { mining, run, report: run.trials.length > 0 ? reportOn(project, {}, prior).report : null };
}

function fairTaskIds({ store }: Project): string[] {
  return store.tasks
    .all()
    .filter((task) => task.gradedBy === "tests" && !task.dropped && taskFlags(task, store).length === 0)
    .map(({ id }) => id);
}

function countsAsFair({ store, emit }: Project, task: Task): boolean {
  if (taskFlags(task, store).length === 0) return true;
  const message = `  ${task.id} is unfair to agents, and does not count. \`mergerate tasks\` says why.`;
  emit({ type: "notice", level: "info", message });
  return false;
}

function explainShortfall({ emit }: Project, mining: MineResult, found: number): void {
  const { diagnosis } = mining.repositories?.find((one) => one.diagnosis) ?? mining;
  const shortfall = `The ${mining.repositories ? "histories" : "history"} gave only ${counted(found, "fair task")}.`;
  if (diagnosis) {
    const message = `${shortfall} \`mergerate mine\` shows why. ${diagnosis.advice}`;
    emit({ type: "notice", level: "warning", message });
  } else {
    emit({ type: "notice", level: "info", message: shortfall });
  }
}
