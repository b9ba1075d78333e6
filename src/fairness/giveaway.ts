import type { Demand, Fairness } from "../domain/fairness.js";
import type { Part, ReadChange } from "./change.js";
import { type Line, squeezed } from "./source.js";

/** A shorter line could be anyone's guess. */
export const SHORTEST_CODE = 16;
const MOST_LINES = 1000;
/** In lines of logic. A piece of a longer fix leaves most of the work to do, and a tiny one is its one new call. */
const SMALL_FIX = 20;
const TINY_FIX = 3;

const NOT_LOGIC = /^\s*(import|from|use|package|@|#\[|(throw|raise) |$)|^\W*$|\brequire\(/;
/** A group, a class of characters, and an escape that repeats. One may lie inside another. */
const PATTERN_PIECES = [
  /\(\?[:!=<][^()]{2,}\)/g,
  /\[(?=[^[\]]*(?:\\[a-zA-Z]|\w-\w|\^))[^[\]]+\](?:[*+?]\??)?/g,
  /\\[a-zA-Z](?:[*+]\??|\{\d+,?\d*\})/g,
];
const COMPARISON = /(?<![\w$])[\w$]+(?:\(\))? ?(?<test>(?:[=!]==?|[<>]=) ?(?:[\w$.-]+|["'][^"']*["']))/g;
const CALL = /(?<![\w$])(?<callee>(?:[\w$]+(?:\.|::))?(?<name>[\w$]+))\((?<inner>[^()]*\))?/g;
const SHORTEST = { comparison: 7, call: 10, callee: 7 };

/** Code as a request would quote it: in a string, a regular expression has its backslashes doubled. */
export function quoted(code: string): string {
  return squeezed(code).replaceAll("\\\\", "\\");
}

/** The lines of new logic, and the pieces of them, that a request should not hold. */
export function giveawaysOf(
  { fix, tests }: ReadChange,
  demands: Demand[],
): Pick<Fairness, "telling" | "fragments"> {
  // What the tests use or demand is interface, which a request may well spell out.
  const spelledOut = [
    ...tests.flatMap(({ lines }) => lines.map(({ text }) => text)),
    ...demands.map(({ value }) => value),
  ];
  const open = quoted(spelledOut.join(""));
  const logic = fix.map((part) => ({ part, lines: logicOf(part) }));
  const size = logic.reduce((sum, { lines }) => sum + lines.length, 0);
  const declared = new Set(
    fix.flatMap((part) => part.declared.flatMap(({ name, isMember }) => (isMember ? [] : name))),
  );
  const found = logic.map(({ part, lines }) => {
    const absentFrom = (earlier: string): ((code: string) => boolean) => {
      const known = quoted(earlier);
      return (code) => !known.includes(quoted(code)) && !open.includes(quoted(code));
    };
    const isNewToFile = absentFrom(part.before);
    const isNewHere = absentFrom(part.removed.join(""));
    const code = lines.slice(0, MOST_LINES).map(({ uncommented }) => uncommented.trim());
    const small = size <= SMALL_FIX ? code : [];
    const tiny = size <= TINY_FIX ? code : [];
    return {
      telling: code.filter(isTelling).filter(size <= TINY_FIX ? isNewHere : isNewToFile),
      fragments: [
        ...small.flatMap(patternPieces).filter(isNewHere),
        ...small.flatMap((line) => expressionsIn(line, declared)).filter(isNewToFile),
        ...tiny.flatMap((line) => expressionsIn(line, declared)).filter(isNewHere),
        ...tiny.flatMap(testsIn).filter(isNewHere),
        ...tiny.flatMap((line) => calleesIn(line, (name) => !declared.has(name) && isNewToFile(`${name}(`))),
      ],
    };
  });
  return {
    telling: found.flatMap(({ telling }) => telling).slice(0, MOST_LINES),
    fragments: [...new Set(found.flatMap(({ fragments }) => fragments))],
  };
}

function isTelling(line: string): boolean {
  return /[(=]/.test(line) && squeezed(line).length >= SHORTEST_CODE;
}

/** The added lines but for comments, imports, messages and the headings of functions. */
function logicOf({ added, declared }: Part): Line[] {
  const headings = new Set(declared.flatMap(({ line, parameters }) => (parameters ? line : [])));
  return added.filter(
    (line) => !headings.has(line.number) && !NOT_LOGIC.test(line.code.replaceAll('""', "text")),
  );
}

function patternPieces(line: string): string[] {
  const plain = line.replaceAll("\\\\", "\\");
  return PATTERN_PIECES.flatMap((pattern) => plain.match(pattern) ?? []);
}

/** Comparisons, and calls with their arguments. */
function expressionsIn(line: string, declared: Set<string>): string[] {
  const comparisons = [...line.matchAll(COMPARISON)].map(([whole]) => whole);
  const calls = [...line.matchAll(CALL)].flatMap(({ 0: whole, groups: { name = "", inner = "" } = {} }) =>
    inner.length > 1 && !declared.has(name) ? whole : [],
  );
  return [
    ...comparisons.filter((piece) => squeezed(piece).length >= SHORTEST.comparison),
    ...calls.filter((piece) => squeezed(piece).length >= SHORTEST.call),
  ];
}

/** The second half of each comparison, as in `!== true`. */
function testsIn(line: string): string[] {
  const tests = [...line.matchAll(COMPARISON)].flatMap(({ groups }) => groups?.test ?? []);
  return tests.filter((piece) => squeezed(piece).length >= SHORTEST.comparison);
}

/** The ways to name each function that the line is the first in its file to call. */
function calleesIn(line: string, isFirst: (name: string) => boolean): string[] {
  const callees = [...line.matchAll(CALL)].flatMap(({ groups: { callee = "", name = "" } = {} }) => {
    if (!isFirst(name)) return [];
    return callee === name ? `${name}()` : [callee, `${name}()`];
  });
  return callees.filter((piece) => piece.length >= SHORTEST.callee);
}
