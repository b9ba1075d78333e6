import { today } from "../../domain/today.js";
import type { Statuses } from "../../grading/statuses.js";

/** Every test that passed at least once with the fix, by what the repeats showed. */
export interface Tally {
  /** Failed without the fix, and passed with it. */
  fixed: string[];
  /** Passed with the fix, and was missing or skipped without it, as after an error in loading. */
  revealed: string[];
  steady: string[];
  flaky: string[];
}

export function tally(before: Statuses[], after: Statuses[]): Tally {
  const result: Tally = { fixed: [], revealed: [], steady: [], flaky: [] };
  const date = today();
  const passes = (id: string, rounds: Statuses[]): number =>
    rounds.filter((round) => round.get(id) === "passed").length;
  for (const id of new Set(after.flatMap(passedIn))) {
    const without = passes(id, before);
    const varied = passes(id, after) < after.length || (without > 0 && without < before.length);
    // A name that holds the date will be another tomorrow.
    if (varied || id.includes(date)) result.flaky.push(id);
    else if (without > 0) result.steady.push(id);
    else result[before.some((round) => round.get(id) === "failed") ? "fixed" : "revealed"].push(id);
  }
  return result;
}

export function passedIn(round: Statuses): string[] {
  return [...round].filter(([, status]) => status === "passed").map(([id]) => id);
}
