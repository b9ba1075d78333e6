import { mkdtemp, readdir, rename, rm, rmdir } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { codeOf, InputError } from "../domain/errors.js";
import type { Counts, ExportSelection } from "../exchange/format.js";
import { findFormat } from "../exchange/formats.js";
import { makeFolder } from "../files/make-folder.js";
import type { CommonOptions } from "../project/context.js";
import { openAlone } from "../project/open.js";

export interface ExportOptions extends CommonOptions, ExportSelection {
  format: string;
  /** A file or folder that does not exist yet, or an empty folder. */
  out: string;
}

export interface Exchanged {
  format: string;
  path: string;
  counts: Counts;
}

/** Writes another tool's files. They appear whole or not at all, and replace nothing. */
export async function exportTo(options: ExportOptions): Promise<Exchanged> {
  const format = findFormat(options.format);
  using project = await openAlone(options);
  const path = resolve(project.directory, options.out);
  const occupant = await occupantOf(path);
  if (occupant === "something")
    throw new InputError(
      `${JSON.stringify(options.out)} already exists.`,
      "Give --out a new path, or delete what is there.",
    );
  await makeFolder(dirname(path));
  const staging = await mkdtemp(join(dirname(path), ".mergerate-export-"));
  try {
    const staged = join(staging, basename(path));
    const counts = await format.export(project, staged, options);
    if (occupant === "empty folder") await rmdir(path);
    await rename(staged, path);
    return { format: format.name, path, counts };
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function occupantOf(path: string): Promise<"nothing" | "empty folder" | "something"> {
  try {
    return (await readdir(path)).length === 0 ? "empty folder" : "something";
  } catch (error) {
    return codeOf(error) === "ENOENT" ? "nothing" : "something";
  }
}
