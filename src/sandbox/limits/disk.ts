import { execa } from "execa";
import type { Limits } from "../../domain/limits.js";
import type { Gauge } from "./gauge.js";

const SHORTEST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 10_000;
/** A walk is costly, so the next one waits until a fast disk could have filled the room that is left. */
const MEGABYTES_PER_MS = 1;

/** Counts the files changed since `marker` was, so that a full download cache is not held against an install. */
export function diskGauge(folders: string[], marker: string, limits: Limits): Gauge {
  const nextLook = (usedMb: number): number => {
    const fillingMs = (limits.diskMb - usedMb) / MEGABYTES_PER_MS;
    return performance.now() + Math.max(SHORTEST_PAUSE_MS, Math.min(LONGEST_PAUSE_MS, fillingMs));
  };
  let due = nextLook(0);
  return async (signal) => {
    if (performance.now() < due) return undefined;
    const usedMb = await megabytesChanged(folders, marker, signal);
    due = nextLook(usedMb);
    return usedMb > limits.diskMb ? "disk" : undefined;
  };
}

async function megabytesChanged(folders: string[], marker: string, signal: AbortSignal): Promise<number> {
  const search = [...folders, "-type", "f", "-cnewer", marker, "-exec", "du", "-k", "{}", "+"];
  // Files come and go during the walk, and `find` fails for each that it misses.
  const walk = execa("find", search, {
    reject: false,
    buffer: false,
    stderr: "ignore",
    cancelSignal: signal,
  });
  let kilobytes = 0;
  for await (const line of walk) kilobytes += Number(/^(\d+)\t/.exec(line)?.[1] ?? 0);
  return kilobytes / 1024;
}
