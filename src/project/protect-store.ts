import { appendFile, lstat, mkdir, readFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { codeOf } from "../domain/errors.js";
import { STORE_FOLDER } from "../domain/store-folder.js";
import { writeWhole } from "../files/write-whole.js";
import { GitError, git } from "../git/git.js";
import type { Repository } from "../git/repository.js";

const EXCLUDED = `/${STORE_FOLDER}/`;

/**
 * `git clean -fdx` spares a folder that is a repository, so the store gets a `.git` file that names an empty one.
 * That lies in the clone's own git folder, beside the line that keeps the store out of `git status`. In a copy of the
 * store the name leads nowhere, and the copy is an ordinary folder that ignores itself.
 *
 * Where a .gitignore rules that out, this returns a folder beyond `git clean`'s reach, in which to keep a copy.
 */
export async function protectStore({ store, common }: Repository): Promise<string | undefined> {
  const checkout = dirname(store);
  if (checkout === common || (await lstat(store)).isSymbolicLink()) return undefined;
  const empty = join(common, "mergerate");
  const exclude = join(common, "info", "exclude");
  const pointer = `gitdir: ${relative(store, empty)}\n`;
  const [excluded = "", named, head] = await Promise.all(
    [exclude, join(store, ".git"), join(empty, "HEAD")].map((path) => readFile(path, "utf8").catch(() => "")),
  );
  try {
    if (!excluded.split("\n").includes(EXCLUDED)) {
      await mkdir(dirname(exclude), { recursive: true });
      await appendFile(exclude, `${/[^\n]$/.test(excluded) ? "\n" : ""}${EXCLUDED}\n`);
    }
    if (named === pointer && head) return undefined;
    if (await isBroughtBack(checkout)) return join(common, STORE_FOLDER);
    for (const part of ["objects", "refs"]) await mkdir(join(empty, part), { recursive: true });
    writeWhole(join(empty, "config"), "[core]\nbare = true\n");
    writeWhole(join(empty, "HEAD"), "ref: refs/heads/main\n");
    writeWhole(join(store, ".git"), pointer);
  } catch (error) {
    // The git folder may be read-only, and a store that a person made a repository is safe already.
    if (!["EROFS", "EACCES", "EPERM", "EISDIR"].includes(codeOf(error) ?? "")) throw error;
  }
  return undefined;
}

/** A .gitignore outranks our line, and `git add` fails on an empty repository that is not ignored. */
async function isBroughtBack(checkout: string): Promise<boolean> {
  const question = ["check-ignore", "--no-index", "--verbose", "--non-matching", "--stdin", "-z"];
  const answer = await git(question, { cwd: checkout, input: `${STORE_FOLDER}\0` }).catch(
    (error: unknown) => {
      if (error instanceof GitError) return "";
      throw error;
    },
  );
  return answer.toString().split("\0")[2]?.startsWith("!") === true;
}
