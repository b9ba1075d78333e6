import { writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError, isDiskFull, messageOf } from "../domain/errors.js";
import { makeFolder } from "./make-folder.js";

/** Writes a file that the user named, and makes its folder. */
export async function writeOutput(path: string, text: string | string[]): Promise<void> {
  try {
    await makeFolder(dirname(path));
    await writeFile(path, text);
  } catch (error) {
    if (isDiskFull(error)) throw error;
    throw new InputError(
      `Cannot write ${JSON.stringify(path)}: ${messageOf(error)}`,
      "Name a file that you may write.",
    );
  }
}
