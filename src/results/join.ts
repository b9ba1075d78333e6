import { seatCost } from "../analysis/merge/merge-cost.js";
import { reviewsByChange } from "../analysis/merge/sample.js";
import type { OwnResults } from "../analysis/own-results.js";
import type { Experiment } from "../domain/experiment.js";
import { groupBy } from "../domain/group-by.js";
import { DEMO_AGENT } from "../domain/inside.js";
import type { Observation, ResultTask } from "../domain/results.js";
import { changeId, type Review } from "../domain/review.js";
import { otherModel } from "../domain/trial.js";
import { flagsOf } from "../fairness/flags.js";
import { marksOf, measuresOf } from "../measures/registry.js";
import { cutoffOf } from "../models/cutoffs.js";
import { isFolder, memberOf, nameOf, type Project } from "../project/project.js";
import { reviewsIn } from "../project/twin-trials.js";
import { HISTORY, type Store } from "../store/store.js";
import {
  type CurrentTrial,
  currentTrials,
  defaultVariant,
  everyResultOf,
  type StoredRows,
  storedRows,
} from "./store-results.js";
import { variantStudy } from "./variants.js";

/** Joins a store into the one record that every figure of a report comes from. */
export function joinResults(project: Project, variant?: string): OwnResults {
  const { store, config } = project;
  const rows = storedRows(store);
  const request = variant ?? defaultVariant(rows.trials);
  const trials = currentTrials(store, request, rows);
  const results = everyResultOf(trials);

  const reviews = reviewsByChange(reviewsIn(store));
  const reviewsOf = (task: string, patch: string): Review[] => reviews.get(changeId({ task, patch })) ?? [];
  const fixes = new Map(
    store.baselines.all().map(({ task, patch }) => [task, { patch, reviews: reviewsOf(task, patch) }]),
  );
  const measures = new Map(trials.map((current) => [current.trial.id, measuresOf({ ...current, store })]));
  const observations = results.observations.map((observation) => ({
    ...observation,
    ...bySeat(observation, seatCost(observation.system, config)),
    reviews: observation.patch ? reviewsOf(observation.task, observation.patch) : [],
    measures: measures.get(observation.id ?? ""),
  }));
  const repositoryOf = (task: string): Pick<ResultTask, "repository"> =>
    isFolder(project) ? { repository: nameOf(memberOf(project, task)) } : {};
  const bySystem = groupBy(observations, ({ system }) => system);
  return {
    ...results,
    systems: results.systems.map((system) => ({
      ...system,
      marks: marksOf(bySystem.get(system.name) ?? []),
    })),
    tasks: results.tasks.map((task) => ({ ...task, ...repositoryOf(task.id), fix: fixes.get(task.id) })),
    observations,
    request,
    lastTrialAt: trials
      .map(({ trial }) => trial.finishedAt)
      .sort()
      .at(-1),
    demo: trials.some(({ trial }) => trial.agent.command?.includes(DEMO_AGENT)),
    supply: store.supply.get(HISTORY) ?? null,
    outdated: rows.trials
      .filter((trial) => trial.variant === request && !measures.has(trial.id))
      .map(({ agent }) => rows.names.get(agent.fingerprint) ?? agent.name),
    experiments: experimentsOn(request, store, rows),
    variants: variantStudy(store, rows),
    flagged: flaggedTasks(request, store, rows),
    cutoffs: cutoffsOf(trials, config.cutoffs),
  };
}

/** A seat's price takes the place of the metered cost in every figure. */
function bySeat({ cost }: Observation, seat: number | undefined): Pick<Observation, "cost" | "metered"> {
  return seat === undefined ? {} : { cost: seat, metered: cost ?? null };
}

/** As they read today. A race is read as it would resume, without the tasks dropped since. */
function experimentsOn(request: string, store: Store, { tasks, names }: StoredRows): Experiment[] {
  const dropped = new Set(tasks.filter((task) => task.dropped).map(({ id }) => id));
  return store.experiments
    .all()
    .filter((one) => one.request === request && one.agents.every(({ fingerprint }) => names.has(fingerprint)))
    .map((one) => renamed(one, names))
    .map((one) =>
      one.purpose === "race" ? { ...one, tasks: one.tasks.filter((id) => !dropped.has(id)) } : one,
    );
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

function flaggedTasks(
  request: string,
  store: Store,
  { tasks, catalogue }: StoredRows,
): OwnResults["flagged"] {
  const requestFor = catalogue.composer(request);
  return tasks.flatMap((task) => {
    const worded = task.dropped ? undefined : requestFor(task);
    const flags = typeof worded === "object" ? flagsOf(store.fairness.get(task.id), worded.text) : [];
    return flags.length > 0 ? { task: task.id, flags } : [];
  });
}

/** The latest among each agent's models, or null if any is unknown. */
function cutoffsOf(trials: CurrentTrial[], overrides: Record<string, string>): OwnResults["cutoffs"] {
  const cutoffs = new Map<string, string | null>();
  for (const [agent, own] of groupBy(trials, ({ system }) => system)) {
    const models = new Set(
      own.flatMap(({ trial }) => otherModel(trial) ?? trial.agent.model ?? trial.usage.models),
    );
    const dates = [...models].map((model) => cutoffOf(model, overrides));
    if (dates.length > 0) cutoffs.set(agent, dates.includes(null) ? null : (dates.sort().at(-1) ?? null));
  }
  return cutoffs;
}
