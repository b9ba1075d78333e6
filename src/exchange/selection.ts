import { InputError } from "../domain/errors.js";
import { counted } from "../domain/figures.js";
import { ORIGINAL } from "../domain/request.js";
import type { Task } from "../domain/task.js";
import { unknownName } from "../domain/unknown-name.js";
import { findTask } from "../project/find-task.js";
import type { Member } from "../project/project.js";
import { type CurrentTrial, currentTrials } from "../results/store-results.js";
import type { Store } from "../store/store.js";
import type { ExportSelection } from "./format.js";

const FLAGS = { tasks: "--task", requests: "--request", agents: "--agent" };

export function refuseSelection(
  format: string,
  selection: ExportSelection,
  ...unusable: (keyof ExportSelection)[]
): void {
  const given = unusable.find((key) => selection[key]?.length);
  if (given)
    throw new InputError(`${FLAGS[given]} means nothing to an export of ${format}.`, "Leave it out.");
}

/** Fit for a file's name, a container's and a Harbor package's. */
export function plainName(name: string): string {
  return name.replace(/[^\w.-]+|\.{2,}/g, "-").replace(/^[_.-]+/, "") || "unnamed";
}

/** What other tools call a task under one variant of its request. */
export function instanceId(task: string, variant: string): string {
  return variant === ORIGINAL ? task : `${task}__${plainName(variant)}`;
}

export function variantsRun(store: Store): string[] {
  const named = [
    ...store.variants.all().map(({ name }) => name),
    ...store.trials.all().map(({ variant }) => variant),
  ];
  return [...new Set([ORIGINAL, ...named])];
}

export function variantsOf(store: Store, { requests }: ExportSelection): string[] {
  return requests?.length ? [...new Set(requests)] : variantsRun(store);
}

export function tasksOf(store: Store, { tasks }: ExportSelection): Task[] {
  const all = store.tasks.all();
  return tasks?.length
    ? [...new Set(tasks.map((name) => findTask(all, name)))]
    : all.filter((task) => !task.dropped);
}

/** A trial that two variants share comes once for each. */
export function selectedTrials({ store }: Member, selection: ExportSelection): CurrentTrial[] {
  const ids = new Set(tasksOf(store, selection).map(({ id }) => id));
  const trials = variantsOf(store, selection).flatMap((variant) => currentTrials(store, variant));
  const known = [...new Set(trials.map(({ system }) => system))];
  const agents = selection.agents?.length ? selection.agents : known;
  const unknown = agents.find((name) => !known.includes(name));
  if (unknown !== undefined) throw unknownName("agent", unknown, known);
  return trials.filter(({ task, system }) => ids.has(task.id) && agents.includes(system));
}

export function requireSome(things: unknown[], noun: string): void {
  if (things.length === 0)
    throw new InputError(`There is no ${noun} to export.`, "Run `mergerate run --agent NAME` first.");
}

export function leftOut({ emit }: Member, amount: number, noun: string, why: string): void {
  if (amount > 0)
    emit({ type: "notice", level: "warning", message: `Left out ${counted(amount, noun)}: ${why}.` });
}
