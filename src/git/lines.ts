import { nulSeparated } from "./git.js";
import type { Repository } from "./repository.js";

export interface Span {
  base: string;
  commit: string;
}

/** A file's lines on both sides of a change, as `bareLine` gives them and without the empty ones. */
export interface FileLines {
  path: string;
  before: string[];
  after: string[];
}

/** More files than this say nothing new about which change it is. */
const MOST_FILES = 100;
const LARGEST_FILE = 1024 ** 2;

/** A line without what formatters change. */
export function bareLine(line: string): string {
  return line.replace(/[\s"'`,;]+/g, "");
}

/** Those of `paths` that the span changes. */
export async function linesOf(span: Span, paths: string[], repository: Repository): Promise<FileLines[]> {
  const wanted = new Set(paths);
  const fields = nulSeparated(
    await repository.git(["diff-tree", "-r", "-z", "--no-renames", span.base, span.commit]),
  );
  const files = fields
    .flatMap((path, at) => {
      if (at % 2 === 0 || !wanted.has(path)) return [];
      const [, , before = "", after = ""] = (fields[at - 1] ?? "").split(" ");
      return [{ path, before, after }];
    })
    .slice(0, MOST_FILES);
  const blobs = files.flatMap(({ before, after }) => [before, after]);
  const answer = await repository.git(["cat-file", "--batch-check=%(objectsize)"], blobs.join("\n"));
  const sizes = answer.toString().split("\n").map(Number);
  const read = async (at: number): Promise<string[]> => {
    const [blob = "", size = Number.NaN] = [blobs[at], sizes[at]];
    if (/^0+$/.test(blob)) return [];
    // A huge file, or a submodule, is one line: its hash.
    if (!(size <= LARGEST_FILE)) return [blob];
    return (await repository.texts.read(blob)).split("\n").map(bareLine).filter(Boolean);
  };
  const lines = await Promise.all(blobs.map((_, at) => read(at)));
  return files.map(({ path }, at) => ({ path, before: lines[2 * at] ?? [], after: lines[2 * at + 1] ?? [] }));
}

/** The lines that `lines` has more often than `others`. */
export function surplus(lines: string[], others: string[]): string[] {
  const left = new Map<string, number>();
  for (const line of others) left.set(line, (left.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const count = left.get(line) ?? 0;
    left.set(line, count - 1);
    return count <= 0;
  });
}
