import { isControl } from "../../../domain/agent.js";
import { digest } from "../../../domain/digest.js";
import { InputError } from "../../../domain/errors.js";
import { ORIGINAL, type Request } from "../../../domain/request.js";
import type { Task } from "../../../domain/task.js";
import { type Trial, trialKey } from "../../../domain/trial.js";
import { unknownName } from "../../../domain/unknown-name.js";
import type { Member } from "../../../project/project.js";
import { Catalogue, type Composer } from "../../../requests/catalogue.js";
import { keepMixes } from "../../../requests/variants/keep-mixes.js";
import { PRESETS } from "../../../requests/variants/variant.js";
import type { Labels } from "../../format.js";
import { type ImportedTrial, importedTrial } from "../../importing/patches.js";
import { instanceId, leftOut, variantsRun } from "../../selection.js";
import type { Prediction } from "./rows.js";

const IMPORTED = "imported";

/** A trial for each prediction whose task is here. What the labels say outranks the rows. */
export function trialsOf(predictions: Prediction[], labels: Labels, project: Member): ImportedTrial[] {
  const instances = instancesFor(predictions, labels, project);
  reportStrays(predictions, instances, project);
  const requestFor = requestFinder(project);
  const finishedAt = new Date().toISOString();
  return predictions.flatMap((prediction, position): ImportedTrial[] => {
    const instance = instances.get(prediction.id);
    if (!instance) return [];
    const { task } = instance;
    const variant = labels.request ?? prediction.request ?? instance.variant;
    const agent = agentOf(labels.agent ?? prediction.agent, task);
    const attempt = labels.attempt ?? prediction.attempt ?? 1;
    const key = trialKey({ task, request: requestFor(task, variant), agent, attempt });
    const made = { finishedAt, position, cost: prediction.cost ?? null };
    const trial = importedTrial({ key, agent, variant, caps: project.config.caps }, made);
    return [{ task, trial, patch: prediction.patch }];
  });
}

type Instances = Map<string, { task: Task; variant: string }>;

/** What each id stands for that an export could have given. */
function instancesFor(predictions: Prediction[], labels: Labels, { store }: Member): Instances {
  const named = [labels, ...predictions].flatMap(({ request }) => request ?? []);
  const mixes = new Catalogue(store).mixes().map(({ name }) => name);
  const tasks = store.tasks.all();
  const instances: Instances = new Map();
  // `original` comes first, so a task's own id outranks another's variant of the same name.
  for (const variant of new Set([...variantsRun(store), ...named, ...PRESETS, ...mixes])) {
    for (const task of tasks) {
      const id = instanceId(task.id, variant);
      if (!instances.has(id)) instances.set(id, { task, variant });
    }
  }
  return instances;
}

function reportStrays(predictions: Prediction[], instances: Instances, project: Member): void {
  const strays = predictions.filter(({ id }) => !instances.has(id));
  const example = strays[0]?.id ?? "";
  if (strays.length < predictions.length) {
    leftOut(
      project,
      strays.length,
      "prediction",
      `no task here has such an id as ${JSON.stringify(example)}`,
    );
    return;
  }
  const ids = project.store.tasks.all().map(({ id }) => id);
  const { message, next } = unknownName("task", example, ids);
  throw new InputError(
    `No prediction is for a task here. ${message}`,
    `${next} Mine or import the tasks first.`,
  );
}

function requestFinder({ store, config }: Member): (task: Task, variant: string) => Request {
  const composers = new Map<string, Composer>();
  const composerOf = (variant: string): Composer => {
    if (variant !== ORIGINAL) keepMixes(store, config.requests);
    return new Catalogue(store).composer(variant);
  };
  return (task, variant) => {
    const compose = composers.get(variant) ?? composerOf(variant);
    composers.set(variant, compose);
    const request = compose(task);
    if (typeof request !== "string") return request;
    throw new InputError(
      `Task ${task.id} has no variant ${JSON.stringify(variant)}: ${request}.`,
      "Name the one that the agent was given with --request.",
    );
  };
}

/** A control's patches come back as a control's, or the human's fix would be ranked first. */
function agentOf(name: string | undefined, task: Task): Trial["agent"] {
  if (!name)
    throw new InputError(`Nothing says who made the patch for ${task.id}.`, "Name the agent with --agent.");
  return { name, harness: isControl(name) ? name : IMPORTED, fingerprint: digest([IMPORTED, name]) };
}
