import { basename } from "node:path/posix";
import type { Part } from "./change.js";
import { dataLiterals } from "./expectations.js";
import type { Literal } from "./source.js";
import type { Usage } from "./usage.js";
import { holds } from "./words.js";

/** A command-line flag, a variable of the environment or a code, which a test may have inside a longer string. */
const DISTINCTIVE = /^(--[a-z][\w-]+|[A-Z][A-Z\d]+(_[A-Z\d]+)+|[a-z]+(_[a-z\d]+)+)$/;
const KEY = /^[A-Za-z][\w-]+$/;

/** The names in the fix's strings that the tests use too: flags, options, values of an enumeration and locales. */
export function keysIn(part: Part, usage: Usage): string[] {
  const texts = dataLiterals(part)
    .filter((literal) => !isCorrection(literal, part))
    .map(({ text }) => text);
  return [...new Set(texts)].filter(
    (text) =>
      (DISTINCTIVE.test(text) && usage.mentions(text)) ||
      (KEY.test(text) && (usage.quotes(text) || usage.sets(text))),
  );
}

/** A value that takes the place of a wrong one is the answer itself, and no name. */
function isCorrection({ lead }: Literal, { removed }: Part): boolean {
  const start = lead.trim();
  const isValue = /(?<![=!])[=:]$|(=>|\breturn)$/.test(start);
  return (
    isValue &&
    removed.some((line) => line.trim().startsWith(start) && /^\s*["'`]/.test(line.trim().slice(start.length)))
  );
}

/** Whether a line of the base has the key, and not just an ordinary word that is spelled like it. */
export function hasKey(line: string, key: string): boolean {
  if (!holds(line, key)) return false;
  return !/^[a-z]+$/.test(key) || new RegExp(`["'\`.]${key}\\b(?! )|\\b${key} ?[:=(]`).test(line);
}

/** The name of a new file that the tests import by its path. */
export function moduleOf({ path, isNew, language }: Part, tests: Part[]): string | undefined {
  if (!isNew || !language.syntax.importsFiles) return undefined;
  const name = basename(language.shipping.moduleOf(path));
  const imports = tests
    .flatMap(({ added }) => added)
    .filter(({ code }) => /\b(import|from|require)\b/.test(code));
  return imports.some(({ text }) => holds(text, `/${name}`) || holds(text, `.${name}`)) ? name : undefined;
}
