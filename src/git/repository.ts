import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { digest } from "../domain/digest.js";
import { InputError } from "../domain/errors.js";
import { STORE_FOLDER } from "../domain/store-folder.js";
import { writeWhole } from "../files/write-whole.js";
import { BlobTexts } from "./blob-texts.js";
import { GitError, git, nulSeparated } from "./git.js";
import { FILE_MODE, type Snapshot, type TreeEntry } from "./snapshot.js";

/** A git repository that we only read, with the objects that its store holds. */
export class Repository {
  readonly texts: BlobTexts;
  /** The folder of its store, which all its worktrees share. */
  readonly store: string;
  /** Whether the clone itself is shallow. */
  readonly isShallow: boolean;
  private cuts: string[];
  private cutsFile: string | undefined;

  private constructor(
    readonly root: string,
    /** The git folder that its worktrees share. */
    readonly common: string,
    readonly objects: string,
    readonly objectFormat: string,
  ) {
    this.texts = new BlobTexts((args, input) => this.git(args, input));
    // A bare repository has no main checkout, and a submodule's may be removed like any other.
    this.store = join(basename(common) === ".git" ? dirname(common) : common, STORE_FOLDER);
    this.cuts = textOf(join(common, "shallow")).split("\n").filter(Boolean);
    this.isShallow = this.cuts.length > 0;
  }

  /** Where the tasks' commits are kept, since the repository may lose them and is never given ours. */
  get storedObjects(): string {
    return join(this.store, "objects");
  }

  /** Every folder of objects, as git takes them in GIT_ALTERNATE_OBJECT_DIRECTORIES. */
  get alternates(): string {
    const folders = [this.objects, ...(existsSync(this.storedObjects) ? [this.storedObjects] : [])];
    return folders.map((folder) => JSON.stringify(folder)).join(":");
  }

  /** The root of every worktree, this one included. */
  get checkouts(): string[] {
    const list = join(this.common, "worktrees");
    const linked = (existsSync(list) ? readdirSync(list) : []).flatMap((name) => {
      const gitFile = textOf(join(list, name, "gitdir")).trim();
      return gitFile ? [dirname(resolve(list, name, gitFile))] : [];
    });
    // A folder that was deleted by hand stays on the list, and another repository may have taken its place.
    const present = linked.filter((root) => {
      const gitFolder = textOf(join(root, ".git")).replace("gitdir:", "").trim();
      return dirname(resolve(root, gitFolder)) === list;
    });
    return [...new Set([this.root, dirname(this.store), ...present])];
  }

  /** The commits at which the history ends, since their parents are absent. */
  get shallow(): readonly string[] {
    return this.cuts;
  }

  static async open(directory: string): Promise<Repository> {
    if (!(await stat(directory).catch(() => undefined))?.isDirectory()) {
      throw new InputError(`There is no folder ${JSON.stringify(directory)}.`, "Check the path given to -C.");
    }
    const question = ["--show-toplevel", "--git-common-dir", "--git-path", "objects", "--show-object-format"];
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
    const [root = "", common = "", objects = "", objectFormat = ""] = answer.toString().split("\n");
    return new Repository(root, common, objects, objectFormat);
  }

  /** For commands that also work outside a repository. */
  static find(directory: string): Promise<Repository | undefined> {
    return Repository.open(directory).catch((error: unknown) => {
      if (error instanceof InputError) return undefined;
      throw error;
    });
  }

  /** Runs a git command that reads. */
  git(args: string[], input?: string | Uint8Array): Promise<Buffer> {
    return git(args, { cwd: this.root, input, env: this.variables });
  }

  /** What makes a git command see the store's objects, and stop where the history does. */
  get variables(): Record<string, string> {
    return {
      GIT_ALTERNATE_OBJECT_DIRECTORIES: this.alternates,
      ...(this.cutsFile && { GIT_SHALLOW_FILE: this.cutsFile }),
    };
  }

  /** Ends the history at these commits, as a shallow clone does, where git would otherwise fail. */
  cutAt(commits: string[]): void {
    if (commits.every((commit) => this.cuts.includes(commit))) return;
    this.cuts = [...new Set([...this.cuts, ...commits])].sort();
    this.cutsFile = join(this.store, "shallow", digest(this.cuts));
    if (!existsSync(this.cutsFile)) writeWhole(this.cutsFile, `${this.cuts.join("\n")}\n`);
  }

  /** Those of the objects that neither the repository nor its store has. */
  async lacks(hashes: string[]): Promise<Set<string>> {
    if (hashes.length === 0) return new Set();
    const answer = await this.git(["cat-file", "--batch-check=%(objectname)"], `${hashes.join("\n")}\n`);
    const present = new Set(answer.toString().split("\n"));
    return new Set(hashes.filter((hash) => !present.has(hash)));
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

function textOf(path: string): string {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : "";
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
