import { INSIDE } from "../domain/inside.js";
import type { Service } from "../domain/recipe.js";

/** The command, run once the services are ready. It exits with `SERVICE_FAILED` if one never is. */
export function withServices(services: Record<string, Service>, argv: string[]): string[] {
  if (Object.keys(services).length === 0) return argv;
  return ["node", `${INSIDE.programs}/services.mjs`, JSON.stringify(services), ...argv];
}
