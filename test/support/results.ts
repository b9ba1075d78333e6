import { readResults } from "../../src/exchange/read-results.js";
import { referenceData } from "./folders.js";

const VERDICTS = { 1: true, 0: false, "?": null };

export const taskName = (column) => `t${String(column).padStart(4, "0")}`;

/** A line for `drawn` that passes the first tasks and fails the rest. */
export const solving = (solved, tasks = 20) => "1".repeat(solved).padEnd(tasks, "0");

export function times(count, make) {
  const made = [];
  for (let index = 0; index < count; index++) made.push(make(index));
  return made;
}

/**
 * Results from a line a system, with a character a task: 1 passes, 0 fails, ? is unscored and - was not run.
 * Spaces part the attempts. A system is its line, or `{line, cost, seconds, ...labels}`.
 */
export function drawn(systems, extra = {}) {
  const entries = Object.entries(systems).map(([name, given]) => ({
    name,
    ...(typeof given === "string" ? { line: given } : given),
  }));
  const observations = entries.flatMap(({ name, line, cost, seconds }) =>
    line.split(" ").flatMap((run, position) =>
      [...run].flatMap((mark, column) => {
        const cell = { system: name, task: taskName(column), attempt: position + 1, cost, seconds };
        return mark === "-" ? [] : [{ ...cell, resolved: VERDICTS[mark] }];
      }),
    ),
  );
  return {
    systems: entries.map(({ line, cost, seconds, ...system }) => system),
    tasks: [...new Set(observations.map(({ task }) => task))].map((id) => ({ id })),
    observations,
    ...extra,
  };
}

/** Results drawn at random. `chances` gives each system's chance of passing the task at a column. */
export function simulated(chances, { tasks, attempts = 1, random }) {
  const lineOf = (chance) =>
    times(attempts, () => times(tasks, (column) => Number(random() < chance(column))).join("")).join(" ");
  return drawn(Object.fromEntries(Object.entries(chances).map(([name, chance]) => [name, lineOf(chance)])));
}

const read = new Map();

/** Public results, read once for all the tests of a file. */
export function referenceResults(...paths) {
  const key = paths.join();
  if (!read.has(key)) read.set(key, readResults(paths.map((path) => referenceData(path))));
  return read.get(key);
}
