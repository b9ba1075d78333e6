import { copyFile, mkdir, readdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { nulSeparated } from "../git/git.js";
import type { Repository } from "../git/repository.js";
import { ownGit } from "./git-folder.js";

/** Files that may hold secrets in any of their versions. */
export interface Secretive {
  globs: string[];
  withoutSecrets(path: string, text: string): string;
}

/** Takes those secrets out of a history that we have just written. Its commits keep their hashes. */
export async function withholdSecrets(folder: string, files: Secretive, source: Repository): Promise<void> {
  const git = async (args: string[], input = ""): Promise<string> =>
    (await ownGit(folder, source, args, { input, env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: "" } }))
      .toString()
      .trim();
  const cleaned = await cleanedVersions(folder, files, source);
  if (cleaned.size === 0) return;

  const packs = join(folder, "objects", "pack");
  const old = await readdir(packs);
  const revisions = ["HEAD", ...[...cleaned.keys()].map((blob) => `^${blob}`)];
  await git(
    ["pack-objects", "--revs", "--quiet", "--window=0", join(packs, "pack")],
    `${revisions.join("\n")}\n`,
  );
  await Promise.all(old.map((name) => rm(join(packs, name))));

  const loose = (blob: string): string => join(folder, "objects", blob.slice(0, 2), blob.slice(2));
  for (const [blob, text] of cleaned) {
    const replacement = await git(["hash-object", "-w", "--stdin"], text);
    await git(["update-ref", `refs/replace/${blob}`, replacement]);
    // Git reads the replacement, but makes no commit unless something lies under the old name too.
    await mkdir(dirname(loose(blob)), { recursive: true });
    await copyFile(loose(replacement), loose(blob));
  }
}

/** By blob, the text of each version that held a secret. */
export async function cleanedVersions(
  folder: string,
  files: Secretive,
  source: Repository,
): Promise<Map<string, string>> {
  const log = [
    "log",
    "--format=",
    "--raw",
    "-z",
    "-m",
    "--full-history",
    "--no-abbrev",
    "--no-renames",
    "--diff-filter=d",
  ];
  const fields = nulSeparated(
    await ownGit(folder, source, [...log, "--", ...files.globs.map((glob) => `:(glob)${glob}`)]),
  );
  const versions = fields.flatMap((field, at) => {
    const [, mode = "", , blob = ""] = field.split(" ");
    // Links and submodules have no text of their own.
    return at % 2 === 0 && mode.startsWith("100") ? [[blob, fields[at + 1] ?? ""] as const] : [];
  });
  const cleaned = new Map<string, string>();
  await Promise.all(
    [...new Map(versions)].map(async ([blob, path]) => {
      const text = await source.texts.read(blob);
      const clean = files.withoutSecrets(path, text);
      if (clean !== text) cleaned.set(blob, clean);
    }),
  );
  return cleaned;
}
