import type { Snapshot } from "../git/snapshot.js";

/** What a toolchain knows of its source files, whichever runner tests them. */
export interface Language {
  extensions: string[];
  syntax: Syntax;
  shipping: Shipping;
  planting: Planting;
}

/** How to read a file with tree-sitter. It is only data, so the exported grader carries no parser. */
export interface Syntax {
  grammarOf(path: string): string;
  /**
   * Captures `@comment` and `@string`, and:
   * - `@given`: a string that the language chose, and not the author.
   * - `@name`: of a function, method, type or constant, which a test can reach.
   * - `@member`: of a field or a key. `@option`: of one that is certainly an option of a function.
   * - `@local`: a name that a test may declare for its own use.
   * - `@body`: a block whose children are declarations.
   * - `@import`, `@export`, `@type`: a whole statement that has no behaviour of its own.
   */
  query: string;
  isPrivate(declaration: Heading): boolean;
  /** No test depends on the author for the name: an interface, a trait or the language chose it. */
  isImposed(declaration: Heading): boolean;
  /** The heading of a class, or of a method, whose names may come from a parent with nothing to show it. */
  mayOverride?: RegExp;
  /** Tests import a file by its path, so a new file's name is part of the interface. */
  importsFiles?: boolean;
  /** Tests declare types of their own, so a field that they set may be theirs. */
  hasLocalFields?: boolean;
  /** Where a source file holds its own tests: the numbers of their lines. */
  testLines?(source: string): Set<number>;
  /** Where a compiler checks calls: what must agree between two lists of parameters for one call to fit both. */
  shapeOf?(parameters: string[]): string;
  /** Where a compiler refuses an import that is repeated or unused: the source without those. */
  tidyImports?(source: string): string;
}

export interface Heading {
  name: string;
  /** The declaration's code up to its body or value, with its annotations. */
  head: string;
  /** The same of the class, or the like, that holds it. */
  owner: string;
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
