import type { Command } from "commander";
import type { CommonOptions } from "../app/context.js";
import type { Terminal } from "../report/terminal.js";

export interface Output {
  /** Printed with `--json`. */
  json: unknown;
  /** Printed otherwise. */
  text: (terminal: Terminal) => string;
  exitCode?: number;
}

export type Work = (common: CommonOptions) => Promise<Output>;

/** Runs one command's work with the flags, progress and interruption that all share, and prints its output. */
export async function perform(command: Command, work: Work): Promise<void> {
  // `--help` loads this file, and needs none of that.
  const { runInTerminal } = await import("./run-in-terminal.js");
  await runInTerminal(command.optsWithGlobals(), work);
}
