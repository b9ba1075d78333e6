import picocolors from "picocolors";
import type { Terminal } from "../report/terminal.js";
import { terminalApproval } from "./approve.js";
import { interruptionSignal } from "./interruption.js";
import type { Manner, Output, Work } from "./perform.js";
import { Progress } from "./progress.js";

interface GlobalFlags {
  C?: string;
  config?: string;
  json?: boolean;
  yes?: boolean;
}

const WIDTH_OF_A_PIPE = 100;

export async function runInTerminal(flags: GlobalFlags, work: Work, manner: Manner): Promise<void> {
  const output = await withProgress(flags, work, manner);
  const terminal: Terminal = {
    width: process.stdout.columns || WIDTH_OF_A_PIPE,
    colors: picocolors.createColors(process.stdout.isTTY === true && picocolors.isColorSupported),
  };
  process.stdout.write(`${flags.json ? JSON.stringify(output.json, null, 2) : output.text(terminal)}\n`);
  process.exitCode = output.exitCode ?? 0;
}

async function withProgress(flags: GlobalFlags, work: Work, manner: Manner): Promise<Output> {
  using progress = new Progress();
  if (manner !== "converse") progress.begin();
  return await work({
    directory: flags.C,
    config: flags.config,
    signal: manner === "compute" ? undefined : interruptionSignal(),
    onEvent: (event) => progress.show(event),
    approve: terminalApproval(flags.yes === true, (line) => progress.say(line)),
  });
}
