import { InputError } from "../domain/errors.js";
import type { Task } from "../domain/task.js";
import { unknownName } from "../domain/unknown-name.js";

const SHORTEST_PREFIX = 4;

/** The task with this id, or whose commit starts with it. */
export function findTask(tasks: Task[], name: string): Task {
  const exact = tasks.find((task) => task.id === name);
  if (exact) return exact;
  const [match, other] = tasks.filter(
    (task) => name.length >= SHORTEST_PREFIX && task.commit.startsWith(name.toLowerCase()),
  );
  if (!match) {
    const ids = tasks.map((task) => task.id);
    throw unknownName("task", name, ids);
  }
  if (other) {
    throw new InputError(
      `${JSON.stringify(name)} could be task ${match.id} or ${other.id}.`,
      "Give the whole id; `mergerate tasks` lists them.",
    );
  }
  return match;
}
