import type { DependencySet, Step, Suite } from "../domain/recipe.js";
import type { Stated } from "../domain/stated.js";
import type { Snapshot } from "../git/snapshot.js";
import type { Language } from "./language.js";
import type { Runtime } from "./runtime.js";

/**
 * - `test`: a test, helper, fixture or snapshot.
 * - `test-config`: configuration or a hook that is for tests alone.
 * - `mixed`: serves both the product and its tests, like package.json or Rust source with a test module.
 * - `manifest`: names or locks dependencies.
 * - `source`: the product's code.
 */
export type FileRole = "test" | "test-config" | "mixed" | "manifest" | "source";

/** A change as a toolchain sees it. Everything is detected from `after`. */
export interface Change {
  before: Snapshot;
  after: Snapshot;
  /** ISO 8601; without a lockfile, dependencies are resolved as of then. */
  date: string;
  /** Every path that differs. */
  paths: string[];
  /** Those of `paths` that hold tests or test data. */
  testPaths: string[];
  /** The configured `test`. A toolchain that knows the runner in it may add its own reporter. */
  testCommand?: string | undefined;
  /** What `after` says of how these tests are run. */
  stated?: Stated | undefined;
}

export interface Detection {
  dependencies: DependencySet;
  build: Step[];
  /** Tried in turn when the changed tests do not pass after `build`, even with the human's fix. */
  otherBuilds?: Step[][];
  /** Runs the changed tests, or those that read the changed test data. */
  changedSuites: Suite[];
  /** The rest of what the project's test command runs in the packages concerned, which must keep passing. */
  otherSuites: Suite[];
  /** Further globs of test files, read from the runner's configuration. */
  testPaths: string[];
  /** The steps of the install that provide its tools, which a configured `install` still needs. */
  tooling?: Step[];
  /** Likewise, those that follow it: they add what the detected test command needs. */
  finishing?: Step[];
  /** The suites were made from `Change.testCommand`. Otherwise that command runs as it is, in their place. */
  usesTestCommand?: boolean;
}

export interface TestCase {
  /** Stable between runs, and made of the file, the enclosing suites and the name. It may repeat. */
  id: string;
  status: "passed" | "failed" | "skipped";
  /** The runner made it from the product's own source, as it does a doctest. */
  generated?: boolean;
  /** It is a linter's verdict, and so decides nothing. */
  lint?: boolean;
  /** It failed for want of time, which a busy machine can cause. */
  timedOut?: boolean;
  /** Why it failed, from a runner that says so in its report alone. */
  message?: string | undefined;
}

/** A file that a suite left in its reports folder. */
export interface Report {
  name: string;
  text: string;
}

export interface TestRunner {
  /** What `Suite.runner` holds. */
  name: string;
  /** Throws on a report that it cannot read. A file that failed to load yields no case. */
  parse(reports: Report[], suite: Suite): TestCase[];
}

export interface Toolchain {
  name: string;
  /** Absent where the commands are configured, and the language is unknown. */
  language?: Language;
  runtime: Runtime;
  runners: TestRunner[];
  /** Its test command also compiles the modules that have no tests. `detect` covers those that `Change.paths` is in. */
  compilesUntested?: boolean;
  /** Its installs compile into one cache, so a second that waits for the first finds most of its work done. */
  installsInTurn?: boolean;
  /** Undefined for a path that means nothing to this toolchain. */
  roleOf(path: string): FileRole | undefined;
  /** Undefined when the changed tests are not this toolchain's. */
  detect(change: Change): Promise<Detection | undefined>;
  /**
   * For a `mixed` file: `patched` with its test parts replaced by those of `fixed`, and returned as it is
   * when they already agree. Undefined stands for an absent file, in the result too.
   */
  layTests(path: string, patched: string | undefined, fixed: string | undefined): string | undefined;
}
