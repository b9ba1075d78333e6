import { InputError } from "../domain/errors.js";
import { ORIGINAL } from "../domain/request.js";
import type { Task } from "../domain/task.js";
import { findTask } from "../project/find-task.js";
import { withoutGone } from "../project/keep-commits.js";
import type { Project } from "../project/project.js";
import { twinTrials } from "../project/twin-trials.js";
import { Catalogue } from "../requests/catalogue.js";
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
  const tasks = withoutGone(chooseTasks(project, names), project);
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

function chooseTasks({ store }: Project, names: string[]): Task[] {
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
