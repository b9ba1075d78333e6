import { digest } from "../../domain/digest.js";
import type { ResultTask } from "../../domain/results.js";

/** One piece of work in this many is held back. */
const ONE_IN = 3;

/**
 * Whether `gate` keeps a task's result to itself, so that no edit can be tuned on it. It goes by a hash, so a task
 * stays on its side as others are added.
 */
export function isHeldBack({ id, work = id }: ResultTask): boolean {
  return Number.parseInt(digest(["held back", work]).slice(0, 8), 16) % ONE_IN === 0;
}
