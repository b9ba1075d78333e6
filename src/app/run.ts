import { z } from "zod";
import { checkedOptions } from "../domain/checked-options.js";
import { InputError } from "../domain/errors.js";
import type { CommonOptions } from "../project/context.js";
import { openProject } from "../project/open.js";
import type { Project } from "../project/project.js";
import type { ExperimentFindings } from "../report/findings.js";
import { chooseTasks, type TaskChoice } from "../running/choose-tasks.js";
import { type ExperimentOptions, isExperiment } from "../running/experiments/options.js";
import { type GridTerms, runGrid } from "../running/run-grid.js";
import { openRunSession, type RunSessionOptions } from "../running/session.js";
import type { RunResult } from "../trials/summary.js";

export interface RunOptions extends TaskChoice, RunSessionOptions, ExperimentOptions {
  /** For each agent and request. The default is 1. */
  attempts?: number | undefined;
  /** US dollars, for all that these trials cost, in earlier runs too. */
  budget?: number | undefined;
  /** Decides the order of the tasks. The default is 1. */
  seed?: number | undefined;
}

const MOST_TRIALS = 1_000_000;

const CheckedOptions = z.object({
  attempts: z.int().positive().default(1),
  parallel: z.int().positive().optional(),
  budget: z.number().positive().optional(),
  seed: z.int().default(1),
  worth: z.number().positive().optional(),
  core: z.int().positive().optional(),
});

/** Gives the tasks to the agents. The same call resumes, and buys no stored patch again. */
export async function run(options: CommonOptions & RunOptions): Promise<RunResult & ExperimentFindings> {
  using project = await openProject(options);
  return await runOn(project, options);
}

export async function runOn(
  project: Project,
  options: RunOptions & Pick<GridTerms, "pilot">,
): Promise<RunResult & ExperimentFindings> {
  const { attempts, budget, seed } = checkedOptions(CheckedOptions, options);
  const experimental = isExperiment(options);
  const chosen = chooseTasks(project, options);
  await using session = await openRunSession(project, options);
  const tasks = chosen.filter(({ task }) => session.canRun(task));
  const size = tasks.flatMap(({ requests }) => requests).length * session.agents.length * attempts;
  if (size > MOST_TRIALS) {
    throw new InputError(
      `${attempts} attempts make ${size} trials, and a run holds at most ${MOST_TRIALS}.`,
      "Give fewer attempts, agents or tasks.",
    );
  }
  if (!experimental) return await runGrid(session, tasks, { attempts, seed, budget, pilot: options.pilot });
  // Experiments and the pilot bring the statistics with them, which a plain grid never needs.
  const { runExperiment } = await import("../running/experiments/run-experiment.js");
  return await runExperiment({ session, tasks, attempts, seed }, options);
}
