import type { Task } from "../domain/task.js";

// Errors reach the scheduler as text, from workers too, so these phrases are how it knows them.
const BROKEN = "the human's fix no longer passes here";
const EXPOSED = "could read the fix in";

export function brokenTask(task: Task, failure: string): Error {
  return new Error(`${BROKEN} (${failure}). ${howToDrop(task)}`);
}

export function exposedFix(task: Task, reader: string, file: string): Error {
  return new Error(`${reader} ${EXPOSED} ${JSON.stringify(file)}, so nothing was run. ${howToDrop(task)}`);
}

/** Such an error costs nothing, and says nothing of the trials on other tasks. */
export function concernsTaskAlone(error: string): boolean {
  return error.includes(BROKEN) || error.includes(EXPOSED);
}

function howToDrop(task: Task): string {
  return `\`mergerate tasks drop ${task.id}\` leaves the task out.`;
}
