import { copyFileSync, existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError, MergerateError } from "../domain/errors.js";
import type { Scratch } from "../files/scratch.js";
import { copyFiles, isUnfinished, mergeStores } from "../store/merge.js";
import { DATABASE, Store } from "../store/store.js";
import type { Deposit, Files, Vault } from "./vault.js";

/** These belong to one checkout, and are made again. */
const NOT_KEPT = /^(\.git|lock|copies|shallow)(\/|$)/;
const MOST_TRIES = 4;
const SAVE_EVERY_MS = 10 * 60_000;

/** A job's stores, carried from one job to the next in a ref. */
export class KeptStores {
  /** What our ref held when we last saw it. */
  private own: Deposit | undefined;
  private start: Deposit | undefined;

  constructor(
    private readonly vault: Vault,
    private readonly scratch: Scratch,
    /** Each store's folder, by the name under which it is kept. */
    private readonly folders: Map<string, string>,
    readonly ref: string,
  ) {}

  /** Adds what is kept to what is here. A pull request's job starts from the `shared` ref, and never writes to it. */
  async restore(shared: string): Promise<void> {
    if (shared !== this.ref) this.start = await this.take(shared);
    this.own = await this.take(this.ref);
  }

  /** Where another job has saved meanwhile, the trials of both are kept. */
  async save(): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        if (tries > 1 && (await this.vault.headOf(this.ref)) !== this.own?.commit)
          this.own = await this.take(this.ref);
        return await this.push();
      } catch (error) {
        if (tries === MOST_TRIES || error instanceof InputError || !(error instanceof MergerateError))
          throw error;
        await sleep(250 * 4 ** (tries - 1));
      }
    }
  }

  /**
   * Saves now and then while a command works, and at once when `signal` aborts, since a kill may follow. These saves
   * cannot merge, as the command holds the lock, so one that fails leaves its work to the last.
   */
  keepSaving(signal: AbortSignal | undefined, onFailure: (error: unknown) => void): AsyncDisposable {
    let saving = Promise.resolve();
    const save = (): void => {
      saving = saving.then(() => this.push()).catch(onFailure);
    };
    const timer = setInterval(save, SAVE_EVERY_MS);
    signal?.addEventListener("abort", save);
    return {
      [Symbol.asyncDispose]: () => {
        clearInterval(timer);
        signal?.removeEventListener("abort", save);
        return saving;
      },
    };
  }

  private async push(): Promise<void> {
    // The store of a repository that is missing today stays as it was.
    const stores = { ...this.own?.stores };
    for (const [name, folder] of this.folders)
      if (existsSync(join(folder, DATABASE))) stores[name] = await this.pack(folder);
    const commit = await this.vault.push(this.ref, stores, (this.own ?? this.start)?.commit);
    this.own = { commit, stores };
  }

  private async pack(folder: string): Promise<Files> {
    // The records go first, so that every file that they name is there.
    await using still = await this.scratch.folder("records");
    copyRecords(folder, join(still.path, DATABASE));
    const files: Files = { [DATABASE]: await this.vault.pack(join(still.path, DATABASE)) };
    for (const path of await readdir(folder, { recursive: true })) {
      if (NOT_KEPT.test(path) || path.startsWith(DATABASE) || isUnfinished(path)) continue;
      const file = join(folder, path);
      if ((await stat(file)).isFile()) files[path] = await this.vault.pack(file);
    }
    return files;
  }

  private async take(ref: string): Promise<Deposit | undefined> {
    const deposit = await this.vault.fetch(ref);
    for (const [name, files] of Object.entries(deposit?.stores ?? {})) {
      const folder = this.folders.get(name);
      if (folder === undefined) continue;
      await using kept = await this.scratch.folder("store");
      for (const [path, pieces] of Object.entries(files))
        await this.vault.unpack(pieces, join(kept.path, path));
      if (existsSync(join(folder, DATABASE))) merge(folder, kept.path);
      else copyFiles(kept.path, folder);
    }
    return deposit;
  }
}

/** Byte for byte, so that most pieces stay as they were. A transaction keeps writers out meanwhile. */
function copyRecords(folder: string, to: string): void {
  using store = Store.open(folder);
  store.transaction(() => copyFileSync(join(folder, DATABASE), to));
}

function merge(into: string, from: string): void {
  using ours = Store.open(into);
  using _lock = ours.lock();
  using theirs = Store.open(from);
  mergeStores(ours, theirs);
}
