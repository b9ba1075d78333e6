import { FIELDS, type Field, type Fields, presentFields } from "../../domain/family.js";
import { contentWords, holds } from "../../fairness/words.js";
import { cueIn } from "../split/cues.js";
import { spansOf } from "../split/spans.js";
import { materialOf } from "./material.js";

/** A field has drifted into another once this share of the words that only it had turn up there. */
const DRIFT = { share: 0.5, words: 2 };
/** Rewording keeps some of a text's words. A text this long that keeps fewer is about something else. */
const KEPT = { share: 0.2, words: 5 };
const LONGEST_QUOTE = 60;

/** What went wrong in a restyling, a sentence each. None means that it may be used. */
export function checkRestyle(before: Fields, after: Fields): string[] {
  return FIELDS.flatMap((field) => {
    const source = before[field]?.trim();
    const result = after[field]?.trim();
    if (!source) return result ? [`${field} was empty and has text now.`] : [];
    if (!result) return [`${field} came back empty.`];
    return [...materialProblems(field, source, result), ...driftProblems(field, before, result)];
  });
}

function materialProblems(field: Field, source: string, result: string): string[] {
  const had = materialOf(source);
  const has = materialOf(result);
  const lost = [
    ...had.blocks.filter((block) => !result.includes(block)),
    ...had.items.filter((item) => !holds(result, item)),
  ];
  const gained = [
    ...has.blocks.filter((block) => !source.includes(block) && block.includes("\n")),
    ...has.items,
  ].filter((item) => !holds(source.toLowerCase(), item.toLowerCase()));
  const words = contentWords(had.prose);
  const kept = [...contentWords(result)].filter((word) => words.has(word)).length;
  return [
    ...lost.map((item) => `${field} lost or changed ${quote(item)}.`),
    ...gained.map((item) => `${field} gained ${quote(item)}, which it did not have.`),
    ...(words.size >= KEPT.words && kept < words.size * KEPT.share
      ? [`${field} no longer says what it said.`]
      : []),
  ];
}

function driftProblems(field: Field, before: Fields, result: string): string[] {
  const own = contentWords(before[field] ?? "");
  const now = contentWords(result);
  const drifted = presentFields(before).filter((other) => {
    const theirs = [...contentWords(materialOf(before[other] ?? "").prose)].filter((word) => !own.has(word));
    const moved = theirs.filter((word) => now.has(word)).length;
    return moved >= DRIFT.words && moved >= theirs.length * DRIFT.share;
  });
  const gainedD = field !== "D" && before.D && statesDesire(result) && !statesDesire(before[field] ?? "");
  return [...new Set([...drifted, ...(gainedD ? ["D"] : [])])].map(
    (other) => `What ${other} says has drifted into ${field}.`,
  );
}

function statesDesire(text: string): boolean {
  return spansOf(text).some((span) => span.kind === "prose" && cueIn(span.text, "bug") === "D");
}

function quote(item: string): string {
  return JSON.stringify(item.length > LONGEST_QUOTE ? `${item.slice(0, LONGEST_QUOTE)}…` : item);
}
