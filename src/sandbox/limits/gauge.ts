import { setTimeout as sleep } from "node:timers/promises";
import type { Exit } from "../sandbox.js";

export type Limit = NonNullable<Exit["stoppedAt"]>;

/** Looks once at a running command, and names the limit that it is past. */
export type Gauge = (signal: AbortSignal) => Promise<Limit | undefined>;

export const MEGABYTE = 1024 * 1024;

const PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;
/** A gauge that is slow to read is read less often, so that watching takes little from the command. */
const REST_FACTOR = 20;

/** Reads a gauge until it names a limit. Rejects when the signal says that the command is over. */
export async function watch(gauge: Gauge, signal: AbortSignal): Promise<Limit> {
  for (let pause = PAUSE_MS; ; ) {
    await sleep(pause, undefined, { signal });
    const began = performance.now();
    const limit = await gauge(signal);
    if (limit) return limit;
    pause = Math.min(LONGEST_PAUSE_MS, Math.max(PAUSE_MS, (performance.now() - began) * REST_FACTOR));
  }
}
