import type { Experiment } from "../../domain/experiment.js";
import type { CurrentTrial } from "../../results/store-results.js";
import type { Store } from "../../store/store.js";

/** The experiments on this request whose agents are all among these trials, as a report reads them today. */
export function storedExperiments(store: Store, request: string, trials: CurrentTrial[]): Experiment[] {
  const names = new Map(trials.map(({ trial, system }) => [trial.agent.fingerprint, system]));
  return store.experiments
    .all()
    .filter((one) => one.request === request && one.agents.every(({ fingerprint }) => names.has(fingerprint)))
    .map((experiment) => withoutDroppedTasks(renamed(experiment, names), store));
}

/** A name may have passed to a newer version since, which must not take the credit. `names` are by fingerprint. */
function renamed(experiment: Experiment, names: Map<string, string>): Experiment {
  const today = new Map(experiment.agents.map(({ name, fingerprint }) => [name, names.get(fingerprint)]));
  const nameToday = (name: string): string => today.get(name) ?? name;
  const agents = experiment.agents.map((agent) => ({ ...agent, name: nameToday(agent.name) }));
  if (experiment.purpose !== "rerun") return { ...experiment, agents };
  const { routes } = experiment;
  const choices = routes.choices.map(({ task, system }) => ({ task, system: nameToday(system) }));
  return { ...experiment, agents, routes: { ...routes, baseline: nameToday(routes.baseline), choices } };
}

/** A race is read as it would resume. */
function withoutDroppedTasks(experiment: Experiment, store: Store): Experiment {
  if (experiment.purpose !== "race") return experiment;
  return { ...experiment, tasks: experiment.tasks.filter((task) => !store.tasks.get(task)?.dropped) };
}
