import { InputError } from "../../../domain/errors.js";
import { counted } from "../../../domain/figures.js";
import { LIMITS, refuseCount } from "../../files/limits.js";
import { info, type Notice, warning } from "../../notice.js";
import type { Entry } from "../reader.js";

/**
 * A leaderboard submission lists only what it solved. The tasks that it failed are known from the other
 * submissions and sources, and those that no source names are made up to the split's size, to keep scores true.
 */
export function addUnlistedFailures(entries: Entry[], featureIds: string[]): Notice[] {
  const partial = entries.filter(({ failsRestOf }) => failsRestOf);
  const [first] = partial;
  if (!first?.failsRestOf) return [];
  const { split, size } = first.failsRestOf;
  const other = partial.find(({ failsRestOf }) => failsRestOf?.split !== split);
  if (other) {
    throw new InputError(
      `${first.file} and ${other.file} belong to different splits, with different tasks.`,
      "Audit one split at a time.",
    );
  }
  const listed = idsOf(partial);
  const withResults = idsOf(entries);
  const named = new Set([...withResults, ...featureIds]);
  // The widest set of ids that the split has room for. A wider one describes more than this split.
  const tasks = [named, withResults].find((ids) => ids.size <= (size ?? Infinity)) ?? listed;
  const notices = completeSplit(tasks, listed.size, first);
  refuseCount(`${first.file} with its neighbours`, partial.length * tasks.size, "trials", LIMITS.trials);
  for (const { trials, file } of partial) {
    const own = new Set(trials.map(({ task }) => task));
    for (const task of tasks) if (!own.has(task)) trials.push({ task, place: file, resolved: false });
  }
  return notices;
}

function idsOf(entries: Entry[]): Set<string> {
  return new Set(entries.flatMap(({ trials }) => trials.map(({ task }) => task)));
}

function completeSplit(tasks: Set<string>, listed: number, { failsRestOf, file }: Entry): Notice[] {
  const size = failsRestOf?.size;
  const remedy = "Add the benchmark's instances, or a table with a column `task` that lists them";
  if (size === undefined) {
    if (tasks.size > listed) return [];
    throw new InputError(
      `${file} lists the solved tasks, and nothing says how many tasks there are.`,
      `${remedy}.`,
    );
  }
  const missing = size - tasks.size;
  if (missing < 0) {
    return [warning(`${file} and its neighbours name ${tasks.size} tasks, in a split of ${size}.`)];
  }
  for (let count = 1; count <= missing; count++) tasks.add(`unnamed-${count}`);
  const message = `${counted(missing, "task")} of the split's ${size} that nobody solved had no id in the files, and got one like "unnamed-1". ${remedy}, to see their ids.`;
  return missing > 0 ? [info(message)] : [];
}
