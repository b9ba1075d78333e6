import { isControl } from "../domain/agent.js";
import { type Grading, gradingFinder, gradingId } from "../domain/grading.js";
import { ORIGINAL, type Request, requestHash } from "../domain/request.js";
import type { Observation, ResultSystem, Results, ResultTask } from "../domain/results.js";
import { environmentOf, type Task } from "../domain/task.js";
import { isMeasured, isPlain, type Trial } from "../domain/trial.js";
import { Catalogue } from "../requests/catalogue.js";
import type { Store } from "../store/store.js";
import { agentNames } from "./agent-names.js";

/** A stored trial of a task as it stands today: the same wording, in the same environment. */
export interface CurrentTrial {
  trial: Trial;
  task: Task;
  request: Request;
  /** The agent's name in reports. */
  system: string;
  /** There is none after an error, before grading, or on a review-only task. */
  grading: Grading | undefined;
}

/** This repository's results for one variant of the request: the trials that may enter a plain pass rate. */
export function storeResults(store: Store, variant = ORIGINAL): Results {
  return resultsOf(currentTrials(store, variant).filter(({ trial }) => isPlain(trial)));
}

/** Whatever their purpose, and with those of review-only tasks. Dropped tasks are left out. */
export function currentTrials(store: Store, variant = ORIGINAL): CurrentTrial[] {
  const requestFor = new Catalogue(store).composer(variant);
  const gradings = new Map(store.gradings.all().map((row) => [gradingId(row.trial, row.grader), row]));
  const today = new Map(
    store.tasks.all().flatMap((task) => {
      const request = task.dropped ? undefined : requestFor(task);
      if (typeof request !== "object") return [];
      const environment = environmentOf(task);
      return [[task.id, { task, request, environment, gradingOf: gradingFinder(task, gradings) }] as const];
    }),
  );
  const trials = store.trials.all();
  const names = agentNames(trials);
  return trials.flatMap((trial) => {
    const current = today.get(trial.key.task);
    if (current?.environment !== trial.key.environment) return [];
    // By text and not by label: two variants that read the same share their trials.
    if (requestHash(current.request, trial.agent) !== trial.key.requestHash) return [];
    const system = names.get(trial.agent.fingerprint) ?? trial.agent.name;
    const grading = trial.patch === null ? undefined : current.gradingOf(trial.id);
    return [{ trial, task: current.task, request: current.request, system, grading }];
  });
}

/** Review-only tasks are left out: they are never mixed into test rates. */
export function resultsOf(trials: CurrentTrial[]): Results {
  const tested = trials.filter(({ task }) => task.gradedBy === "tests");
  return {
    systems: [...new Map(tested.map((trial) => [trial.system, trial])).values()].map(systemOf),
    tasks: [...new Map(tested.map((trial) => [trial.task.id, trial])).values()].map(taskOf),
    observations: tested.map(observationOf),
    sparse: true,
  };
}

function systemOf({ system, trial: { agent } }: CurrentTrial): ResultSystem {
  return { name: system, harness: agent.harness, model: agent.model, control: isControl(agent.harness) };
}

function taskOf({ task, request }: CurrentTrial): ResultTask {
  const { id, title, fixLines, type, date } = task;
  return { id, title, request: request.text, size: fixLines, type, package: task.package, date };
}

function observationOf({ system, trial, grading }: CurrentTrial): Observation {
  const measured = {
    system,
    task: trial.key.task,
    attempt: trial.key.attempt,
    cost: trial.usage.cost ?? undefined,
    ...(isMeasured(trial) && { seconds: trial.seconds.agent, steps: trial.usage.steps }),
  };
  if (grading && grading.outcome !== "error")
    return { ...measured, resolved: grading.outcome === "resolved" };
  const cause = trial.patch === null ? trial.detail : (grading?.reason ?? "awaiting grading by the next run");
  return { ...measured, resolved: null, cause };
}
