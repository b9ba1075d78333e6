import type { ReadOptions } from "../formats/results/reader.js";
import type { Context } from "../project/context.js";
import { type ReadResults, readResults } from "./read-results.js";

export interface SourceOptions extends Pick<ReadOptions, "columns" | "sheet" | "scorer" | "split"> {
  /** Files or folders of results, in any known format. */
  sources: string[];
}

/** Reads the files that a command was given, and passes on what the readers noticed. */
export async function readSources(context: Context, options: SourceOptions): Promise<ReadResults> {
  const { directory, signal, emit } = context;
  const results = await readResults(options.sources, { ...options, directory, signal });
  for (const notice of results.notices) emit({ type: "notice", ...notice });
  return results;
}
