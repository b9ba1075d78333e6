import { isControl } from "../domain/agent.js";
import type { Store } from "./store.js";

/** The tasks that an agent has worked on or been handed. Its work counts only while the task stays as it saw it. */
export function paidTasks({ tasks, trials, handouts, launches }: Store): Set<string> {
  const ids = [
    ...trials.all().flatMap(({ key, agent, patch }) => (patch && !isControl(agent.harness) ? key.task : [])),
    ...handouts.all().map(({ key }) => key.task),
    // A worker may still hold the patch of a launch that has no trial yet.
    ...launches.all().flatMap(({ task, cost }) => (task && cost > 0 ? task : [])),
  ];
  return new Set([...ids, ...[...new Set(ids)].flatMap((id) => tasks.get(id)?.sameAs ?? [])]);
}
