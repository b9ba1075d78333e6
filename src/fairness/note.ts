import type { Fairness } from "../domain/fairness.js";
import type { Task } from "../domain/task.js";

const HEADING = "Use these names, which other code will rely on:";

/** The task with its interface note, the same for every variant. Private names stay out: they would dictate the fix. */
export function withInterfaceNote(task: Task, { demands }: Fairness): Task {
  const lines = demands
    .filter(({ kind }) => kind === "name")
    .map(({ value, file }) => (value === file ? `- a new module, ${file}` : `- \`${value}\` in ${file}`));
  if (lines.length === 0) return { ...task, interfaceNote: undefined };
  // A request that we once exported ends on its note already.
  const request = task.request.replace(new RegExp(`\n\n${HEADING}(\n- .*)+$`), "");
  return { ...task, request, interfaceNote: [HEADING, ...lines].join("\n") };
}
