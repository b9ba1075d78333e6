#!/usr/bin/env node
import { CommanderError } from "commander";
import { createProgram } from "./program.js";

async function exitStatusOf(error: unknown): Promise<number> {
  // Commander has printed its own message, or the help or version that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const { reportFailure } = await import("./failure.js");
  return reportFailure(error);
}

// A reader that stops early, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});
// Nor may a lost line of progress end trials that are being paid for.
process.stderr.on("error", () => {});

// Work that waits for ever on nothing lets Node exit by itself, which must not pass for success.
let hasEnded = false;
process.on("beforeExit", () => {
  if (!hasEnded) process.exitCode = 1;
});

createProgram()
  .parseAsync()
  .catch(async (error: unknown) => {
    process.exitCode = await exitStatusOf(error);
  })
  .finally(() => {
    hasEnded = true;
  });
