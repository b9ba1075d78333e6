import { posix } from "node:path";
import { INSIDE } from "../domain/inside.js";
import type { Step } from "../domain/recipe.js";
import type { Box, Command, Exit } from "../sandbox/sandbox.js";
import type { StepLog } from "./step-log.js";

export type StepSettings = Pick<Command, "env" | "path" | "services" | "timeoutSeconds" | "signal">;

export async function runStep(box: Box, step: Step, settings: StepSettings, log: StepLog): Promise<Exit> {
  log.begin(step, settings.services);
  const exit = await box.run({
    ...settings,
    // The shell changes folder, because a patch may have removed it, and that must not look like our fault.
    argv: ["sh", "-c", `cd "$0" || exit\n${step.command}`, posix.join(INSIDE.workspace, step.cwd)],
    cwd: INSIDE.workspace,
    onOutput: (chunk) => log.add(chunk),
  });
  log.end(exit);
  return exit;
}

/** Runs steps until one fails, and returns that one's exit. */
export async function runSteps(
  box: Box,
  steps: Step[],
  settings: StepSettings,
  log: StepLog,
): Promise<Exit | undefined> {
  for (const step of steps) {
    const exit = await runStep(box, step, settings, log);
    if (exit.code !== 0 || exit.stoppedAt) return exit;
  }
  return undefined;
}
