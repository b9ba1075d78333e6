import didYouMean from "didyoumean2";
import { InputError } from "./errors.js";

const MOST_LISTED = 12;

/** The error for a mistyped agent, task, variant or format: it suggests the nearest name and lists the rest. */
export function unknownName(kind: string, name: string, known: readonly string[]): InputError {
  // Edit distance counts two swapped letters twice, which puts "rnu" nearer to "arena" than to "run".
  const letters = (word: string): string => [...word].sort().join("");
  const nearest = known.find((word) => letters(word) === letters(name)) ?? didYouMean(name, known);
  const more = known.length > MOST_LISTED ? `, and ${known.length - MOST_LISTED} more` : "";
  const choices =
    known.length === 0
      ? "There are none yet."
      : `Choose from: ${known.slice(0, MOST_LISTED).join(", ")}${more}.`;
  return new InputError(
    `Unknown ${kind} ${JSON.stringify(name)}.`,
    nearest ? `Did you mean ${JSON.stringify(nearest)}? ${choices}` : choices,
  );
}

/** The item of that name, or else that error. */
export function named<Item extends { name: string }>(
  kind: string,
  name: string,
  items: readonly Item[],
): Item {
  const item = items.find((candidate) => candidate.name === name);
  if (item) return item;
  const known = items.map((candidate) => candidate.name);
  throw unknownName(kind, name, known);
}
