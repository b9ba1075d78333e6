import type { Command } from "commander";
import type { CommonOptions } from "../project/context.js";
import type { Terminal } from "../report/terminal.js";

export interface Output {
  /** Printed with `--json`. */
  json: unknown;
  /** Printed otherwise. */
  text: (terminal: Terminal) => string;
  exitCode?: number;
}

export type Work = (common: CommonOptions) => Promise<Output>;

export type Manner = "perform" | "converse" | "compute";

/** Runs one command's work with the flags, progress and interruption that all share, and prints its output. */
export function perform(command: Command, work: Work): Promise<void> {
  return run(command, work, "perform");
}

/** `perform` for work that asks or waits for the user: no status is shown until it reports a stage. */
export function converse(command: Command, work: Work): Promise<void> {
  return run(command, work, "converse");
}

/** `perform` for work that is too busy to hear a signal, and has nothing to wind down: Ctrl-C ends it at once. */
export function compute(command: Command, work: Work): Promise<void> {
  return run(command, work, "compute");
}

async function run(command: Command, work: Work, manner: Manner): Promise<void> {
  // `--help` loads this file, and needs none of that.
  const { runInTerminal } = await import("./run-in-terminal.js");
  await runInTerminal(command.optsWithGlobals(), work, manner);
}
