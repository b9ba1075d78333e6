import { realpathSync } from "node:fs";
import { InputError } from "../domain/errors.js";
import { counted } from "../domain/figures.js";
import type { Results } from "../domain/results.js";
import { unknownName } from "../domain/unknown-name.js";
import { LIMITS, refuseCount } from "../formats/files/limits.js";
import { Source } from "../formats/files/source.js";
import { info, type Notice } from "../formats/notice.js";
import { combine } from "../formats/results/combine/combine.js";
import { plainTable } from "../formats/results/plain-table.js";
import type { Reading, ReadOptions, ResultsReader } from "../formats/results/reader.js";
import { columnKey } from "../formats/table/grid.js";
import { someOf } from "../formats/wording.js";
import { resultsReaders } from "./readers.js";

export interface ReadResults extends Results {
  /** Each file or folder that was read. */
  sources: { path: string; format: string }[];
  notices: Notice[];
}

/** Inside a folder, only files with these endings are opened. */
const DATA_FILE = /\.(csv|tsv|xlsx|json|jsonl|ndjson|parquet|eval)$/i;
const NEVER_RESULTS = /(^|[\\/])(node_modules|trajs|.*\.traj\.json)$/;

/** Reads files and folders of results in any known format, and joins them into one set. */
export async function readResults(paths: readonly string[], options: ReadOptions = {}): Promise<ReadResults> {
  const search = new Search(options);
  for (const path of paths) await search.add(Source.open(path, options.directory));
  checkColumns(search.found, options);
  const { results, notices } = combine(search.found);
  const sources = search.found.map(({ path, format }) => ({ path, format }));
  return { ...results, sources, notices: [...search.notices, ...notices] };
}

/** A mistyped name would otherwise pass unseen wherever the table reads without that column. */
function checkColumns(readings: Reading[], options: ReadOptions): void {
  const columns = [...new Set(readings.flatMap((reading) => reading.columns ?? []))];
  for (const name of Object.values(options.columns ?? {})) {
    if (name && !columns.map(columnKey).includes(columnKey(name))) throw unknownName("column", name, columns);
  }
}

class Search {
  readonly found: (Reading & { path: string; format: string })[] = [];
  readonly notices: Notice[] = [];
  private readonly visited = new Set<string>();
  private readonly entryFiles = new Set<string>();
  private revisits = 0;
  private trials = 0;

  constructor(private readonly options: ReadOptions) {}

  async add(source: Source): Promise<void> {
    if (!source.isFolder) {
      // What no reader knows is a table gone wrong, and that reader says how.
      if (this.isNew(source)) await this.read((await this.readerOf(source)) ?? plainTable, source);
      return;
    }
    if (!this.isNew(source)) return;
    const before = { found: this.found.length, revisits: this.revisits };
    const skipped: string[] = [];
    await this.walk(source, skipped);
    const passedOver = `${counted(skipped.length, "file")} in no known format: ${someOf(skipped)}`;
    if (this.found.length === before.found && this.revisits === before.revisits) {
      throw new InputError(
        `The folder ${source.name} holds no results${skipped.length > 0 ? `, only ${passedOver}` : ""}.`,
        "Give one of its files to see why it is not read. docs/formats.md lists the formats.",
      );
    }
    if (skipped.length > 0) this.notices.push(info(`Left out ${passedOver}.`));
  }

  private async walk(source: Source, skipped: string[]): Promise<void> {
    refuseCount(`The search that reached ${source.name}`, this.visited.size, "files", LIMITS.filesInFolder);
    const reader = await this.readerOf(source);
    if (reader) return this.read(reader, source);
    if (!source.isFolder) skipped.push(source.name);
    const children = source.children();
    // Each is let go once it is read, with the content that it holds.
    for (let child = children.shift(); child; child = children.shift()) {
      const wanted = (child.isFolder || DATA_FILE.test(child.name)) && !NEVER_RESULTS.test(child.name);
      if (wanted && this.isNew(child)) await this.walk(child, skipped);
    }
  }

  /** A file that is named twice, or reached again through a link, counts once. */
  private isNew(source: Source): boolean {
    const path = source.path.startsWith("/dev/") ? source.path : realpathSync(source.path);
    const seen = this.visited.has(path);
    if (seen) this.revisits += 1;
    this.visited.add(path);
    return !seen;
  }

  private async readerOf(source: Source): Promise<ResultsReader | undefined> {
    this.options.signal?.throwIfAborted();
    for (const reader of resultsReaders) if (await reader.recognises(source, this.options)) return reader;
    return undefined;
  }

  private async read(reader: ResultsReader, source: Source): Promise<void> {
    const reading = await reader.read(source, this.options);
    // A reader that claims a folder may come upon a file that was also named by itself.
    const entries = (reading.entries ?? []).filter(({ file }) => !this.entryFiles.has(file));
    for (const { file, trials } of entries) {
      this.entryFiles.add(file);
      this.trials += trials.length;
    }
    refuseCount(`The input up to ${source.name}`, this.trials, "trials", LIMITS.trials);
    this.found.push({ ...reading, entries, path: source.name, format: reader.format });
  }
}
