import { InputError } from "../../../domain/errors.js";
import { counted } from "../../../domain/figures.js";
import { type Notice, warning } from "../../notice.js";
import { quoted, someOf } from "../../wording.js";
import type { Entry } from "../reader.js";

interface Coverage {
  name: string;
  place: string;
  tasks: Set<string>;
}

/** Refuses systems that no chain of shared tasks links to the others, and points out those that lack tasks. */
export function checkOverlap(entries: Entry[], notices: Notice[]): void {
  const byName = new Map<string, Coverage>();
  for (const { system, trials, file } of entries) {
    const coverage = byName.get(system.name) ?? {
      name: system.name,
      place: trials[0]?.place ?? file,
      tasks: new Set(),
    };
    for (const { task } of trials) coverage.tasks.add(task);
    byName.set(system.name, coverage);
  }
  const systems = [...byName.values()].sort((a, b) => b.tasks.size - a.tasks.size);
  const { tasks, apart } = linkedTo(systems);
  const [widest] = systems;
  const [stray] = apart;
  if (widest && stray) {
    throw new InputError(
      `${describe(stray)} shares no task with ${describe(widest)}.`,
      "Audit them apart, or spell the task ids alike.",
    );
  }
  const least = systems.at(-1);
  const partial = systems.filter((system) => system.tasks.size < tasks.size);
  if (least && partial.length > 0) {
    const message = `Task sets differ for ${counted(partial.length, "system")}: ${quoted(least.name)} (${least.place}) has ${least.tasks.size} of the ${tasks.size} tasks. Each pair is compared on the tasks that both have.`;
    notices.push(warning(message));
  }
}

/** The tasks of all systems that shared tasks link to the first, and the systems that remain. */
function linkedTo(systems: Coverage[]): { tasks: Set<string>; apart: Coverage[] } {
  const tasks = new Set(systems[0]?.tasks);
  let waiting = systems.slice(1);
  while (true) {
    const apart: Coverage[] = [];
    for (const system of waiting) {
      const isLinked = [...system.tasks].some((task) => tasks.has(task));
      if (isLinked) for (const task of system.tasks) tasks.add(task);
      else apart.push(system);
    }
    if (apart.length === waiting.length) return { tasks, apart };
    waiting = apart;
  }
}

function describe({ name, place, tasks }: Coverage): string {
  return `${quoted(name)} (${place}; tasks ${someOf([...tasks])})`;
}
