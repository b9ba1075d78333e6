import type { Demand, Fairness } from "../domain/fairness.js";
import type { Task } from "../domain/task.js";

/** What the note tells. Private names stay out: they would dictate the fix. */
const LISTS: { kind: Demand["kind"]; heading: string; item(demand: Demand): string }[] = [
  {
    kind: "name",
    heading: "Use these names, which other code will rely on:",
    item: ({ value, file }) => (value === file ? `a new module, ${file}` : `\`${value}\` in ${file}`),
  },
  {
    kind: "package",
    heading: "Do without these packages, which the project is dropping:",
    item: ({ value }) => value,
  },
];
const NOTE = new RegExp(`(\n\n(${LISTS.map(({ heading }) => heading).join("|")})(\n- .*)+)+$`);

/** The task with its interface note, the same for every variant. */
export function withInterfaceNote(task: Task, { demands }: Fairness): Task {
  const lists = LISTS.flatMap(({ kind, heading, item }) => {
    const items = demands.filter((demand) => demand.kind === kind).map(item);
    return items.length > 0 ? [heading, ...items].join("\n- ") : [];
  });
  if (lists.length === 0) return { ...task, interfaceNote: undefined };
  // A request that we once exported ends on its note already.
  return { ...task, request: task.request.replace(NOTE, ""), interfaceNote: lists.join("\n\n") };
}
