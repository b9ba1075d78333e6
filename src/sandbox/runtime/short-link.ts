import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../domain/digest.js";
import { codeOf, MergerateError } from "../../domain/errors.js";

/** A short name without spaces that leads to `path`. It is the same every time, since installs record it. */
export function shortLink(path: string): string {
  const folder = `/tmp/mergerate-${process.getuid?.()}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = lstatSync(folder);
  if (!found.isDirectory() || found.uid !== process.getuid?.()) {
    throw new MergerateError(`${JSON.stringify(folder)} is not a folder of yours.`, "Have it removed.");
  }
  for (const old of readdirSync(folder).map((name) => join(folder, name))) {
    if (!existsSync(old)) rmSync(old, { force: true });
  }
  const link = join(folder, digest(path).slice(0, 12));
  try {
    symlinkSync(path, link);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
  return link;
}
