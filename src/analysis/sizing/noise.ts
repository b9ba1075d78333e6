import { mean, sum } from "../../stats/summary.js";
import { overlapOf } from "../comparison/pair.js";
import { at, type Row } from "../matrix.js";
import { pairsOf } from "../order.js";

/** How much two agents' results on one task differ, apart from any gap between them. */
export interface Noise {
  /** The variance of a task's difference at one attempt each: for equals, the share of discordant tasks. */
  discordance: number;
  /** The share of that which is run-to-run luck. More attempts shrink this part alone. */
  luck: number;
  /** The tasks that each of the two was measured on. At 0 it is assumed. */
  tasks: number;
  repeatedTasks: number;
}

/** Rounded from public leaderboards; see docs/methods.md. */
const ASSUMED = { discordance: 0.25, luck: 0.5 };
/** The assumption counts as this many tasks, so that a pilot with no disagreement promises no miracle. */
const ASSUMED_TASKS = 5;

export function noiseOf(rows: Row[]): Noise {
  const pairs = pairsOf(rows).flatMap(([a, b]) => {
    const { count, sum: lead, solvedByA, solvedByBoth } = overlapOf(a.rates, b.rates);
    if (count < 2) return [];
    const discordant = (2 * solvedByA - lead - 2 * solvedByBoth) / count;
    return [{ count, variance: ((discordant - (lead / count) ** 2) * count) / (count - 1) }];
  });
  const tasks = Math.round(mean(pairs.map(({ count }) => count)) ?? 0);
  const seen =
    sum(pairs.map(({ count, variance }) => count * variance)) / sum(pairs.map(({ count }) => count));
  const discordance = Math.min(1, blended(seen, tasks, ASSUMED.discordance));

  const repeats = rows.map(selfDisagreements).filter((cells) => cells.length > 0);
  const repeatedTasks = Math.round(mean(repeats.map((cells) => cells.length)) ?? 0);
  const luck = Math.min(1, blended((mean(repeats.flat()) ?? 0) / discordance, repeatedTasks, ASSUMED.luck));
  return { discordance, luck, tasks, repeatedTasks };
}

/** The variance of a task's difference once `attempts` are averaged on each side. */
export function varianceAt({ discordance, luck }: Noise, attempts: number): number {
  return discordance * (1 - luck + luck / attempts);
}

function blended(seen: number, tasks: number, assumed: number): number {
  return tasks === 0 ? assumed : (seen * tasks + assumed * ASSUMED_TASKS) / (tasks + ASSUMED_TASKS);
}

/** For each task with repeats, the chance that two of the agent's own attempts disagree. */
function selfDisagreements({ passes, scored }: Row): number[] {
  return [...scored.keys()]
    .map((column) => ({ passed: at(passes, column), attempts: at(scored, column) }))
    .filter(({ attempts }) => attempts > 1)
    .map(({ passed, attempts }) => (2 * passed * (attempts - passed)) / (attempts * (attempts - 1)));
}
