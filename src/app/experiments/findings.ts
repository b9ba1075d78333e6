import { analyse } from "../../analysis/analyse.js";
import type { Figures } from "../../analysis/findings.js";
import type { Lookup } from "../../analysis/lookup.js";
import { type RaceFindings, raceFindings } from "../../analysis/racing/race-findings.js";
import { rerunFindings } from "../../analysis/routing/rerun.js";
import type { Experiment } from "../../domain/experiment.js";
import type { Results } from "../../domain/results.js";
import type { ExperimentFindings } from "../../report/spending/experiments.js";
import { type CurrentTrial, resultsOf } from "../../results/store-results.js";

/** What these experiments show, each read from its own trials alone. */
export function experimentFindings(experiments: Experiment[], trials: CurrentTrial[]): ExperimentFindings {
  const findings: ExperimentFindings = {};
  for (const experiment of experiments) {
    const results = ownResults(experiment, trials);
    if (experiment.purpose === "race") {
      const agents = experiment.agents.map(({ name }) => name);
      findings.race = raceFindings({ ...experiment, agents }, lookupOf(results));
    } else if (experiment.purpose === "rerun") {
      findings.rerun = rerunFindings(experiment.routes, experiment.attempts, lookupOf(results));
    } else {
      const { tasks, conclusion, pairs, shortlist } = analyse(results, { noun: "agent" });
      findings.coreRun = { tasks, conclusion, pairs, shortlist };
    }
  }
  return findings;
}

/**
 * The racers, the pick first and then the last to leave, scored on the tasks that all of them ran. The race stopped
 * on what it saw, so no interval, rank or test that presumes a fixed number of tasks holds.
 */
export function raceFigures(
  race: RaceFindings,
  experiments: Experiment[],
  trials: CurrentTrial[],
): Partial<Figures> {
  const experiment = experiments.find((one) => one.purpose === "race");
  if (!experiment) return {};
  const lasted = new Map(race.agents.map(({ name, exit }) => [name, exit?.after ?? race.tasks]));
  const shared = experiment.tasks.slice(0, Math.min(...lasted.values()));
  const { tasks, systems, totalSystems, solvedByAll, solvedByNone, discordant, undetermined, spread } =
    analyse(ownResults({ ...experiment, tasks: shared }, trials));
  const standing = (name: string): number => (lasted.get(name) ?? 0) + Number(name === race.pick);
  return {
    tasks,
    totalSystems,
    solvedByAll,
    solvedByNone,
    discordant,
    undetermined,
    spread,
    systems: systems
      .map((system) => ({ ...system, interval: null, ranks: null }))
      .sort((a, b) => standing(b.name) - standing(a.name)),
  };
}

/** Under the experiment's names for the agents, and with attempts counted from the experiment's first. */
function ownResults(experiment: Experiment, trials: CurrentTrial[]): Results {
  const tasks = new Set(
    "tasks" in experiment ? experiment.tasks : experiment.routes.choices.map(({ task }) => task),
  );
  return resultsOf(
    trials.flatMap((current) => {
      const { key } = current.trial;
      const agent = experiment.agents.find(({ fingerprint }) => fingerprint === key.agentFingerprint);
      const attempt = key.attempt - (agent?.earlier ?? 0);
      const awaitsGrading = current.trial.patch !== null && !current.grading;
      if (!agent || !tasks.has(key.task) || attempt < 1 || attempt > experiment.attempts || awaitsGrading)
        return [];
      return [{ ...current, system: agent.name, trial: { ...current.trial, key: { ...key, attempt } } }];
    }),
  );
}

function lookupOf({ observations }: Results): Lookup {
  const finished = new Map(
    observations.map(({ task, system, attempt, resolved, cost }) => [
      JSON.stringify([task, system, attempt]),
      { resolved, cost: cost ?? null },
    ]),
  );
  return (...cell) => finished.get(JSON.stringify(cell));
}
