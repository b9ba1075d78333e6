import picocolors from "picocolors";
import type { CommonOptions } from "../project/context.js";
import type { Terminal } from "../report/terminal.js";
import { terminalApproval } from "./approve.js";
import { interruptionSignal } from "./interruption.js";
import { Progress } from "./progress.js";

export interface CommandOutput {
  /** Printed with `--json`. */
  json: unknown;
  /** Printed otherwise. */
  text: (terminal: Terminal) => string;
  exitCode?: number;
}

export type CommandWork = (common: CommonOptions) => Promise<CommandOutput>;

export type Manner = "perform" | "converse" | "compute";

interface GlobalFlags {
  C?: string;
  config?: string;
  json?: boolean;
  yes?: boolean;
}

const WIDTH_OF_A_PIPE = 100;
const SLOW_STOP_MS = 2000;
const STOPPING = "Stopping. Press Ctrl-C again to stop at once.";

export async function runInTerminal(flags: GlobalFlags, work: CommandWork, manner: Manner): Promise<void> {
  const output = await withProgress(flags, work, manner);
  const terminal: Terminal = {
    width: process.stdout.columns || WIDTH_OF_A_PIPE,
    colors: picocolors.createColors(process.stdout.isTTY === true && picocolors.isColorSupported),
  };
  process.stdout.write(`${flags.json ? JSON.stringify(output.json, null, 2) : output.text(terminal)}\n`);
  process.exitCode = output.exitCode ?? 0;
}

async function withProgress(flags: GlobalFlags, work: CommandWork, manner: Manner): Promise<CommandOutput> {
  using progress = new Progress();
  if (manner !== "converse") progress.begin();
  const signal = manner === "compute" ? undefined : interruptionSignal();
  signal?.addEventListener("abort", () => setTimeout(() => progress.say(STOPPING), SLOW_STOP_MS).unref());
  return await work({
    directory: flags.C,
    config: flags.config,
    signal,
    onEvent: (event) => progress.show(event),
    approve: terminalApproval(flags.yes === true, (line) => progress.say(line)),
  });
}
