import { figuresOf } from "../../analysis/analyse.js";
import { seatCost } from "../../analysis/merge/merge-cost.js";
import { InputError } from "../../domain/errors.js";
import type { Experiment } from "../../domain/experiment.js";
import { isPlain } from "../../domain/trial.js";
import { type CurrentTrial, currentTrials, resultsOf } from "../../results/store-results.js";
import { piecesOfWork } from "../../results/work.js";
import type { ChosenTask } from "../../trials/planned.js";
import { fixedPolicy, inRandomOrder, inTurn } from "../../trials/policies/grid.js";
import { RacePolicy } from "../../trials/policies/race.js";
import type { Policy } from "../../trials/policy.js";
import type { RunSession } from "../session.js";

/** What every experiment is drawn up from. */
export interface Setting {
  session: RunSession;
  /** Graded by tests, each with the one request. */
  tasks: ChosenTask[];
  request: string;
  attempts: number;
  seed: number;
}

/** What is stored of an experiment, and the policy that carries it out. */
export interface ExperimentDesign {
  experiment: Experiment;
  policy: Policy;
}

export function raceDesign(
  setting: Setting,
  terms: { worth?: number | undefined; futility?: boolean | undefined },
): ExperimentDesign {
  const { session, request, attempts, seed } = setting;
  const { config, store } = session.project;
  const tasks = inRandomOrder(
    setting.tasks.map(({ task }) => task.id),
    (id) => id,
    seed,
  );
  const pieces = piecesOfWork(store);
  const firsts = new Map(tasks.toReversed().map((id) => [pieces.get(id) ?? id, id]));
  const rules = {
    tasks,
    followers: tasks.filter((id) => firsts.get(pieces.get(id) ?? id) !== id),
    attempts,
    worth: terms.worth ?? config.worth,
    costCap: config.caps.usd,
    futility: terms.futility ?? true,
  };
  const agents = session.agents.map(({ name, fingerprint }) => ({
    name,
    fingerprint,
    earlier: 0,
    seatCost: seatCost(name, config),
  }));
  return {
    experiment: { purpose: "race", request, agents, ...rules },
    policy: new RacePolicy(
      {
        ...rules,
        agents: agents.map(({ name }) => name),
        seatCosts: new Map(agents.map((one) => [one.name, one.seatCost])),
      },
      { variant: request, seed, slots: () => session.executor.slots() },
    ),
  };
}

/** Freezes the best single agent and each task's choice, and runs just those two where they differ. */
export function rerunDesign(setting: Setting): ExperimentDesign {
  const { session, request, attempts } = setting;
  const plain = plainTrials(setting);
  const nameOf = new Map(session.agents.map(({ fingerprint, name }) => [fingerprint, name]));
  const ours = plain.flatMap((current) => {
    const system = nameOf.get(current.trial.agent.fingerprint);
    return system === undefined ? [] : [{ ...current, system }];
  });
  const untried = session.agents.find(
    ({ name }) => !ours.some(({ system, grading }) => system === name && grading),
  );
  const routes = figuresOf(resultsOf(ours)).rerunPlan;
  if (untried || !routes) {
    throw new InputError(
      untried
        ? `Agent ${JSON.stringify(untried.name)}, as it is now, has no first run to choose the tasks from.`
        : "No task is scored for all of these agents, so none can be chosen to rerun.",
      "Run the same command without --discordant first.",
    );
  }
  const experiment = { purpose: "rerun", request, attempts, agents: afresh(setting, plain), routes } as const;
  const pairings = routes.choices.map(({ task, system }) => ({ task, agents: [system, routes.baseline] }));
  return { experiment, policy: freshPolicy(experiment, pairings, setting.seed) };
}

/** Gives the agents the tasks that split the most pairs of all the agents run so far. */
export function coreDesign(setting: Setting, size: number): ExperimentDesign {
  const { session, request, attempts } = setting;
  const plain = plainTrials(setting);
  const { core, pairs } = figuresOf(resultsOf(plain), { core: size });
  if (!core || pairs.length === 0) {
    throw new InputError(
      "A core set is chosen from the results of at least two agents, and there are fewer.",
      "Run two agents without --core first.",
    );
  }
  const experiment = {
    purpose: "core",
    request,
    attempts,
    agents: afresh(setting, plain),
    tasks: core.tasks,
  } as const;
  const agents = session.agents.map(({ name }) => name);
  return {
    experiment,
    policy: freshPolicy(
      experiment,
      core.tasks.map((task) => ({ task, agents })),
      setting.seed,
    ),
  };
}

function plainTrials({ session, tasks, request }: Setting): CurrentTrial[] {
  const ids = new Set(tasks.map(({ task }) => task.id));
  return currentTrials(session.project.store, request).filter(
    ({ trial, task }) => isPlain(trial) && ids.has(task.id),
  );
}

/** An attempt that helped to choose a task would repeat its own luck, so each agent starts after those. */
function afresh({ session }: Setting, plain: CurrentTrial[]): Experiment["agents"] {
  return session.agents.map(({ name, fingerprint }) => {
    const own = plain.filter(({ trial }) => trial.agent.fingerprint === fingerprint);
    return {
      name,
      fingerprint,
      earlier: own.reduce((most, { trial }) => Math.max(most, trial.key.attempt), 0),
    };
  });
}

function freshPolicy(
  experiment: Experiment,
  pairings: { task: string; agents: string[] }[],
  seed: number,
): Policy {
  const earlier = new Map(experiment.agents.map((agent) => [agent.name, agent.earlier]));
  const shuffled = inRandomOrder(pairings, ({ task }) => task, seed);
  const rounds = Array.from({ length: experiment.attempts }, (_, made) =>
    shuffled.map(({ task, agents }, position) =>
      inTurn(agents, position).map((agent) => {
        return { task, agent, variant: experiment.request, attempt: (earlier.get(agent) ?? 0) + made + 1 };
      }),
    ),
  );
  return fixedPolicy(rounds.flat(), experiment.purpose, seed);
}
