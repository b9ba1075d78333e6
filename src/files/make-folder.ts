import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { codeOf } from "../domain/errors.js";

/**
 * Makes a folder that the user named, and those above it. Node's `recursive` never returns where a folder that
 * exists answers ENOENT, as /proc does.
 */
export async function makeFolder(path: string): Promise<void> {
  if (existsSync(path) || dirname(path) === path) return;
  await makeFolder(dirname(path));
  await mkdir(path).catch((error: unknown) => {
    if (codeOf(error) !== "EEXIST") throw error;
  });
}
