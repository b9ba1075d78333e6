import parseDiff from "parse-diff";

export interface DiffLine {
  text: string;
  /** Of an added line, in the file after the change. */
  number: number;
  kind: "added" | "removed" | "context";
}

export interface FileDiff {
  path: string;
  /** Hashes. Undefined where the file is absent, or the diff does not say. */
  blobBefore: string | undefined;
  blobAfter: string | undefined;
  hunks: DiffLine[][];
}

const KINDS = { add: "added", del: "removed", normal: "context" } as const;
/** A longer line is generated, and tells nothing of what a person decided. */
const LONGEST_LINE = 2000;

export function filesOf(diff: string): FileDiff[] {
  return parseDiff(diff).map((file) => ({
    path: (file.deleted ? file.from : file.to) ?? "",
    blobBefore: blobAt(0, file),
    blobAfter: blobAt(1, file),
    hunks: file.chunks.map(({ changes }) =>
      changes
        .filter(({ content }) => !content.startsWith("\\"))
        .map((change) => ({
          kind: KINDS[change.type],
          text: change.content.slice(1, LONGEST_LINE),
          number: change.type === "add" ? change.ln : 0,
        })),
    ),
  }));
}

function blobAt(side: number, { index }: parseDiff.File): string | undefined {
  const hash = index?.[0]?.split("..")[side];
  return hash === undefined || /^0+$/.test(hash) ? undefined : hash;
}

export function linesOf(files: FileDiff[], ...kinds: DiffLine["kind"][]): string[] {
  return files
    .flatMap(({ hunks }) => hunks.flat())
    .flatMap(({ kind, text }) => (kinds.includes(kind) ? text : []));
}
