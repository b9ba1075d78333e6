import { resolve } from "node:path";
import { z } from "zod";
import { checkedOptions } from "../../domain/checked-options.js";
import { InputError } from "../../domain/errors.js";
import { counted } from "../../domain/figures.js";
import { priorOf } from "../../exchange/read-prior.js";
import { writeOutput } from "../../files/write-output.js";
import { warning } from "../../formats/notice.js";
import type { CommonOptions } from "../../project/context.js";
import { openProject } from "../../project/open.js";
import { isFolder, type Project } from "../../project/project.js";
import { checkOutputs } from "../../report/files.js";
import { inputsOf, writeOwnReport } from "../../report/on-project.js";
import { markdownReport } from "../../report/render/markdown.js";
import { runWarnings } from "../../report/run.js";
import { outlineOf } from "../../report/sections.js";
import { changeSentences, type Update, updateOutline } from "../../report/update.js";
import { chooseTasks } from "../../running/choose-tasks.js";
import { runGrid } from "../../running/run-grid.js";
import { openRunSession } from "../../running/session.js";
import type { RunResult } from "../../trials/summary.js";
import { courseOf } from "./course.js";
import { mineWhatIsNew } from "./mine-new.js";
import { standingOf } from "./standing.js";

export interface UpdateOptions {
  /** The default is those of the configuration. Named ones are set against those that were compared before. */
  agents?: string[] | undefined;
  /** US dollars, for this update alone. What it leaves untried is for the next. */
  budget?: number | undefined;
  /** The most new tasks to mine in each repository. The default is all, and 50 where there is no task yet. */
  limit?: number | undefined;
  parallel?: number | undefined;
  redis?: string | undefined;
  /** Write what changed, and then the report, for a comment. */
  markdown?: string | undefined;
  /** Write the report's page, with the history. */
  html?: string | undefined;
}

const Figures = z.object({
  budget: z.number().positive().optional(),
  limit: z.int().positive().optional(),
  parallel: z.int().positive().optional(),
});

/** Mines what is new, runs the agents on what they have not tried, and says what changed since the last update. */
export async function update(options: CommonOptions & UpdateOptions = {}): Promise<Update> {
  const { budget } = checkedOptions(Figures, options);
  const { markdown, html, agents: named = [] } = options;
  using project = await openProject(options);
  const { store, config } = project;
  const agents = named.length > 0 ? named : Object.keys({ ...config.agents, ...config.matrices });
  if (agents.length === 0)
    throw new InputError(
      "An update runs the configured agents, and there are none.",
      "List them under `agents` in mergerate.yaml, or name them with --agent.",
    );
  checkOutputs(project, [markdown ?? [], html ?? []].flat(), inputsOf(project));
  const prior = await priorOf(project);

  const { newTasks, troubles } = await mineWhatIsNew(project, options);
  if (store.tasks.all().length === 0 && troubles[0])
    throw new InputError("There are no tasks yet.", troubles[0]);
  const chosen = chooseTasks(project, {});
  await using session = await openRunSession(project, { ...options, agents });
  const had = new Set(store.trials.all().flatMap(({ id, patch }) => (patch === null ? [] : id)));
  const tasks = chosen.filter(({ task }) => session.canRun(task));
  const run = await runGrid(session, tasks, { attempts: 1, seed: 1, budget, isBudgetFresh: true });

  const records = store.updatesInOrder();
  const standing = standingOf(project, session.agents, {
    last: records.at(-1),
    withOthers: named.length > 0,
    prior,
  });
  const { moved, ...course } = courseOf(records, standing);
  const facts = {
    ...course,
    newTasks,
    newTrials: run.trials.filter(({ id, outcome }) => !had.has(id) && outcome !== "error").length,
    spent: run.spent,
    stopped: run.stopped,
    notices: [...absences(project), ...troubles, ...shortfalls(run)].map(warning),
  };
  const result = { changes: changeSentences(facts), ...facts };

  await writeOwnReport(project, { html }, result.report, standing.results);
  if (markdown !== undefined) {
    const parts = [updateOutline(result), outlineOf(result.report)].map(markdownReport);
    await writeOutput(resolve(project.directory, markdown), parts.join("\n---\n\n"));
  }
  // Last, so that a change which could not be told is told by the next update.
  if (moved) store.updates.put(moved);
  return result;
}

function absences(project: Project): string[] {
  return isFolder(project)
    ? project.absent.map(({ name, problem }) => `${name} is left out. ${problem}`)
    : [];
}

function shortfalls(run: RunResult): string[] {
  if (run.stopped?.reason !== "budget") return runWarnings(run);
  const left = counted(run.planned - run.trials.length, "trial");
  return [`The budget left ${left} for the next update.`, ...runWarnings({ ...run, stopped: null })];
}
