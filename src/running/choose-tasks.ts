import { InputError } from "../domain/errors.js";
import { counted } from "../domain/figures.js";
import { groupBy } from "../domain/group-by.js";
import { listed } from "../domain/phrases.js";
import { ORIGINAL, type Request } from "../domain/request.js";
import type { Task } from "../domain/task.js";
import { flagsOf, taskFlags } from "../fairness/flags.js";
import { findTask } from "../project/find-task.js";
import { withoutGone } from "../project/keep-commits.js";
import { membersOf, type Project } from "../project/project.js";
import { twinTrials } from "../project/twin-trials.js";
import { Catalogue } from "../requests/catalogue.js";
import { keepMixes } from "../requests/variants/keep-mixes.js";
import type { ChosenTask } from "../trials/planned.js";

export interface TaskChoice {
  /** Ids or commit prefixes. The default is every task that is neither dropped nor unfair. */
  tasks?: string[] | undefined;
  /** Variants of the request. The default is `original`. */
  requests?: string[] | undefined;
}

/** The tasks of a run, each with the requests that it is tried with. */
export function chooseTasks(project: Project, choice: TaskChoice): ChosenTask[] {
  const variants = [...new Set(choice.requests?.length ? choice.requests : [ORIGINAL])];
  const names = choice.tasks ?? [];
  const tasks = withoutGone(tasksNamed(project, names), project);
  return withTwins(chooseRequests(project, tasks, variants, names.length > 0), variants, project);
}

function withTwins(chosen: ChosenTask[], variants: string[], { store }: Project): ChosenTask[] {
  const tasks = store.tasks.all();
  if (!tasks.some(({ sameAs }) => sameAs)) return chosen;
  const [catalogue, trials] = [new Catalogue(store), store.trials.all()];
  const bought = variants.flatMap((variant) => twinTrials(tasks, trials, catalogue.composer(variant)));
  return chosen.map((one) => ({
    ...one,
    ofTwins: bought.filter(({ countsAs }) => countsAs.task === one.task.id),
  }));
}

function tasksNamed({ store }: Project, names: string[]): Task[] {
  const all = store.tasks.all();
  const tasks =
    names.length > 0
      ? [...new Set(names.map((name) => findTask(all, findTask(all, name).sameAs ?? name)))]
      : all.filter((task) => !task.dropped);
  const aged = tasks.find((task) => task.agedOut);
  if (aged) {
    throw new InputError(
      `Task ${JSON.stringify(aged.id)} is older than \`maxTaskAgeDays\`, so no report would show its trials.`,
      "Leave it out, or raise that setting.",
    );
  }
  const dropped = tasks.find((task) => task.dropped);
  if (dropped) {
    throw new InputError(
      `Task ${JSON.stringify(dropped.id)} was dropped, so no report would show its trials.`,
      "Leave it out, or bring it back first; see `mergerate tasks --help`.",
    );
  }
  if (tasks.length > 0) return tasks;
  if (all.length === 0) throw new InputError("There are no tasks to run yet.", "Run `mergerate mine` first.");
  throw new InputError(
    "Every task is left out of runs.",
    "`mergerate tasks` lists them, and `mergerate mine` finds more.",
  );
}

/**
 * Each task with those of the variants that it has. What is unfair stays out, unless the user `named` the tasks.
 * All that is left out is said, and a variant that no task has is an error.
 */
function chooseRequests(
  project: Project,
  candidates: Task[],
  variants: string[],
  named: boolean,
): ChosenTask[] {
  const { store, emit } = project;
  const tasks = fairTasks(project, candidates, named);
  const reworded = variants.filter((name) => name !== ORIGINAL);
  if (reworded.length > 0)
    for (const member of membersOf(project)) keepMixes(member.store, member.config.requests);
  const catalogue = new Catalogue(store);
  const columns = variants.map((name) => {
    const requestFor = catalogue.composer(name);
    const column = tasks.map((task) => {
      const request = requestFor(task);
      if (typeof request === "string" || name === ORIGINAL) return request;
      const [flag] = flagsOf(store.fairness.get(task.id), request.text);
      if (flag && named)
        emit({
          type: "notice",
          level: "warning",
          message: `${name} is unfair on ${task.id} (${flag.kind}: ${flag.value}).`,
        });
      return flag && !named ? "the hidden tests make it unfair" : request;
    });
    explain(project, name, column);
    return column;
  });
  for (const name of reworded) store.variants.put({ name });
  return tasks
    .map((task, at) => ({
      task,
      requests: columns
        .map((column) => column[at])
        .filter((request): request is Request => typeof request === "object"),
    }))
    .filter(({ requests }) => requests.length > 0);
}

function fairTasks({ store, emit }: Project, tasks: Task[], named: boolean): Task[] {
  const unfair = tasks.filter((task) => taskFlags(task, store).length > 0);
  if (unfair.length === 0) return tasks;
  const which = `${counted(unfair.length, "unfair task")} (${listed(unfair.map(({ id }) => id))})`;
  const next =
    "A task is unfair if its request lacks what its tests demand, or gives the fix away. `mergerate tasks` says what to change, and `mergerate run --task ID` runs one as it is.";
  if (!named && unfair.length === tasks.length)
    throw new InputError(`There is nothing to run but ${which}.`, next);
  emit({
    type: "notice",
    level: "warning",
    message: named ? `Running ${which}, as asked.` : `Left out ${which}. ${next}`,
  });
  return named ? tasks : tasks.filter((task) => !unfair.includes(task));
}

function explain({ emit }: Project, variant: string, column: (Request | string)[]): void {
  const reasons = column.filter((request) => typeof request === "string");
  if (reasons.length === 0) return;
  const why = [...groupBy(reasons, (reason) => reason)]
    .map(([reason, all]) => `for ${all.length}, ${reason}`)
    .join("; ");
  if (reasons.length === column.length) {
    throw new InputError(
      `No task has the variant ${JSON.stringify(variant)}: ${why}.`,
      "`mergerate requests split` shows their fields, and `mergerate requests build --model MODEL` writes the missing ones.",
    );
  }
  emit({
    type: "notice",
    level: "info",
    message: `${variant} leaves out ${counted(reasons.length, "task")}: ${why}.`,
  });
}
