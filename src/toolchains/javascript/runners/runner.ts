import type { TestRunner } from "../../toolchain.js";

/** What a runner needs to write its command. */
export interface RunnerCall {
  /** Shell text that starts the runner with the project's own variables and flags. */
  start: string;
  /** Relative to the folder in which it runs. */
  files: string[];
  /** The text of its flags and configuration, to tell which features are on. */
  settings: string;
  /** The major version that the project asks for. */
  major: number | undefined;
  /** Types are checked, where the project has the runner do that. */
  typeTests: boolean;
}

export interface JavaScriptRunner extends TestRunner {
  /** The package that provides it, and the module that its tests import. */
  module: string;
  /** How it is started where no script says. */
  program: string[];
  /** How many of the leading words start this runner: 0 when they start something else. */
  recognise(words: string[]): number;
  /** Flags whose value may be the next word. */
  valued: RegExp;
  /** Flags that we leave out: reporters, coverage, watching and stopping early. */
  unwanted: RegExp;
  /** The names of its configuration files. */
  configFile?: RegExp;
  /** Given no files, it collects the project's tests by its own configuration, wherever they lie. */
  findsTests?: boolean;
  /** True where the configuration's own list of files is run whatever else is named. */
  runsEverything?(settings: string): boolean;
  command(call: RunnerCall): string;
}

/** Matches a program by its name or by a path to it. */
export function isProgram(word: string | undefined, name: string): boolean {
  return new RegExp(`^(.*node_modules/.*/)?_?${name}(\\.[cm]?js)?$`).test(word ?? "");
}
