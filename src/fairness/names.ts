import type { Demand } from "../domain/fairness.js";
import type { Part, ReadChange } from "./change.js";
import { type Declaration, declarationsIn } from "./declarations.js";
import { hasKey, keysIn, moduleOf } from "./keys.js";
import type { Language } from "./languages.js";
import { newParameters } from "./parameters.js";
import { captured, identifiersIn, lex, namePattern } from "./source.js";
import { Usage } from "./usage.js";
import { holds } from "./words.js";

/** The language chose these, and not the fix's author. */
const GIVEN_BY_LANGUAGE = new Set(
  `constructor toString toJSON valueOf equals hashCode compareTo iterator close clone main String Error Unwrap MarshalJSON
  UnmarshalJSON MarshalText UnmarshalText fmt from from_str into eq cmp partial_cmp hash default next serialize
  deserialize self this cause tests`.split(/\s+/),
);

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
    declared: declarationsIn(part.added, part.lines, language).filter(
      (one) => usage.uses(one) && !isImposed(one, part),
    ),
  }));
  const names = found.flatMap(({ keys, declared }) => [...keys, ...declared.map(({ name }) => name)]);
  const base = await change.base.linesNaming(names, language.extensions);
  // A word in a sentence is no name.
  const baseCode = base.map((line) =>
    line.replace(language.literals, (text) => (/\s/.test(text) ? '""' : text)),
  );
  const nearby = identifiersIn([...fix, ...tests].map(({ before }) => before).join("\n"));

  return found.flatMap(({ part, keys, declared }) => {
    const demand = (value: string, words: string[], isPrivate = false): Demand => ({
      kind: isPrivate ? "internal" : "name",
      value,
      file: part.path,
      words,
    });
    const { lines } = lex(declared.length > 0 ? part.before : "", language);
    const earlier = declarationsIn(lines, lines, language);
    const ofDeclarations = declared.flatMap((one) => {
      const isNew = !isKnown(one, baseCode) || (!nearby.has(one.name) && isOwnChoice(one, part, usage));
      const words = isNew ? [one.name] : newParameters(one, earlier, tests);
      return words.length > 0 ? demand(one.heading, words, isInternal(one, part)) : [];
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

/** The first line of the class, or the like, that a declaration is in. */
function enclosing({ line }: Declaration, { lines }: Part): string {
  if (!/^\s/.test(line.code)) return "";
  return lines.findLast(({ number, code }) => number < line.number && /^\w/.test(code))?.code ?? "";
}

/** The methods of a public trait are public without saying so. */
function isInternal(declaration: Declaration, part: Part): boolean {
  return declaration.isPrivate && !/^pub (unsafe )?trait /.test(enclosing(declaration, part));
}

/** The name of a method that fulfils an interface or a trait was never the author's to choose. */
function isImposed(declaration: Declaration, part: Part): boolean {
  const { name, line } = declaration;
  return (
    GIVEN_BY_LANGUAGE.has(name) ||
    /@Override/.test(`${part.lines[line.number - 2]?.code}${line.code}`) ||
    /^impl\b.* for /.test(enclosing(declaration, part))
  );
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
  const { name, line, isMember, isPrivate, parameters } = declaration;
  const { options, mayOverride } = part.language;
  if (isPrivate) return false;
  if (isMember)
    return usage.sets(name) && options !== undefined && captured(line.code, options).includes(name);
  return parameters !== undefined && !mayOverride?.test(enclosing(declaration, part) || line.code);
}
