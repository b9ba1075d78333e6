import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, readdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { tryLock, waitForLock } from "./lock.js";
import { removeTree } from "./remove.js";

export interface TemporaryFolder extends AsyncDisposable {
  readonly path: string;
}

const LOCK = ".lock";

/** One process's temporary folders. Opening it removes what killed processes left, and nothing that is in use. */
export class Scratch implements AsyncDisposable {
  private constructor(
    private readonly path: string,
    private readonly lock: Disposable,
  ) {}

  static async open(root: string): Promise<Scratch> {
    await mkdir(root, { recursive: true, mode: 0o700 });
    // Keeps a sweep from taking another process's lock file between its creation and its locking.
    using _sweeping = await waitForLock(join(root, "sweep"));
    for (const name of await readdir(root)) {
      const abandoned = name.endsWith(LOCK) && tryLock(join(root, name));
      if (abandoned)
        await new Scratch(join(root, name.slice(0, -LOCK.length)), abandoned)[Symbol.asyncDispose]();
    }
    const path = join(root, randomUUID().slice(0, 8));
    const lock = await waitForLock(path + LOCK);
    await mkdir(path);
    return new Scratch(path, lock);
  }

  async folder(label: string): Promise<TemporaryFolder> {
    const path = await mkdtemp(join(this.path, `${label}-`));
    return { path, [Symbol.asyncDispose]: () => removeTree(path) };
  }

  /** When the oldest of the other running processes began, in milliseconds. Infinity if there is none. */
  async othersOpenSince(): Promise<number> {
    const root = dirname(this.path);
    const locks = (await readdir(root))
      .map((name) => join(root, name))
      .filter((path) => path.endsWith(LOCK) && path !== this.path + LOCK);
    const found = await Promise.all(locks.map((path) => stat(path).catch(() => undefined)));
    return Math.min(...found.flatMap((stats) => stats?.mtimeMs ?? []));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    using _lock = this.lock;
    await removeTree(this.path);
    await rm(this.path + LOCK, { force: true });
  }
}
