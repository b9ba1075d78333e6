import { expect } from "vitest";
import { mergerate } from "./cli.js";

const HEAP_MB = 256;
/** Generous, since the machine may be loaded. Work that grows with the square of a huge input takes far longer. */
const SECONDS = 120;

/** Runs the built CLI with a small heap, and kills it if it takes long. */
export async function mergerateCapped(place, args, { heapMb = HEAP_MB, env = {} } = {}) {
  const running = mergerate(place, args, { env: { ...env, NODE_OPTIONS: `--max-old-space-size=${heapMb}` } });
  const timer = setTimeout(() => running.kill("SIGKILL"), SECONDS * 1000);
  try {
    return await running;
  } finally {
    clearTimeout(timer);
  }
}

/** The command refuses its input with this message, within the caps. */
export async function expectRefusal(place, args, message, options) {
  const { exitCode, stderr } = await mergerateCapped(place, args, options);
  expect(stderr.replace(/\s+/g, " ")).toContain(message);
  expect(exitCode).toBe(2);
}
