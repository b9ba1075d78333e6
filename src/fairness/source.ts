import type { Parsed } from "../toolchains/parse.js";

export interface Line {
  number: number;
  text: string;
  uncommented: string;
  /** Without comments, and with every string emptied. */
  code: string;
}

export interface Literal {
  /** Between the quotation marks. */
  text: string;
  /** The number of its first line. */
  first: number;
  /** The code that leads up to it. */
  lead: string;
}

export interface Lexed {
  lines: Line[];
  literals: Literal[];
}

/** Only generated code has longer lines, and patterns would be slow on them. */
const LONGEST_LINE = 400;
/** With the letters before a string, and those after a regular expression. */
const QUOTES = /^[a-z]*#*("""|'''|.)|("""|'''|"#*|\/[a-z]*|.)$/gi;

/** Separates a file's code from its comments and its strings. Lines keep their numbers. */
export function linesAndLiterals(source: string, parsed: Parsed): Lexed {
  const code = new Lines();
  const uncommented = new Lines();
  const literals: Literal[] = [];
  const given = new Set(parsed.captured("given").map(({ startIndex }) => startIndex));
  let read = 0;
  for (const { from, to, isComment } of parsed.literals) {
    const between = source.slice(read, from);
    const whole = source.slice(from, to);
    const lineBreaks = whole.replace(/[^\n]+/g, "");
    read = to;
    code.append(between);
    if (!isComment && !given.has(from))
      literals.push({ text: whole.replace(QUOTES, ""), first: code.all.length, lead: code.lead() });
    code.append(isComment ? lineBreaks : `""${lineBreaks}`);
    uncommented.append(between + (isComment ? lineBreaks : whole));
  }
  code.append(source.slice(read));
  uncommented.append(source.slice(read));
  const lines = source.split("\n").map((text, at) => ({
    number: at + 1,
    text: text.trimEnd(),
    uncommented: uncommented.at(at),
    code: code.at(at),
  }));
  return { lines, literals };
}

class Lines {
  readonly all = [""];

  append(text: string): void {
    const [first = "", ...rest] = text.split("\n");
    this.all.push(`${this.all.pop()}${first}`.slice(0, LONGEST_LINE));
    for (const line of rest) this.all.push(line.slice(0, LONGEST_LINE));
  }

  at(index: number): string {
    return (this.all.at(index) ?? "").trimEnd();
  }

  /** The last line, or where that is blank so far, the one before. */
  lead(): string {
    return this.at(-1) || this.at(-2);
  }
}

export function identifiersIn(code: string): Set<string> {
  return new Set(code.match(/[\w$]+/g));
}

/** A pattern for the name as a whole word. */
export function namePattern(name: string): string {
  return `(?<![\\w$])${name.replaceAll("$", "\\$")}(?![\\w$])`;
}

/** The group `name` of every match. */
export function captured(code: string, pattern: RegExp): string[] {
  return [...code.matchAll(pattern)].flatMap((match) => match.groups?.name ?? []);
}

/** What stands between the bracket at `open` and its partner, cut at its own commas. Undefined if it never closes. */
export function argumentsAt(code: string, open: number): string[] | undefined {
  const parts = [""];
  let depth = 1;
  for (const token of code.slice(open + 1, open + 4000)) {
    depth += Number("([{".includes(token)) - Number(")]}".includes(token));
    if (depth === 0) return parts.map((part) => part.trim()).filter(Boolean);
    if (depth === 1 && token === ",") parts.push("");
    else parts[parts.length - 1] += token;
  }
  return undefined;
}

/** Code without the differences that a formatter or a quotation makes. */
export function squeezed(code: string): string {
  return code
    .replace(/\s+/g, "")
    .replace(/['`]/g, '"')
    .replace(/[;,{]$/, "");
}

/** The classes that a class's heading names after its own. */
export function parentsIn(heading: string): string[] {
  const list = heading.replace(/^.*?\b(class|interface) [\w$]+/s, "").replace(/<.*?>|\[.*?\]/g, "");
  return [...identifiersIn(list)].filter((word) => /^_?[A-Z]/.test(word));
}
