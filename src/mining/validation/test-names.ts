import { posix } from "node:path";
import type { Task } from "../../domain/task.js";
import { today } from "../../domain/today.js";
import type { Snapshot } from "../../git/snapshot.js";
import { testFinder } from "../../grading/hidden-tests.js";
import { momentsIn, yearOf } from "../../grading/moments.js";
import { isCode } from "../../toolchains/file-kinds.js";

const STRING = /"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|`([^`\n]*)`/g;
const WORD = /[A-Za-z_]\w*/g;
/** A test of "next year" or "400 days ago" may meet the same year in a fixed date beside it. */
const NEAR_YEARS = 2;

/** Where the names of a task's tests come from. One that the tests spell out is the same for every patch, on any day. */
export interface TestNames {
  isWritten(id: string): boolean;
  movesWithClock(id: string): boolean;
  /** It is made from the product's files, names or documentation, which another solution need not share. */
  isGenerated(id: string): boolean;
}

interface Spelling {
  text: string;
  words: Set<string>;
}

export async function readTestNames(
  task: Pick<Task, "base" | "commit" | "recipe" | "testFiles" | "fixFiles">,
  tree: Snapshot,
): Promise<TestNames> {
  const { isTest, mixedBy } = testFinder(task);
  const paths = [...tree.files.keys()];
  const read = async (some: string[]): Promise<[string, string][]> =>
    Promise.all(some.map(async (path) => [path, (await tree.read(path)) ?? ""]));
  const tests = await read(paths.filter((path) => isCode(path) && (isTest(path) || mixedBy(path))));
  const hidden = (await read(task.testFiles)).map(([, text]) => text);
  const shared = [...hidden, ...paths.filter(isTest)].join("\n");
  const written = new Set([shared, ...tests.map(([, text]) => text)].flatMap(literalsIn));

  const sources = paths.filter((path) => isCode(path) && !isTest(path)).map((path) => posix.basename(path));
  const fileNames = new Set([...sources, ...task.fixFiles.map((path) => posix.basename(path))]);
  const fix = (await read(task.fixFiles)).map(([, text]) => text);
  const productWords = wordsIn([...fix, ...[...fileNames].map((name) => posix.parse(name).name)].join("\n"));

  const spellingOf = (files: [string, string][]): Spelling => {
    const text = [shared, ...files.map(([, source]) => source)].join("\n");
    return { text, words: wordsIn(text) };
  };
  const everything = spellingOf(tests);
  const spellings = new Map<string, Spelling>();
  /** The file that a test's name begins with, or all of them where it begins with a package. */
  const spellingFor = (id: string): Spelling => {
    const [owner = ""] = id.split(" > ");
    const known = spellings.get(owner);
    if (known) return known;
    const parts = `/${owner}/`.replace(/\W/g, "/");
    const own = tests.filter(([path]) => parts.includes(stemOf(path)));
    const spelling = own.length > 0 ? spellingOf(own) : everything;
    spellings.set(owner, spelling);
    return spelling;
  };
  const isSpelled = (part: string): boolean => part === "" || (written.has(plain(part)) && !isNearYear(part));
  const computedIn = (id: string): string =>
    id
      .split(" > ")
      .slice(Number(id.includes(" > ")))
      .filter((part) => !isSpelled(part) && !part.split(/::|[/[\]]/).every(isSpelled))
      // A function that takes parameters has a name of its own, which may come from another file.
      .map((part) =>
        part.replace(/^\w+(?=[/[(])/, (name) => (isSpelled(name) && name.length > 4 ? "" : name)),
      )
      .join(" ");

  return {
    isWritten: (id) => computedIn(id) === "",
    movesWithClock: (id) =>
      momentsIn(computedIn(id)).some((moment) => !isFixed(moment, spellingFor(id).text)),
    isGenerated(id) {
      const name = computedIn(id);
      const files = (name.match(/[\w.-]+\.\w+/g) ?? []).filter((file) => fileNames.has(file));
      const words = [...wordsIn(name)].filter((word) => productWords.has(word));
      // Go writes the spaces in a subtest's name as underscores.
      const isOwn = (word: string, { text, words }: Spelling): boolean =>
        words.has(word) || (/[^_]_[^_]/.test(word) && text.includes(plain(word)));
      return (
        files.some((file) => !written.has(plain(file))) || words.some((word) => !isOwn(word, spellingFor(id)))
      );
    },
  };
}

function isFixed(moment: string, tests: string): boolean {
  const holds = (token: string, edge: string): boolean =>
    new RegExp(`(?<!\\d${edge})${token.replaceAll(".", "\\.")}(?!${edge}\\d)`).test(tests);
  const year = yearOf(moment);
  if (moment !== year && holds(moment, "")) return true;
  return year !== undefined && !isNearYear(year) && holds(year, "[-/]?");
}

function isNearYear(text: string): boolean {
  return Math.abs(Number(text) - Number.parseInt(today(), 10)) <= NEAR_YEARS;
}

function stemOf(path: string): string {
  return `/${posix.parse(path).name.replace(/\W/g, "/")}/`;
}

function wordsIn(text: string): Set<string> {
  return new Set(text.match(WORD));
}

/** Strings, and the names of functions and classes. */
function literalsIn(text: string): string[] {
  const strings = [...text.matchAll(STRING)].map((match) => match[1] ?? match[2] ?? match[3] ?? "");
  return [...strings, ...wordsIn(text)].map(plain);
}

/** Runners escape a name's punctuation, and Go writes its spaces as underscores. */
function plain(name: string): string {
  return name.replace(/[^\p{L}\d]+/gu, " ").trim();
}
