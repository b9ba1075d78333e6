import { posix } from "node:path";
import { INSIDE } from "../domain/inside.js";
import type { Recipe } from "../domain/recipe.js";
import type { Services } from "../domain/service.js";
import type { Box, Exit } from "../sandbox/sandbox.js";
import { quoted } from "../toolchains/shell.js";
import { runStep, type StepSettings } from "./run-step.js";
import type { StepLog } from "./step-log.js";

type Setup = Pick<Recipe, "setup" | "services">;

/** What a command with this variable writes to a built-in service is there for the box's later commands. */
export const KEEPING_DATA = { MERGERATE_SETUP: "1" };

/**
 * Runs every step, and returns the exit of the first that failed. One that names a file of the human's fix fails
 * under any other solution, and must not keep the rest from running.
 */
export async function runSetup(
  box: Box,
  { setup = [], services }: Setup,
  settings: StepSettings,
  log: StepLog,
): Promise<Exit | undefined> {
  const exits: Exit[] = [];
  for (const step of setup)
    exits.push(
      await runStep(box, step, { ...settings, services, env: { ...settings.env, ...KEEPING_DATA } }, log),
    );
  return exits.find((exit) => exit.code !== 0 || exit.stoppedAt);
}

/** A service that the user's own command starts is empty each time, so set-up has to follow every start. */
export function repeatsSetup({ setup = [], services = {} }: Setup): boolean {
  return setup.length > 0 && Object.values(services).some((service) => "start" in service);
}

/** The services of a command that comes after set-up. Where set-up is repeated, it is the last of them. */
export function servicesAfterSetup(recipe: Setup): Services {
  const { setup = [], services = {} } = recipe;
  if (!repeatsSetup(recipe)) return services;
  const done = '"$SERVICE_DIR/done"';
  const steps = setup.map(({ command, cwd }) =>
    quoted("sh", "-c", `cd "$0" || exit\n${command}`, posix.join(INSIDE.workspace, cwd)),
  );
  return {
    ...services,
    "(setup)": { start: [...steps, `touch ${done}`].join("\n"), ready: `test -e ${done}` },
  };
}
