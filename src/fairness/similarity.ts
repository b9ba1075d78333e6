import type { Fairness } from "../domain/fairness.js";
import { type FileDiff, filesOf, linesOf } from "./diff.js";
import { squeezed } from "./source.js";

/** A shorter fix has too few ways to be written for a match to mean anything. */
const FEWEST_LINES = 8;

/** Brackets and the like are the same in anyone's code. */
function saysSomething(line: string): boolean {
  return /\w{2}/.test(line);
}

/**
 * The share of added lines that a patch and the human's fix have in common (Dice's coefficient), in the source files
 * that the fix changes. Comments count, since they are what nobody writes twice. Null for a short fix.
 */
export function similarityTo({ added }: Fairness, patch: () => string): number | null {
  const human = Object.values(added).flat().filter(saysSomething);
  if (human.length < FEWEST_LINES) return null;
  const files = filesIn(patch()).filter(({ path }) => Object.hasOwn(added, path));
  const agent = linesOf(files, "added").map(squeezed).filter(saysSomething);
  const left = new Map<string, number>();
  for (const line of human) left.set(line, (left.get(line) ?? 0) + 1);
  let shared = 0;
  for (const line of agent) {
    const count = left.get(line) ?? 0;
    if (count > 0) shared++;
    left.set(line, count - 1);
  }
  return (2 * shared) / (human.length + agent.length);
}

/** An imported prediction can be any text that an agent printed. */
function filesIn(patch: string): FileDiff[] {
  try {
    return filesOf(patch);
  } catch {
    return [];
  }
}
