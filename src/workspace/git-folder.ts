import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { git } from "../git/git.js";
import type { Repository } from "../git/repository.js";

/** Outranks every .gitattributes, so that files keep their bytes on the way out of git and back in. */
const NO_CONVERSION = "* -text -eol -filter -ident -working-tree-encoding !diff\n";

/** Starts a git folder from nothing. Unlike `git init`, this copies no hook or template of the user's. */
export async function createGitFolder(folder: string, source: Repository, settings: string): Promise<void> {
  await Promise.all(
    ["objects/pack", "refs/heads", "info"].map((part) => mkdir(join(folder, part), { recursive: true })),
  );
  const format =
    source.objectFormat === "sha1"
      ? "[core]\nrepositoryformatversion = 0\n"
      : `[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = ${source.objectFormat}\n`;
  await Promise.all([
    writeFile(join(folder, "HEAD"), "ref: refs/heads/main\n"),
    // A sandbox may see other owners and inodes than the host, which must not make every file look changed.
    writeFile(join(folder, "config"), `${format}[core]\nbare = false\ncheckStat = minimal\n${settings}`),
    writeFile(join(folder, "info", "attributes"), NO_CONVERSION),
  ]);
}

export interface OwnGitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
}

/** Runs git on a folder of ours, without the user's configuration. It borrows objects by a variable, which leaves no trace. */
export function ownGit(
  folder: string,
  source: Repository,
  args: string[],
  options: OwnGitOptions = {},
): Promise<Buffer> {
  return git(args, {
    cwd: options.env?.GIT_WORK_TREE ?? folder,
    input: options.input,
    env: { ...ownVariables(folder, source), ...options.env },
  });
}

export function ownVariables(folder: string, source: Repository): Record<string, string> {
  return {
    GIT_DIR: folder,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: source.alternates,
    GIT_CONFIG_NOSYSTEM: "1",
    HOME: folder,
    XDG_CONFIG_HOME: folder,
  };
}
