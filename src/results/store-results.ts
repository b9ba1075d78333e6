import { isControl } from "../domain/agent.js";
import { type Grading, gradingFinder, gradingId } from "../domain/grading.js";
import { groupBy } from "../domain/group-by.js";
import { ORIGINAL, type Request, requestHash } from "../domain/request.js";
import {
  type Observation,
  type ResultSystem,
  type Results,
  type ResultTask,
  testedPart,
} from "../domain/results.js";
import { environmentOf, type Task } from "../domain/task.js";
import { isMeasured, isPlain, type Trial } from "../domain/trial.js";
import { twinTrials } from "../project/twin-trials.js";
import { Catalogue } from "../requests/catalogue.js";
import type { Store } from "../store/store.js";
import { agentNames } from "./agent-names.js";
import { piecesOfWork } from "./work.js";

/** A stored trial of a task as it stands today: the same wording, in the same environment. */
export interface CurrentTrial {
  trial: Trial;
  task: Task;
  request: Request;
  /** The agent's name in reports. */
  system: string;
  /** There is none after an error, before grading, or on a review-only task. */
  grading: Grading | undefined;
  /** The piece of work that its task shares with others, if any. */
  work?: string | undefined;
}

/** The rows that results are joined from, each read once. */
export interface StoredRows {
  tasks: Task[];
  trials: Trial[];
  gradings: Map<string, Grading>;
  /** By fingerprint. */
  names: Map<string, string>;
  catalogue: Catalogue;
  /** By task, for those that share a piece of work. */
  pieces: Map<string, string>;
}

export function storedRows(store: Store): StoredRows {
  const trials = store.trials.all();
  const tasks = store.tasks.all();
  return {
    tasks,
    pieces: piecesOfWork(store, tasks),
    trials,
    gradings: new Map(store.gradings.all().map((row) => [gradingId(row.trial, row.grader), row])),
    names: agentNames(trials),
    catalogue: new Catalogue(store),
  };
}

/** The variant that a report is on unless it is told: `original`, or the last one run where that never was. */
export function defaultVariant(trials: Trial[]): string {
  const variants = trials.map(({ variant }) => variant);
  return variants.includes(ORIGINAL) ? ORIGINAL : (variants.at(-1) ?? ORIGINAL);
}

/** This repository's results for one variant of the request: the trials that may enter a plain pass rate. */
export function storeResults(store: Store, variant = ORIGINAL): Results {
  return resultsOf(currentTrials(store, variant).filter(({ trial }) => isPlain(trial)));
}

/** Whatever their purpose, and with those of review-only tasks. Dropped tasks are left out. */
export function currentTrials(store: Store, variant = ORIGINAL, rows = storedRows(store)): CurrentTrial[] {
  const { tasks, trials, gradings, names, catalogue } = rows;
  const requestFor = catalogue.composer(variant);
  const today = new Map(
    tasks.flatMap((task) => {
      const request = task.dropped ? undefined : requestFor(task);
      if (typeof request !== "object") return [];
      const environment = environmentOf(task);
      return [[task.id, { task, request, environment, gradingOf: gradingFinder(task, gradings) }] as const];
    }),
  );
  const nameOf = ({ agent }: Trial): string => names.get(agent.fingerprint) ?? agent.name;
  const ofTwins = twinTrials(tasks, trials, requestFor).flatMap(({ trial, twin, countsAs }) => {
    const { task, request } = today.get(countsAs.task) ?? {};
    const grading = gradingFinder(twin, gradings)(trial.id);
    return task && request
      ? { trial: { ...trial, key: countsAs }, task, request, system: nameOf(trial), grading }
      : [];
  });
  const own = trials.flatMap((trial) => {
    const current = today.get(trial.key.task);
    if (current?.environment !== trial.key.environment) return [];
    // By text and not by label: two variants that read the same share their trials.
    if (requestHash(current.request, trial.agent) !== trial.key.requestHash) return [];
    const grading = trial.patch === null ? undefined : current.gradingOf(trial.id);
    return [{ trial, task: current.task, request: current.request, system: nameOf(trial), grading }];
  });
  return [...own, ...ofTwins].map((current) => ({ ...current, work: rows.pieces.get(current.task.id) }));
}

/** Review-only tasks are left out: they are never mixed into test rates. */
export function resultsOf(trials: CurrentTrial[]): Results {
  return testedPart(everyResultOf(trials));
}

export function everyResultOf(trials: CurrentTrial[]): Results {
  return {
    systems: [...groupBy(trials, ({ system }) => system)].map(systemOf),
    tasks: [...new Map(trials.map((trial) => [trial.task.id, trial])).values()].map(taskOf),
    observations: trials.map(observationOf),
    sparse: true,
    growing: true,
  };
}

function systemOf([name, own]: [string, CurrentTrial[]]): ResultSystem {
  const { harness = "", model, version } = own.at(-1)?.trial.agent ?? {};
  const all = (of: (trial: Trial) => string | string[] | undefined): string[] =>
    [...new Set(own.flatMap(({ trial }) => of(trial) ?? []))].sort();
  const seen = {
    models: all((trial) => trial.usage.models),
    efforts: all((trial) => (trial.seen ? trial.seen.effort : trial.agent.effort)),
    clients: all((trial) => trial.seen?.client),
  };
  return { name, harness, model, version, seen, control: isControl(harness) };
}

function taskOf({ task, request, work }: CurrentTrial): ResultTask {
  const { id, title, fixLines, type, date } = task;
  const reviewOnly = task.gradedBy === "review";
  return {
    id,
    title,
    request: request.text,
    size: fixLines,
    type,
    package: task.package,
    date,
    work,
    reviewOnly,
  };
}

function observationOf({ system, trial, grading }: CurrentTrial): Observation {
  const measured = {
    system,
    task: trial.key.task,
    attempt: trial.key.attempt,
    id: trial.id,
    purpose: trial.provenance.purpose,
    ending: trial.ending,
    patch: trial.patch,
    ungraded: trial.patch !== null && !grading,
    cost: trial.usage.cost ?? undefined,
    ...(isMeasured(trial) && { seconds: trial.seconds.agent, steps: trial.usage.steps }),
  };
  if (grading && grading.outcome !== "error")
    return { ...measured, resolved: grading.outcome === "resolved" };
  const cause = trial.patch === null ? trial.detail : (grading?.reason ?? "awaiting grading by the next run");
  return { ...measured, resolved: null, cause };
}
