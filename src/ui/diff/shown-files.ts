import { structuredPatch } from "diff";
import { sentences } from "../../domain/phrases.js";
import { type Binary, binariesIn } from "./binaries.js";
import { type DiffFile, NO_LINES, parsedFiles, withinLimit } from "./files.js";

/** Git's own threshold for a rename. */
const LEAST_ALIKE = 0.5;
/** Past this many pairs of a deleted and an added file, only files that moved unchanged are found. */
const MOST_PAIRS = 10_000;
const MOST_EDITS = 2000;

/** A patch as a pull request shows it: with renames, line endings and the sizes of binary files. */
export function shownFiles(patch: string, mostLines: number): DiffFile[] {
  const binaries = binariesIn(patch);
  const files = parsedFiles(patch).map((file) => {
    const binary = file.hunks.length === 0 ? binaries.get(file.path) : undefined;
    const remark = sentences(file.remark !== NO_LINES && file.remark, binary?.sizes).join(" ");
    return { ...file, remark: remark || (file.remark && "An empty file.") };
  });
  return withinLimit(withRenames(files, binaries), mostLines);
}

interface Whole {
  file: DiffFile;
  text: string;
  lines: Set<string>;
}

/** Patches are stored without renames, so that equal changes are equal bytes. */
function withRenames(files: DiffFile[], binaries: Map<string, Binary>): DiffFile[] {
  const wholes = (status: DiffFile["status"]): Whole[] =>
    files
      .filter((file) => file.status === status)
      .map((file) => {
        const text = file.hunks.length > 0 ? textOf(file) : (binaries.get(file.path)?.blob ?? "");
        return { file, text, lines: new Set(text.split(/\r?\n/).filter((line) => line.trim())) };
      })
      .filter(({ text }) => text !== "");
  const [deleted, added] = [wholes("deleted"), wholes("added")];
  const byText = new Map(added.map((whole) => [whole.text, whole]));
  const pairs = deleted.flatMap((from) =>
    (deleted.length * added.length <= MOST_PAIRS ? added : [byText.get(from.text) ?? []].flat())
      .map((to) => ({ from, to, alike: likeness(from, to) }))
      .filter(({ to, alike }) => alike >= LEAST_ALIKE && from.file.path !== to.file.path),
  );
  const left = new Set(files);
  for (const { from, to } of pairs.sort((a, b) => b.alike - a.alike)) {
    const file = left.has(from.file) && left.has(to.file) && renamed(from, to);
    if (!file) continue;
    left.delete(from.file);
    left.delete(to.file);
    left.add(file);
  }
  return [...left];
}

function textOf({ hunks }: DiffFile): string {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const text = lines.flatMap((line) => (line.startsWith("\\") ? [] : line.slice(1))).join("\n");
  return lines.at(-1)?.startsWith("\\") ? text : `${text}\n`;
}

function likeness(from: Whole, to: Whole): number {
  const shared = [...from.lines].filter((line) => to.lines.has(line)).length;
  return from.text === to.text ? Number.MAX_VALUE : shared / Math.max(from.lines.size, to.lines.size);
}

function renamed(from: Whole, to: Whole): DiffFile | undefined {
  const options = { context: 3, maxEditLength: MOST_EDITS };
  const change = structuredPatch("", "", from.text, to.text, undefined, undefined, options);
  if (!change) return undefined;
  const [was, is] = [from.file.remark, to.file.remark];
  return {
    path: to.file.path,
    from: from.file.path,
    status: "renamed",
    hunks: change.hunks.map(({ oldStart, lines }) => ({ oldStart, lines })),
    remark: was && was !== is ? `Before: ${was} Now: ${is ?? "An ordinary file."}` : is,
  };
}
