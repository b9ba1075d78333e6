import type { Variables } from "../../config/folders.js";
import type { CommandService } from "../../domain/service.js";
import type { ServiceWithPort } from "./server.js";

/** A service as `services.mjs` is told of it. `template` holds its first data, where that was made beforehand. */
export type ServiceOrder = { name: string; address: string } & (
  | CommandService
  | (ServiceWithPort & { template: string })
);

const LOG_KEPT = 4000;

/** What set-up writes to a built-in service lasts as long as the box. Any other command works on a copy. */
export function keepsData(env: Variables = {}): boolean {
  return env.MERGERATE_SETUP === "1";
}

export function notReady(name: string, log: string): string {
  return `The service ${JSON.stringify(name)} did not become ready:\n${log.slice(-LOG_KEPT)}\n`;
}
