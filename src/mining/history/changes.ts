import { nulSeparated } from "../../git/git.js";
import type { Span } from "../../git/lines.js";
import type { Repository } from "../../git/repository.js";
import { FILE_MODE } from "../../git/snapshot.js";
import type { ChangedFile } from "../split.js";

/** One entry of git's raw diff format: `:MODE MODE HASH HASH STATUS`, then the path. */
export function changedFile(entry: string, path: string): ChangedFile {
  const [oldMode, newMode, before, after] = entry.slice(entry.indexOf(":") + 1).split(" ");
  return {
    path,
    before: Number(oldMode) === 0 ? undefined : before,
    after: Number(newMode) === 0 ? undefined : after,
    isSubmodule: oldMode === FILE_MODE.submodule || newMode === FILE_MODE.submodule,
  };
}

export async function changedFiles({ base, commit }: Span, repository: Repository): Promise<ChangedFile[]> {
  const fields = nulSeparated(await repository.git(["diff-tree", "-r", "-z", "--no-renames", base, commit]));
  return fields.flatMap((entry, at) => (at % 2 === 0 ? [changedFile(entry, fields[at + 1] ?? "")] : []));
}

/** For each span, how many lines of its `code` it adds or removes. */
export async function linesChanged(
  spans: (Span & { code: string[] })[],
  repository: Repository,
): Promise<number[]> {
  const input = spans.map(({ base, commit }) => `${commit} ${base}\n`).join("");
  const output = await repository.git(
    ["diff-tree", "--stdin", "--always", "-r", "-z", "--no-renames", "--numstat"],
    input,
  );
  // Each span's output is its commit's hash, and then a line for each file.
  const counts: { code: Set<string>; lines: number }[] = [];
  for (const field of nulSeparated(output)) {
    const [, added, removed, path = ""] = /^(\S+)\t(\S+)\t(.*)$/s.exec(field) ?? [];
    const current = counts.at(-1);
    if (added === undefined) counts.push({ code: new Set(spans[counts.length]?.code), lines: 0 });
    // A binary file's counts are dashes.
    else if (current?.code.has(path)) current.lines += Number(added) + Number(removed) || 0;
  }
  return counts.map(({ lines }) => lines);
}
