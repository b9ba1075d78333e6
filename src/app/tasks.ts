import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { unsolvedTasks } from "../analysis/fairness/fairness.js";
import { decodeText } from "../domain/decode-text.js";
import { InputError, messageOf } from "../domain/errors.js";
import type { Flag } from "../domain/fairness.js";
import type { Task } from "../domain/task.js";
import { taskFlags } from "../fairness/flags.js";
import { type RejectedCommit, rejectedCommit, summaryOf, type TaskSummary } from "../mining/summary.js";
import type { CommonOptions } from "../project/context.js";
import { findTask } from "../project/find-task.js";
import { openProject } from "../project/open.js";
import { memberOf, membersOf } from "../project/project.js";
import { humanPatches, type ShownTrials, type TranscriptOptions, trialsOfTask } from "../results/evidence.js";
import { storeResults } from "../results/store-results.js";

export interface TaskList {
  /** Newest first, dropped ones included. */
  tasks: (TaskSummary & { unsolved: boolean })[];
  rejected: RejectedCommit[];
}

export interface TaskDetails {
  task: Task;
  /** What makes it unfair, each with its mend. */
  flags: Flag[];
}

export interface TaskOptions {
  /** A task's id, or the start of its commit's hash. */
  task: string;
}

export interface EditTaskOptions extends TaskOptions {
  /** The new request, or a function that makes it from the present one. */
  request?: string | ((present: string) => Promise<string>) | undefined;
  /** A file that holds the new request. */
  file?: string | undefined;
}

export async function listTasks(options: CommonOptions = {}): Promise<TaskList> {
  using project = await openProject(options);
  const { store } = project;
  const unsolved = new Set(unsolvedTasks(storeResults(store)));
  return {
    tasks: store.tasks
      .all()
      .sort((a, b) => Date.parse(b.date) - Date.parse(a.date))
      .map((task) => ({
        ...summaryOf(task, store),
        repository: memberOf(project, task.id).inFolder?.name,
        unsolved: unsolved.has(task.id),
      })),
    rejected: membersOf(project).flatMap(({ store: { rejections, logs }, inFolder }) =>
      rejections
        .all()
        .map((rejection) => ({ ...rejectedCommit(rejection, logs), repository: inFolder?.name })),
    ),
  };
}

export async function showTask(
  options: CommonOptions & TaskOptions & TranscriptOptions,
): Promise<TaskDetails & ShownTrials> {
  using project = await openProject(options);
  const task = findTask(project.store.tasks.all(), options.task);
  const { store } = project;
  const { repository } = memberOf(project, task.id);
  const patches = options.agent === undefined ? {} : await humanPatches(task, repository);
  return { task, flags: taskFlags(task, store), trials: trialsOfTask(task, store, options), ...patches };
}

/** Replaces a task's request. Trials of the old text are kept, and are not taken for trials of the new one. */
export async function editTask(options: CommonOptions & EditTaskOptions): Promise<TaskDetails> {
  using project = await openProject(options);
  const { tasks } = project.store;
  const present = findTask(tasks.all(), options.task);
  const request = (await newRequest(options, present.request, project.directory))
    .replace(/\r\n/g, "\n")
    .trim();
  if (request === "")
    throw new InputError(
      `The new request for ${present.id} is empty, so nothing was changed.`,
      "Give its text with --request or --file.",
    );
  const task = { ...(tasks.get(present.id) ?? present), request, requestSource: "edited" };
  tasks.put(task);
  return { task, flags: taskFlags(task, project.store) };
}

/** Keeps tasks out of runs and reports, or with `restore` brings them back. Their trials stay. */
export async function dropTasks(
  options: CommonOptions & { tasks: string[]; restore?: boolean | undefined },
): Promise<{ tasks: TaskSummary[] }> {
  using project = await openProject(options);
  const { store } = project;
  const all = store.tasks.all();
  const tasks = options.tasks.map((name) => ({ ...findTask(all, name), dropped: !options.restore }));
  const twin = tasks.find(({ sameAs }) => sameAs !== undefined);
  if (twin)
    throw new InputError(
      `Task ${twin.id} is the same change as ${twin.sameAs}, and its trials count as attempts at that.`,
      `Name ${twin.sameAs} in its place.`,
    );
  const aged = tasks.find(({ agedOut }) => agedOut);
  if (aged)
    throw new InputError(
      `Task ${aged.id} is older than \`maxTaskAgeDays\`, which keeps it out of runs and reports.`,
      "Raise or remove that setting to bring it back.",
    );
  store.transaction(() => {
    for (const task of tasks) {
      store.tasks.put(task);
      // While it was dropped, the same change may have become another task. The next command looks again.
      if (options.restore && !project.gone.has(task.id)) store.identities.delete(task.id);
    }
  });
  return { tasks: tasks.map((task) => summaryOf(task, store)) };
}

async function newRequest(
  { request = "", file }: EditTaskOptions,
  present: string,
  directory: string,
): Promise<string> {
  if (file === undefined) return typeof request === "string" ? request : request(present);
  const bytes = await readFile(resolve(directory, file)).catch((error: unknown) => {
    throw new InputError(
      `Cannot read ${JSON.stringify(file)}: ${messageOf(error)}`,
      "Check the path given to --file.",
    );
  });
  const text = await decodeText(bytes);
  if (text === undefined)
    throw new InputError(
      `${JSON.stringify(file)} is not text.`,
      "Save the request as plain text or Markdown.",
    );
  return text;
}
