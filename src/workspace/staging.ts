import { BlobTexts } from "../git/blob-texts.js";
import { nulSeparated } from "../git/git.js";
import { PATCH_FORMAT, type Repository } from "../git/repository.js";
import { FILE_MODE, type Snapshot, type TreeEntry } from "../git/snapshot.js";
import { createGitFolder, ownGit } from "./git-folder.js";

/** A file's name: as text to reason about, and as bytes, which need not be UTF-8, to give back to git. */
export interface FileName {
  path: string;
  bytes: Buffer;
}

/** What a file should be. Without an entry, it is removed. */
export interface Placement extends FileName {
  entry: TreeEntry | undefined;
}

export interface Difference extends FileName {
  staged: TreeEntry | undefined;
  other: TreeEntry | undefined;
}

/**
 * A git index of our own. Trees are composed here, where a symlink is only data, and written out once, so that
 * nothing on the host ever follows a path that a patch has laid.
 */
export class Staging {
  private constructor(
    readonly folder: string,
    private readonly source: Repository,
  ) {}

  static async create(folder: string, source: Repository, commit: string): Promise<Staging> {
    await createGitFolder(folder, source, "");
    const staging = new Staging(folder, source);
    await staging.reset(commit);
    return staging;
  }

  async reset(tree: string): Promise<void> {
    await this.git(["read-tree", tree]);
  }

  async apply(patch: Buffer): Promise<void> {
    if (patch.length > 0) await this.git(["apply", "--cached", "--whitespace=nowarn", "-"], patch);
  }

  async place(placements: Placement[]): Promise<void> {
    if (placements.length === 0) return;
    const absent = { mode: "0", blob: "0".repeat(this.source.objectFormat === "sha1" ? 40 : 64) };
    const lines = placements.flatMap(({ bytes, entry = absent }) => [
      Buffer.from(`${entry.mode} ${entry.blob}\t`),
      bytes,
      Buffer.alloc(1),
    ]);
    await this.git(["update-index", "-z", "--index-info"], Buffer.concat(lines));
  }

  async differencesFrom(tree: string): Promise<Difference[]> {
    const fields = nulSeparated(
      await this.git(["diff-index", "--cached", "-z", "--no-renames", tree]),
      "latin1",
    );
    const differences: Difference[] = [];
    for (let at = 0; at < fields.length; at += 2) {
      const [otherMode, stagedMode, otherBlob, stagedBlob] = (fields[at] ?? "").slice(1).split(" ");
      differences.push({
        ...nameFromLatin1(fields[at + 1] ?? ""),
        staged: entryOf(stagedMode, stagedBlob),
        other: entryOf(otherMode, otherBlob),
      });
    }
    return differences;
  }

  async names(): Promise<FileName[]> {
    return nulSeparated(await this.git(["ls-files", "-z"]), "latin1").map(nameFromLatin1);
  }

  patchFrom(tree: string): Promise<Buffer> {
    return this.git(["diff-index", "--cached", ...PATCH_FORMAT, tree]);
  }

  async writeTree(): Promise<string> {
    return (await this.git(["write-tree"])).toString().trim();
  }

  async read(entry: TreeEntry): Promise<string> {
    return (await this.git(["cat-file", "blob", entry.blob])).toString();
  }

  /** Undefined where no such file is staged. */
  async textOf(path: string): Promise<string | undefined> {
    const [, blob] = (await this.git(["ls-files", "-z", "--stage", "--", `:(literal)${path}`]))
      .toString()
      .split(" ");
    return blob && this.read({ mode: FILE_MODE.file, blob });
  }

  /** A tree of the source, and the same with `differences` as they are staged. */
  async snapshots(tree: string, differences: Difference[]): Promise<{ before: Snapshot; after: Snapshot }> {
    const before = await this.source.snapshot(tree);
    const files = new Map(before.files);
    for (const { path, staged } of differences) {
      if (staged && staged.mode !== FILE_MODE.submodule) files.set(path, staged);
      else files.delete(path);
    }
    const texts = new BlobTexts((args, input) => this.git(args, input));
    const read = async (path: string): Promise<string | undefined> => {
      const entry = files.get(path);
      return entry === before.files.get(path) ? before.read(path) : entry && texts.read(entry.blob);
    };
    return { before, after: { commit: "", files, read } };
  }

  /** Returns the blob's hash. */
  async write(text: string | Uint8Array): Promise<string> {
    return (await this.git(["hash-object", "-w", "--no-filters", "--stdin"], text)).toString().trim();
  }

  /** Writes the staged files, or just `names`, into a folder that nothing has run in. */
  async checkOut(tree: string, names?: FileName[]): Promise<void> {
    await ownGit(
      this.folder,
      this.source,
      ["checkout-index", "-f", "-u", ...(names ? ["-z", "--stdin"] : ["-a"])],
      {
        input: Buffer.concat((names ?? []).flatMap(({ bytes }) => [bytes, Buffer.alloc(1)])),
        env: { GIT_WORK_TREE: tree },
      },
    );
  }

  private git(args: string[], input?: string | Uint8Array): Promise<Buffer> {
    return ownGit(this.folder, this.source, args, { input });
  }
}

export function fileName(path: string): FileName {
  return { path, bytes: Buffer.from(path) };
}

function nameFromLatin1(name: string): FileName {
  const bytes = Buffer.from(name, "latin1");
  return { path: bytes.toString(), bytes };
}

function entryOf(mode = "", blob = ""): TreeEntry | undefined {
  return Number(mode) === 0 ? undefined : { mode, blob };
}
