import { InputError } from "../../domain/errors.js";
import { listed } from "../../domain/phrases.js";
import { ORIGINAL, type Request } from "../../domain/request.js";
import type { Task } from "../../domain/task.js";
import { flagsOf } from "../../fairness/flags.js";
import { withoutGone } from "../../project/keep-commits.js";
import type { Member } from "../../project/project.js";
import { Catalogue } from "../../requests/catalogue.js";
import { keepMixes } from "../../requests/variants/keep-mixes.js";
import type { ExportSelection } from "../format.js";
import { instanceId, leftOut, tasksOf, variantsOf } from "../selection.js";
import { takeBaselines } from "./baselines.js";

export interface PortableTask {
  task: Task;
  requests: Request[];
}

/** The selected tasks that tests grade, each with those of the variants that it has. */
export async function portableTasks(project: Member, selection: ExportSelection): Promise<PortableTask[]> {
  const all = withoutGone(tasksOf(project.store, selection), project);
  const tested = all.filter(({ gradedBy }) => gradedBy === "tests");
  if (tested.length === 0)
    throw new InputError("There is no task with tests to export.", "Run `mergerate mine` first.");
  leftOut(project, all.length - tested.length, "task", "people grade them");
  const worded = withRequests(project, tested, variantsOf(project.store, selection));
  // As in a run, naming a task takes it as it is.
  const chosen = selection.tasks?.length ? worded : withoutUnfair(project, worded);
  const tasks = await withBaselines(
    project,
    chosen.filter(({ requests }) => requests.length > 0),
  );
  warnOfSettings(project, tasks);
  return tasks;
}

async function withBaselines(project: Member, tasks: PortableTask[]): Promise<PortableTask[]> {
  const faults = await takeBaselines(
    project,
    tasks.map(({ task }) => task),
  );
  for (const fault of faults.values()) leftOut(project, 1, "task", fault.replace(/\.$/, ""));
  const ready = tasks.filter(({ task }) => !faults.has(task.id) && task.gradedBy === "tests");
  if (ready.length > 0) return ready;
  throw new InputError("No task can be graded here, so none was exported.", "The warnings above say why.");
}

function withRequests(project: Member, tasks: Task[], variants: string[]): PortableTask[] {
  const { store, config } = project;
  if (variants.some((name) => name !== ORIGINAL)) keepMixes(store, config.requests);
  const catalogue = new Catalogue(store);
  const composers = variants.map((name) => catalogue.composer(name));
  const composed = tasks.map((task) => ({ task, all: composers.map((compose) => compose(task)) }));
  const reasons = composed.flatMap(({ all }) => all.filter((request) => typeof request === "string"));
  if (reasons.length === tasks.length * variants.length)
    throw new InputError(
      `No task has the variant ${JSON.stringify(variants[0])}: ${reasons[0]}.`,
      "`mergerate requests split` shows their fields.",
    );
  leftOut(project, reasons.length, "request", [...new Set(reasons)].join("; "));
  return composed.map(({ task, all }) => ({
    task,
    requests: all.filter((request) => typeof request === "object"),
  }));
}

function withoutUnfair(project: Member, tasks: PortableTask[]): PortableTask[] {
  const unfair: string[] = [];
  const kept = tasks.map(({ task, requests }) => {
    const fairness = project.store.fairness.get(task.id);
    const flagged = requests.filter(({ text }) => flagsOf(fairness, text).length > 0);
    unfair.push(...flagged.map(({ variant }) => instanceId(task.id, variant)));
    return { task, requests: requests.filter((request) => !flagged.includes(request)) };
  });
  const next = "`mergerate tasks` says what to change, and --task ID exports one as it is";
  if (kept.every(({ requests }) => requests.length === 0))
    throw new InputError(`There is nothing to export but what is unfair: ${listed(unfair)}.`, `${next}.`);
  leftOut(project, unfair.length, "unfair task", `${listed(unfair)}. ${next}`);
  return kept;
}

/** What the tasks carry with them, and what they lack in another tool. */
function warnOfSettings({ emit }: Member, tasks: PortableTask[]): void {
  const warn = (key: "env" | "services", message: string): void => {
    const names = [...new Set(tasks.flatMap(({ task }) => Object.keys(task.recipe[key] ?? {})))];
    if (names.length > 0)
      emit({ type: "notice", level: "warning", message: `${message}: ${names.join(", ")}.` });
  };
  warn("env", "The export holds the values of the variables that agents and tests are given");
  warn(
    "services",
    "These services start for the tests but not for the agent, and an image of your own must have their programs, as must any for MongoDB or `start` commands",
  );
}
