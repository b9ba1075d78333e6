import type { Demand } from "../domain/fairness.js";
import type { Language } from "../toolchains/language.js";
import { parse } from "../toolchains/parse.js";
import type { Part, ReadChange } from "./change.js";
import { type Declaration, declarationsIn } from "./declarations.js";
import { hasKey, keysIn, moduleOf } from "./keys.js";
import { newParameters } from "./parameters.js";
import { identifiersIn, namePattern } from "./source.js";
import { Usage } from "./usage.js";
import { holds } from "./words.js";

/** On one line of the base, which is not parsed. */
const SENTENCE = /(["'`])(?:(?!\1)[^\\]|\\.)*\1|\s(\/\/|#) .*/g;

/** The names, parameters, keys and modules that the fix brings in and the tests use. */
export async function nameDemands(change: ReadChange): Promise<Demand[]> {
  const demands: Demand[] = [];
  for (const language of new Set(change.fix.map((part) => part.language)))
    demands.push(...(await demandsIn(language, change)));
  const distinct = new Map<string, Demand>();
  for (const demand of demands) {
    // Overloads share their words, and each is needed.
    const key = demand.words.length > 1 ? demand.value : demand.words.join();
    if (!distinct.has(key)) distinct.set(key, demand);
  }
  return [...distinct.values()];
}

async function demandsIn(language: Language, change: ReadChange): Promise<Demand[]> {
  const fix = change.fix.filter((part) => part.language === language);
  const tests = change.tests.filter((part) => part.language === language);
  const usage = new Usage(change.tests, language);
  const found = fix.map((part) => ({
    part,
    keys: keysIn(part, usage),
    declared: part.declared.filter((one) => usage.uses(one) && !language.syntax.isImposed(one)),
  }));
  const names = found.flatMap(({ keys, declared }) => [...keys, ...declared.map(({ name }) => name)]);
  const base = await change.base.linesNaming(names, language.extensions);
  // A word in a sentence is no name.
  const baseCode = base.map((line) => line.replace(SENTENCE, (text) => (/\s/.test(text) ? '""' : text)));
  const nearby = identifiersIn([...fix, ...tests].map(({ before }) => before).join("\n"));

  const { syntax } = language;
  const declaredBefore = await Promise.all(
    found.map(({ part, declared }) =>
      declared.length > 0
        ? parse(part.path, part.before, syntax, (parsed) => declarationsIn(parsed, syntax))
        : [],
    ),
  );

  return found.flatMap(({ part, keys, declared }, at) => {
    const demand = (value: string, words: string[], isPrivate = false): Demand => ({
      kind: isPrivate ? "internal" : "name",
      value,
      file: part.path,
      words,
    });
    const ofDeclarations = declared.flatMap((one) => {
      const isNew = !isKnown(one, baseCode) || (!nearby.has(one.name) && isOwnChoice(one, part, usage));
      const words = isNew ? [one.name] : newParameters(one, declaredBefore[at] ?? [], tests);
      return words.length > 0 ? demand(one.heading, words, one.isPrivate) : [];
    });
    const newKeys = keys.filter((key) => !base.some((line) => hasKey(line, key)));
    const module = moduleOf(part, tests);
    return [
      ...ofDeclarations,
      ...newKeys.map((key) => demand(key, [key])),
      ...(module === undefined ? [] : [demand(part.path, [module], module.startsWith("_"))]),
    ];
  });
}

/** Whether the base already has the name in the same sort of place, and not just as a variable. */
function isKnown({ name, isMember }: Declaration, base: string[]): boolean {
  const isDistinctive = /^[A-Z]|[a-z][A-Z]|_/.test(name);
  if (isDistinctive) return base.some((line) => holds(line, name));
  const word = namePattern(name);
  const inCode = new RegExp(`(?:\\.|::)${word}|${word} ?(?:[(<]|\\??: |=${isMember ? "" : " "})`);
  return base.some((line) => inCode.test(line));
}

/** Whether this is a new option or public function even if other files use its name, for something else. */
function isOwnChoice(declaration: Declaration, part: Part, usage: Usage): boolean {
  const { name, head, owner, isMember, isOption, isPrivate, parameters } = declaration;
  if (isPrivate) return false;
  if (isMember) return isOption && usage.sets(name);
  return parameters !== undefined && !part.language.syntax.mayOverride?.test(owner || head);
}
