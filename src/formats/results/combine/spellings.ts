import { firstSpellings, spellingNotices } from "../../names.js";
import type { Notice } from "../../notice.js";
import type { Entry, ReadTrial } from "../reader.js";

/** One trial, by one of its names and by all else that tells it from the others. */
interface Use {
  name: string;
  rest: string;
}

/** "Opus" and "opus" are one system, unless each has a result for the same attempt at a task. Tasks likewise. */
export function unifySpellings(entries: Entry[]): Notice[] {
  const systems = sortOut(new Set(entries.map(({ system }) => system.name)), () =>
    usesOf(entries, (system, trial) => ({
      name: system,
      rest: JSON.stringify([trial.suite, trial.task, attemptOf(trial)]),
    })),
  );
  for (const { system } of entries) system.name = systems.same.get(system.name) ?? system.name;

  const tasks = sortOut(taskIds(entries), () =>
    usesOf(entries, (system, trial) => ({
      name: trial.task,
      rest: JSON.stringify([trial.suite, system, attemptOf(trial)]),
    })),
  );
  if (tasks.same.size > 0) {
    for (const { trials } of entries)
      for (const trial of trials) trial.task = tasks.same.get(trial.task) ?? trial.task;
  }
  return [
    ...spellingNotices(systems.same, "one system"),
    ...spellingNotices(systems.distinct, "two systems"),
    ...spellingNotices(tasks.same, "one task"),
    ...spellingNotices(tasks.distinct, "two tasks"),
  ];
}

function attemptOf({ attempt }: ReadTrial): string {
  return attempt ?? "1";
}

function taskIds(entries: Entry[]): Set<string> {
  const ids = new Set<string>();
  for (const { trials } of entries) for (const { task } of trials) ids.add(task);
  return ids;
}

function* usesOf(entries: Entry[], useOf: (system: string, trial: ReadTrial) => Use): Iterable<Use> {
  for (const { system, trials } of entries) for (const trial of trials) yield useOf(system.name, trial);
}

/** Each later spelling with the first, by whether the two stand for one thing. */
function sortOut(
  names: Set<string>,
  uses: () => Iterable<Use>,
): Record<"same" | "distinct", Map<string, string>> {
  const firsts = firstSpellings(names);
  const clashing = firsts.size > 0 ? clashesAmong(firsts, uses()) : new Set();
  return {
    same: new Map([...firsts].filter(([, first]) => !clashing.has(first))),
    distinct: new Map([...firsts].filter(([, first]) => clashing.has(first))),
  };
}

/** The first spellings of those names that are used twice for the same trial, spelled differently. */
function clashesAmong(firsts: Map<string, string>, uses: Iterable<Use>): Set<string> {
  const doubtful = new Set(firsts.values());
  const spellings = new Map<string, string>();
  const clashing = new Set<string>();
  for (const { name, rest } of uses) {
    const first = firsts.get(name) ?? name;
    if (!doubtful.has(first)) continue;
    const earlier = spellings.get(first + rest) ?? name;
    if (earlier !== name) clashing.add(first);
    spellings.set(first + rest, name);
  }
  return clashing;
}
