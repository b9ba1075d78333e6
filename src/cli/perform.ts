import type { Command } from "commander";
import type { CommandWork, Manner } from "./run-in-terminal.js";

/** Runs one command's work with the flags, progress and interruption that all share, and prints its output. */
export function perform(command: Command, work: CommandWork): Promise<void> {
  return run(command, work, "perform");
}

/** `perform` for work that asks or waits for the user: no status is shown until it reports a stage. */
export function converse(command: Command, work: CommandWork): Promise<void> {
  return run(command, work, "converse");
}

/** `perform` for work that is too busy to hear a signal, and has nothing to wind down: Ctrl-C ends it at once. */
export function compute(command: Command, work: CommandWork): Promise<void> {
  return run(command, work, "compute");
}

async function run(command: Command, work: CommandWork, manner: Manner): Promise<void> {
  // `--help` loads this file, and needs none of that.
  const { runInTerminal } = await import("./run-in-terminal.js");
  await runInTerminal(command.optsWithGlobals(), work, manner);
}
