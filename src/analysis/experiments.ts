import type { Experiment } from "../domain/experiment.js";
import { narrowed, type Results, testedPart } from "../domain/results.js";
import { figuresOf } from "./analyse.js";
import { taskTest } from "./comparison/design.js";
import type { Figures } from "./findings.js";
import type { TrialLookup } from "./lookup.js";
import { type RaceFindings, raceFindings } from "./racing/race-findings.js";
import { type RerunFindings, rerunFindings } from "./routing/rerun.js";

/** What the latest run of each kind that chose its trials on results has shown. */
export interface ExperimentFigures {
  race?: RaceFindings;
  rerun?: RerunFindings;
  /** The agents' fresh attempts at a core set, against each other. */
  coreRun?: Figures;
}

type Experimented = Results & { experiments: Experiment[] };

/** Each experiment whose agents are all here, read from its own trials alone. */
export function experimentFigures(whole: Experimented): ExperimentFigures {
  const figures: ExperimentFigures = {};
  for (const experiment of whole.experiments) {
    const agents = experiment.agents.map(({ name }) => name);
    if (!agents.every((agent) => whole.systems.some(({ name }) => name === agent))) continue;
    const results = ownPart(experiment, whole);
    if (experiment.purpose === "race")
      figures.race = raceFindings(
        {
          ...experiment,
          agents,
          seatCosts: new Map(experiment.agents.map((one) => [one.name, one.seatCost])),
        },
        lookupOf(results),
      );
    else if (experiment.purpose === "rerun")
      figures.rerun = rerunFindings(
        experiment.routes,
        experiment.attempts,
        lookupOf(results),
        taskTest(results),
      );
    else figures.coreRun = figuresOf(results, { noun: "agent" });
  }
  return figures;
}

/**
 * The racers, the pick first and then the last to leave, scored on the tasks that all of them ran. The race stopped
 * on what it saw, so no interval, rank or test that presumes a fixed number of tasks holds.
 */
export function racersFigures(results: Experimented, race: RaceFindings): Partial<Figures> {
  const experiment = results.experiments.find((one) => one.purpose === "race");
  if (!experiment) return {};
  const lasted = new Map(race.agents.map(({ name, exit }) => [name, exit?.after ?? race.tasks]));
  const shared = experiment.tasks.slice(0, Math.min(...lasted.values()));
  const all = figuresOf(ownPart({ ...experiment, tasks: shared }, results));
  const { tasks, pieces, totalSystems, solvedByAll, solvedByNone, discordant, undetermined, spread } = all;
  const standing = (name: string): number => (lasted.get(name) ?? 0) + Number(name === race.pick);
  return {
    tasks,
    pieces,
    totalSystems,
    solvedByAll,
    solvedByNone,
    discordant,
    undetermined,
    spread,
    systems: all.systems
      .map((system) => ({ ...system, interval: null, ranks: null }))
      .sort((a, b) => standing(b.name) - standing(a.name)),
  };
}

/** With attempts counted from the experiment's first. */
function ownPart(experiment: Experiment, results: Results): Results {
  const tasks = new Set(
    "tasks" in experiment ? experiment.tasks : experiment.routes.choices.map(({ task }) => task),
  );
  const earlier = new Map(experiment.agents.map((agent) => [agent.name, agent.earlier]));
  const observations = results.observations.map((one) => ({
    ...one,
    attempt: one.attempt - (earlier.get(one.system) ?? Infinity),
  }));
  return narrowed(
    testedPart({ ...results, observations }),
    ({ task, attempt, ungraded }) =>
      tasks.has(task) && attempt >= 1 && attempt <= experiment.attempts && !ungraded,
  );
}

function lookupOf({ observations }: Results): TrialLookup {
  const finished = new Map(
    observations.map(({ task, system, attempt, resolved, cost = null, metered = cost }) => [
      JSON.stringify([task, system, attempt]),
      { resolved, cost: metered },
    ]),
  );
  return (...cell) => finished.get(JSON.stringify(cell));
}
