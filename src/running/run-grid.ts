import { isPlain } from "../domain/trial.js";
import type { Store } from "../store/store.js";
import type { ChosenTask } from "../trials/planned.js";
import { fullGrid, type Grid, gridRounds } from "../trials/policies/grid.js";
import { pilotedGrid } from "../trials/policies/pilot.js";
import type { Policy } from "../trials/policy.js";
import type { RunResult } from "../trials/summary.js";
import { runPolicy } from "./run-policy.js";
import type { RunSession } from "./session.js";

export interface GridTerms {
  attempts: number;
  seed: number;
  budget?: number | undefined;
  isBudgetFresh?: boolean | undefined;
  /** Finish two tasks first, to learn the cost and catch a broken set-up. */
  pilot?: boolean | undefined;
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
