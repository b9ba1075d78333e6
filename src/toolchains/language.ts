import type { Snapshot } from "../git/snapshot.js";

/** What a toolchain knows of its source files, whichever runner tests them. */
export interface Language {
  extensions: string[];
  shipping: Shipping;
  planting: Planting;
}

/** Tells a file of the product from a test, where its name says test. */
export interface Shipping {
  /** The runner would collect or load it of its own accord. */
  isCollected(path: string, text: string, tree: Snapshot): boolean;
  /** The modules that a file loads, as paths without an ending. Those that begin with `/` are from the tree's root. */
  importsOf(path: string, text: string, tree: Snapshot): string[] | Promise<string[]>;
  /** The path, without an ending, under which a file is loaded. */
  moduleOf(path: string): string;
  /** Whether users get the file: because a manifest `names` it, or `along` with the package around it. */
  publishes(path: string, tree: Snapshot): Promise<"names" | "along" | undefined>;
}

/** Writes tests that must fail into a file of tests. */
export interface Planting {
  /** Statements that cannot pass: first one that needs no library, then one for each assertion that the file uses. */
  failures(source: string): string[];
  /** The text to add and its place. Undefined for a file that defines no test. */
  plant(path: string, source: string, tests: PlantedTest[]): { at: number; text: string } | undefined;
}

export interface PlantedTest {
  /** An identifier that begins with `test_`. */
  name: string;
  body: string;
}

/** Each call in the source whose last name is in the table, with the arguments that make it fail. */
export function failingCalls(
  source: string,
  callee: RegExp,
  table: [names: RegExp, given: string][],
): string[] {
  return [...new Set(source.match(callee))].flatMap((name) => {
    const given = table.find(([names]) => names.test(name.replace(/.*\./, "")))?.[1];
    return given === undefined ? [] : `${name}(${given})`;
  });
}

/** The first group of every match. */
export function groupsIn(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, group = ""]) => group);
}
