import type { Demand } from "../domain/fairness.js";
import type { Repository } from "../git/repository.js";
import { type Part, type ReadChange, readChange, type TaskChange } from "./change.js";
import { nameDemands } from "./names.js";
import { namePattern, parentsIn } from "./source.js";

/**
 * A new name that a framework or a dependency may have chosen. That some dependency has the same word proves nothing,
 * so each says where it would have to be defined.
 */
export interface Lookup {
  name: string;
  /** In one of these classes, or in an ancestor. */
  parents?: string[];
  /** In an interface of a package that has one of these names, as Go's methods are. */
  interfacesOf?: string[];
  /** As a setting, in any package or in one of these. */
  settingOf?: string[] | "any";
}

const SEVERAL_WORDS = /[a-z\d][A-Z]|[A-Za-z\d][-_][A-Za-z]/;
const CONSTANT = /^[A-Z][A-Z\d]*(_[A-Z\d]+)+$/;
const HEADER = /^[A-Z][A-Za-z]*(-[A-Z][A-Za-z]*)+$/;
const SETTINGS_FILE = /(^|[/._-])(settings|conf(ig)?(uration)?)[/._-]/i;

/** Those of the names that the interface note would give that are worth looking for in the dependencies. */
export async function lookupsFor(change: TaskChange, repository: Repository): Promise<Lookup[]> {
  const read = await readChange(change, repository);
  const demands = (await nameDemands(read)).filter(
    ({ words, value, file }) => words.length === 1 && value !== file,
  );
  return (await Promise.all(demands.map((demand) => lookupOf(demand, read)))).flat();
}

async function lookupOf({ words: [name = ""], file }: Demand, change: ReadChange): Promise<Lookup[]> {
  const part = change.fix.find(({ path }) => path === file);
  if (!part) return [];
  const declaration = part.declared.find((one) => one.name === name);
  const { owner = "", head = "", parameters, isOption } = declaration ?? {};
  const { mayOverride } = part.language.syntax;
  if (isOption) return [];
  if (mayOverride?.test(owner)) return [{ name, parents: await foreignAncestors(owner, part, change) }];
  if (mayOverride?.test(head) && parameters)
    return SEVERAL_WORDS.test(name) ? [{ name, interfacesOf: packagesNamedIn(part) }] : [];
  return parameters ? [] : asSetting(name, owner, part, change);
}

function asSetting(name: string, owner: string, part: Part, change: ReadChange): Lookup[] {
  const packages = packagesNamedIn(part);
  if (HEADER.test(name)) return [{ name, settingOf: "any" }];
  // What the fix sets and never reads, something else must read.
  if (!SEVERAL_WORDS.test(name) || isRead(name, change)) return [];
  if (SETTINGS_FILE.test(part.path)) return [{ name, settingOf: CONSTANT.test(name) ? "any" : packages }];
  return CONSTANT.test(name) && owner === "" ? [{ name, settingOf: packages }] : [];
}

function isRead(name: string, { fix, templates }: ReadChange): boolean {
  const lines = [
    ...fix.flatMap(({ added }) => added.map((line) => line.uncommented)),
    ...templates.flatMap(({ added }) => added),
  ];
  const word = namePattern(name);
  const setting = new RegExp(`${word}["']?\\]? ?(:|=(?!=))`, "g");
  // A setting is often taken from a variable of the same name, on the same line.
  return lines.some((line) => new RegExp(word).test(line) && !line.match(setting));
}

/** The words of the file's imports and strings, among which are the names of the packages that it speaks to. */
function packagesNamedIn({ lines }: Part): string[] {
  const naming = lines.filter(({ code }) => /^\s*(import|from|use)\b|""/.test(code));
  return [
    ...new Set(naming.flatMap(({ uncommented }) => uncommented.toLowerCase().match(/[a-z][\w-]+/g) ?? [])),
  ];
}

const DEEPEST_CLASS = 4;

/** The nearest ancestors that the project does not define itself. */
async function foreignAncestors(
  owner: string,
  { language }: Part,
  { base, fix }: ReadChange,
): Promise<string[]> {
  const foreign: string[] = [];
  let headings = [owner];
  for (let depth = 0; depth < DEEPEST_CLASS && headings.length > 0; depth++) {
    const parents = headings.flatMap(parentsIn);
    const lines = [
      ...(await base.linesNaming(parents, language.extensions)),
      ...fix.flatMap(({ added }) => added.map(({ code }) => code)),
    ];
    const definitions = parents.map((parent) =>
      lines.find((line) => new RegExp(`\\b(class|interface) ${namePattern(parent)}`).test(line)),
    );
    foreign.push(...parents.filter((_, at) => definitions[at] === undefined));
    headings = definitions.filter((line) => line !== undefined);
  }
  return [...new Set(foreign)];
}
