import type { Policy, Round } from "../policy.js";
import { fixedPolicy } from "./grid.js";

const PILOT_TASKS = 2;

/**
 * The grid, with its first tasks finished before any other starts. `inspect` is then called once with their ids,
 * unless nothing is left to run, and ends the run if it throws.
 */
export function pilotedGrid(rounds: Round[], seed: number, inspect: (tasks: string[]) => void): Policy {
  const first = rounds.slice(0, PILOT_TASKS);
  const pilot = fixedPolicy(first, "grid", seed);
  const whole = fixedPolicy(rounds, "grid", seed);
  let inspected = false;
  return {
    ...whole,
    next(results) {
      const trying = pilot.next(results);
      if (trying.type === "run") return trying;
      if (first.flat().some((cell) => results.get(cell) === "running")) return { type: "wait" };
      const move = whole.next(results);
      if (move.type === "run" && !inspected) inspect([...new Set(first.flat().map(({ task }) => task))]);
      inspected = true;
      return move;
    },
  };
}
