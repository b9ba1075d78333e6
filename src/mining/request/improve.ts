import type { Task } from "../../domain/task.js";
import type { Store } from "../../store/store.js";
import { type Sources, sourcedRequest } from "./sources.js";

/** Gives tasks that still have their commit's text the ticket or issue behind it, and stores them. */
export async function improveRequests(tasks: Task[], sources: Sources, store: Store): Promise<void> {
  const improved: { task: Task; message: string }[] = [];
  for (const task of tasks.filter(({ requestSource }) => requestSource === undefined)) {
    const better = await sourcedRequest(task, sources);
    if (better?.request) improved.push({ task: { ...task, ...better }, message: task.request });
  }
  const all = [...store.tasks.all(), ...improved.map(({ task }) => task)];
  store.transaction(() => {
    for (const { task, message } of improved) {
      // A ticket that several changes share cannot say which part of it each one is.
      const isShared = all.filter(({ requestSource }) => requestSource === task.requestSource).length > 1;
      store.tasks.put(
        isShared ? { ...task, request: `${task.request}\n\nThe part to do now:\n${message}` } : task,
      );
    }
  });
}
