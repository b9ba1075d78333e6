import { InputError } from "../domain/errors.js";
import { ORIGINAL } from "../domain/request.js";
import type { Task } from "../domain/task.js";
import { findTask } from "../project/find-task.js";
import type { Project } from "../project/project.js";
import type { ChosenTask } from "../trials/planned.js";
import { chooseRequests } from "./requests/choose-requests.js";

export interface Choice {
  /** Ids or commit prefixes. The default is every task that is neither dropped nor unfair. */
  tasks?: string[] | undefined;
  /** Variants of the request. The default is `original`. */
  requests?: string[] | undefined;
}

/** The tasks of a run, each with the requests that it is tried with. */
export function choose(project: Project, choice: Choice): ChosenTask[] {
  const variants = [...new Set(choice.requests?.length ? choice.requests : [ORIGINAL])];
  const names = choice.tasks ?? [];
  return chooseRequests(project, chooseTasks(project, names), variants, names.length > 0);
}

function chooseTasks({ store }: Project, names: string[]): Task[] {
  const all = store.tasks.all();
  const tasks =
    names.length > 0
      ? [...new Set(names.map((name) => findTask(all, name)))]
      : all.filter((task) => !task.dropped);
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
