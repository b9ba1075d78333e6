import { posix } from "node:path";
import { filesOf, linesOf } from "../../fairness/diff.js";
import { SHORTEST_CODE } from "../../fairness/giveaway.js";
import { squeezed } from "../../fairness/source.js";
import { holds } from "../../fairness/words.js";
import { materialOf } from "../style/material.js";

/**
 * What a text that a model wrote tells of the fix that no user could have known: the lines that it adds or replaces,
 * its files and those of its tests, and names that neither the request nor the tests have.
 */
export function leaksOf(
  text: string,
  request: string,
  diffs: { fixDiff: string; testDiff: string },
): string[] {
  const fix = filesOf(diffs.fixDiff);
  const tests = filesOf(diffs.testDiff);
  const known = [request, ...linesOf(tests, "added", "context")].join("\n");
  const added = linesOf(fix, "added");
  const after = added.join("\n");
  const before = linesOf(fix, "removed", "context").join("\n");
  const squeezedText = squeezed(text);
  const squeezedKnown = squeezed(known);
  const lines = [...added, ...linesOf(fix, "removed")].filter((line) => {
    const code = squeezed(line);
    return code.length >= SHORTEST_CODE && squeezedText.includes(code) && !squeezedKnown.includes(code);
  });
  const items = materialOf(text).items.filter(
    (item) => !/^[\d.,-]+$/.test(item) && holds(after, item) && !holds(before, item),
  );
  const paths = [...fix, ...tests].flatMap(({ path }) => {
    if (text.includes(path)) return path;
    return posix.extname(path) && holds(text, posix.basename(path)) ? posix.basename(path) : [];
  });
  const names = [...items, ...paths].filter((item) => !holds(known, item));
  return [...new Set([...lines.map((line) => line.trim()), ...names])];
}
