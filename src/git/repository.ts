import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../domain/errors.js";
import { STORE_FOLDER } from "../domain/store-folder.js";
import { BlobTexts } from "./blob-texts.js";
import { GitError, git, nulSeparated } from "./git.js";
import { FILE_MODE, type Snapshot, type TreeEntry } from "./snapshot.js";

/** A git repository that we only read. */
export class Repository {
  readonly texts: BlobTexts;

  private constructor(
    readonly root: string,
    /** The folder of its objects, which a linked worktree keeps elsewhere. */
    readonly objects: string,
    readonly objectFormat: string,
  ) {
    this.texts = new BlobTexts((args, input) => this.git(args, input));
  }

  /** Where the commits that we make for imported tasks lie, since the repository itself is never written. */
  get importedObjects(): string {
    return join(this.root, STORE_FOLDER, "objects");
  }

  /** Every folder of objects, as git takes them in GIT_ALTERNATE_OBJECT_DIRECTORIES. */
  get alternates(): string {
    const folders = [this.objects, ...(existsSync(this.importedObjects) ? [this.importedObjects] : [])];
    return folders.map((folder) => JSON.stringify(folder)).join(":");
  }

  static async open(directory: string): Promise<Repository> {
    if (!(await stat(directory).catch(() => undefined))?.isDirectory()) {
      throw new InputError(`There is no folder ${JSON.stringify(directory)}.`, "Check the path given to -C.");
    }
    const question = ["--show-toplevel", "--git-path", "objects", "--show-object-format"];
    const answer = await git(["rev-parse", "--path-format=absolute", ...question], { cwd: directory }).catch(
      (error: unknown) => {
        if (!(error instanceof GitError)) throw error;
        const cause = /not a git repository/.test(error.message) ? "" : ` (${error.message})`;
        throw new InputError(
          `${JSON.stringify(directory)} is not a git repository with a working tree${cause}.`,
          "Run mergerate in a clone of your repository, name one with -C DIR, or try `mergerate demo`.",
        );
      },
    );
    const [root = "", objects = "", objectFormat = ""] = answer.toString().split("\n");
    return new Repository(root, objects, objectFormat);
  }

  /** Runs a git command that reads. */
  git(args: string[], input?: string | Uint8Array): Promise<Buffer> {
    return git(args, { cwd: this.root, input, env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: this.alternates } });
  }

  blob(hash: string): Promise<Buffer> {
    return this.git(["cat-file", "blob", hash]);
  }

  async snapshot(commit: string): Promise<Snapshot> {
    const files = new Map<string, TreeEntry>();
    for (const line of nulSeparated(await this.git(["ls-tree", "-r", "-z", "--full-tree", commit]))) {
      const tab = line.indexOf("\t");
      const [mode = "", , blob = ""] = line.slice(0, tab).split(" ");
      files.set(line.slice(tab + 1), { mode, blob });
    }
    const read = async (path: string): Promise<string | undefined> => {
      const entry = files.get(path);
      if (!entry || entry.mode === FILE_MODE.submodule) return undefined;
      return this.texts.read(entry.blob);
    };
    return { commit, files, read };
  }

  /** The change from one commit to another as a patch, limited to `paths` where they are given. */
  async diff(from: string, to: string, paths?: string[]): Promise<Buffer> {
    if (paths?.length === 0) return Buffer.alloc(0);
    const literal = (paths ?? []).map((path) => `:(literal)${path}`);
    return this.git(["diff-tree", "-r", ...PATCH_FORMAT, from, to, "--", ...literal]);
  }
}

/** Every patch of ours has this form, whatever the user's git configuration says, so equal changes are equal bytes. */
export const PATCH_FORMAT = [
  "-p",
  "--binary",
  "--full-index",
  "--no-renames",
  "--no-ext-diff",
  "--no-textconv",
];
