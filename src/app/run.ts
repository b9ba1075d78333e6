import { z } from "zod";
import { InputError } from "../domain/errors.js";
import { isPlain } from "../domain/trial.js";
import type { CommonOptions } from "../project/context.js";
import { openProject } from "../project/open.js";
import type { Project } from "../project/project.js";
import type { ExperimentFindings } from "../report/findings.js";
import type { Store } from "../store/store.js";
import type { ChosenTask } from "../trials/planned.js";
import { fullGrid, type Grid, gridRounds } from "../trials/policies/grid.js";
import { pilotedGrid } from "../trials/policies/pilot.js";
import type { Policy } from "../trials/policy.js";
import type { RunResult } from "../trials/summary.js";
import { checkedOptions } from "./checked-options.js";
import { type Choice, choose } from "./choose.js";
import { type ExperimentOptions, isExperiment } from "./experiments/options.js";
import { runPolicy } from "./run-policy.js";
import { openRunSession, type RunSession, type SessionOptions } from "./run-session.js";

export interface RunOptions extends Choice, SessionOptions, ExperimentOptions {
  /** For each agent and request. The default is 1. */
  attempts?: number | undefined;
  /** US dollars, for all that these trials cost, in earlier runs too. */
  budget?: number | undefined;
  /** Decides the order of the tasks. The default is 1. */
  seed?: number | undefined;
}

interface GridTerms {
  attempts: number;
  seed: number;
  budget?: number | undefined;
  isBudgetFresh?: boolean | undefined;
  /** Finish two tasks first, to learn the cost and catch a broken set-up. */
  pilot?: boolean | undefined;
}

const MOST_TRIALS = 1_000_000;

const Figures = z.object({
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
  const { attempts, budget, seed } = checkedOptions(Figures, options);
  const experimental = isExperiment(options);
  const chosen = choose(project, options);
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
  const { runExperiment } = await import("./experiments/run-experiment.js");
  return await runExperiment({ session, tasks, attempts, seed }, options);
}

/** Gives every task to every agent of the session. */
export async function runGrid(
  session: RunSession,
  tasks: ChosenTask[],
  terms: GridTerms,
): Promise<RunResult> {
  const { attempts, seed, budget } = terms;
  const grid = {
    tasks: tasks.map(({ task, requests }) => ({
      id: task.id,
      variants: requests.map(({ variant }) => variant),
    })),
    agents: session.agents.map(({ name }) => name),
    attempts,
    seed,
  };
  const policy = terms.pilot ? await withPilot(grid, session, budget) : fullGrid(grid);
  const result = await runPolicy(session, { tasks, policy, budget, isBudgetFresh: terms.isBudgetFresh });
  countAsPlain(session.project.store, result);
  return result;
}

async function withPilot(grid: Grid, session: RunSession, budget: number | undefined): Promise<Policy> {
  const { inspectPilot } = await import("./pilot.js");
  const terms = { tasks: grid.tasks.length, budget };
  return pilotedGrid(gridRounds(grid), grid.seed, (tried) => inspectPilot(session, tried, terms));
}

/**
 * A finished grid would have bought each of its trials whatever the results, so those that an experiment had
 * bought first now count in plain rates too.
 */
function countAsPlain(store: Store, { trials, stopped }: RunResult): void {
  if (stopped) return;
  const ids = new Set(trials.map(({ id }) => id));
  const chosen = store.trials.all().filter((trial) => ids.has(trial.id) && !isPlain(trial));
  if (chosen.length === 0) return;
  store.transaction(() => {
    for (const trial of chosen)
      store.trials.put({ ...trial, provenance: { ...trial.provenance, purpose: "grid" } });
  });
}
