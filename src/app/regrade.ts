import pLimit from "p-limit";
import type { Task } from "../domain/task.js";
import type { CommonOptions } from "../project/context.js";
import { openProject } from "../project/open.js";
import { outdatedGrades, type Regraded, regrade as regradeOne } from "../trials/regrade.js";
import { openRunSession, type RunSession, type SessionOptions } from "./run-session.js";

export type RegradeOptions = Omit<SessionOptions, "agents">;

/** Grades again every stored patch that was graded under earlier rules. It calls no model, and needs no key. */
export async function regrade(
  options: CommonOptions & RegradeOptions = {},
): Promise<{ regraded: Regraded[] }> {
  using project = await openProject(options);
  await using session = await openRunSession(project, { ...options, agents: ["nothing"] });
  const tasks = project.store.tasks.all().filter((task) => !task.dropped);
  return { regraded: await regradeIn(session, tasks) };
}

export async function regradeIn(
  { project, executor, prepare, canRun }: RunSession,
  tasks: Task[],
): Promise<Regraded[]> {
  const { store, emit, signal = new AbortController().signal } = project;
  const ids = new Set(tasks.map(({ id }) => id));
  // The trials of a task that repeats another's change count as that one's.
  const twins = store.tasks.all().filter(({ sameAs }) => sameAs !== undefined && ids.has(sameAs));
  const present = [...tasks, ...twins].filter((task) => !project.gone.has(task.id) && canRun(task));
  const outdated = outdatedGrades(present, store);
  const ports = {
    store,
    signal,
    prepare,
    grade: (task: Task, patch: Buffer) => executor.grade(task, patch, signal),
  };
  const limit = pLimit(executor.slots());
  let done = 0;
  const settled = await Promise.allSettled(
    outdated.map((one) =>
      limit(async () => {
        signal.throwIfAborted();
        const regraded = await regradeOne(one, ports);
        emit({ type: "progress", label: "Patches regraded", done: ++done, total: outdated.length });
        return regraded;
      }),
    ),
  );
  return settled.map((result) => {
    if (result.status === "rejected") throw result.reason;
    return result.value;
  });
}
