import { stripVTControlCharacters } from "node:util";
import { type Notice, warning } from "./notice.js";
import { quoted } from "./wording.js";

/** Without what a terminal or a web page adds unseen: colours, no-break spaces and accents as marks of their own. */
export function tidyName(name: string): string {
  if (!/[^ -~]/.test(name)) return name;
  return stripVTControlCharacters(name).replaceAll("\u00a0", " ").normalize();
}

/** The same for names that a person would read as one. */
export function spellingKey(name: string): string {
  return tidyName(name).toLowerCase();
}

/** For each name that an earlier one equals but for its spelling, that earlier one. */
export function firstSpellings(names: Iterable<string>): Map<string, string> {
  const byKey = new Map<string, string>();
  const firsts = new Map<string, string>();
  for (const name of names) {
    const first = byKey.get(spellingKey(name));
    if (first === undefined) byKey.set(spellingKey(name), name);
    else if (first !== name) firsts.set(name, first);
  }
  return firsts;
}

/** Says, by one example, what became of such names. */
export function spellingNotices(firsts: Map<string, string>, outcome: string): Notice[] {
  const [example] = firsts;
  if (!example) return [];
  const [name, first] = example;
  const message = `${quoted(first)} and ${quoted(name)} differ only in letter case or encoding, and were read as ${outcome}.`;
  return [warning(message)];
}
