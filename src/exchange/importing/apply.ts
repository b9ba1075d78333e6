import { isDiskFull } from "../../domain/errors.js";
import { GitError } from "../../git/git.js";
import type { Staging } from "../../workspace/staging.js";

/** Git ends its own lines with a line feed alone, so a return here was added on the way. */
const CONVERTED_HEADER = /^\+\+\+ [^\n]*\r\n/m;

/** Stages a patch that was made elsewhere, and may have been saved on Windows. Returns git's complaint, if any. */
export async function applyForeign(staging: Staging, patch: Buffer): Promise<string | undefined> {
  const text = patch.toString("latin1");
  const restored = CONVERTED_HEADER.test(text) && Buffer.from(text.replaceAll("\r\n", "\n"), "latin1");
  if (restored && (await complaintOf(staging, restored)) === undefined) return undefined;
  // The files themselves may have Windows' line endings.
  return complaintOf(staging, patch);
}

async function complaintOf(staging: Staging, patch: Buffer): Promise<string | undefined> {
  try {
    await staging.apply(patch);
    return undefined;
  } catch (error) {
    if (error instanceof GitError && !isDiskFull(error)) return error.message;
    throw error;
  }
}
