import { mkdir, readFile, rename, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { codeOf } from "../../domain/errors.js";
import { remember } from "../../domain/remember.js";
import { waitForLock } from "../../files/lock.js";
import { namesIn } from "../../files/matching.js";
import { removeTree } from "../../files/remove.js";

/** The file that marks a folder as whole. Its modification time is the folder's last use. */
export const INSTALL_RECORD = "install.json";

const InstallRecord = z.object({ installed: z.string() });

export interface Filled {
  folder: string;
  /** What `fill` returned. */
  installed: string;
}

/** Folders of the cache that are filled once, whichever process asks first: installs, runtimes and services' first data. */
export class CachedFolders {
  /** Whether this process has added to the cache. */
  hasAdded = false;
  private readonly known = new Map<string, Promise<Filled>>();
  private readonly parent: string;

  constructor(cache: string) {
    this.parent = join(cache, "environments");
  }

  /** A `fill` that fails leaves nothing behind. */
  async ensure(
    name: string,
    fill: (folder: string) => Promise<string>,
    signal?: AbortSignal,
  ): Promise<Filled> {
    const filled = await remember(this.known, name, () =>
      this.fillOnce(join(this.parent, name), fill, signal),
    );
    if (await markUsed(filled.folder)) return filled;
    this.known.delete(name);
    return this.ensure(name, fill, signal);
  }

  /** The names of those that are whole. */
  names(): string[] {
    return namesIn(this.parent).filter((name) => namesIn(join(this.parent, name)).includes(INSTALL_RECORD));
  }

  private async fillOnce(
    folder: string,
    fill: (folder: string) => Promise<string>,
    signal: AbortSignal | undefined,
  ): Promise<Filled> {
    await mkdir(this.parent, { recursive: true, mode: 0o700 });
    using _filling = await waitForLock(`${folder}.lock`, signal);
    const recordFile = join(folder, INSTALL_RECORD);
    const earlier = await readRecord(recordFile);
    if (earlier) {
      await markUsed(folder);
      return { folder, ...earlier };
    }

    await removeTree(folder);
    await mkdir(folder);
    this.hasAdded = true;
    const installed = await fill(folder).catch(async (error: unknown) => {
      await removeTree(folder);
      throw error;
    });
    await writeFile(`${recordFile}.part`, JSON.stringify({ installed }));
    await rename(`${recordFile}.part`, recordFile);
    return { folder, installed };
  }
}

/** False when the folder has been evicted from the cache. */
function markUsed(folder: string): Promise<boolean> {
  return utimes(join(folder, INSTALL_RECORD), new Date(), new Date()).then(
    () => true,
    (error: unknown) => codeOf(error) !== "ENOENT",
  );
}

function readRecord(path: string): Promise<z.infer<typeof InstallRecord> | undefined> {
  return readFile(path, "utf8")
    .then((text) => InstallRecord.parse(JSON.parse(text)))
    .catch(() => undefined);
}
