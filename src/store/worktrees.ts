import { existsSync, readFileSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { digest } from "../domain/digest.js";
import { InputError, messageOf } from "../domain/errors.js";
import type { Emit } from "../domain/events.js";
import { counted } from "../domain/figures.js";
import { tryLock } from "../files/lock.js";
import { writeWhole } from "../files/write-whole.js";
import { copyFiles, mergeStores } from "./merge.js";
import { createStoreFolder, DATABASE, LOCK, Store } from "./store.js";

const COPY_EVERY_MS = 30_000;

/**
 * The `.mergerate/` of a linked worktree. Commands use the shared store alone, and keep a whole copy of it here, so
 * that this folder too can be copied or cached. Whatever else turns up in it is merged before it is overwritten.
 */
class WorktreeCopy {
  private readonly database: string;
  /** Holds the stamps of both databases as they were when the shared one last held all of the copy. */
  private readonly receipt: string;

  constructor(
    readonly folder: string,
    private readonly store: Store,
    private readonly emit: Emit,
  ) {
    this.database = join(folder, DATABASE);
    this.receipt = join(store.folder, "copies", digest(folder));
  }

  /** As it is in the main checkout, or behind a link to it. */
  get isSharedStore(): boolean {
    return existsSync(this.folder) && realpathSync(this.folder) === realpathSync(this.store.folder);
  }

  /** Takes in what an earlier release wrote here, or what a person or a CI cache put here. */
  mergeIfChanged(): void {
    if (!this.isChanged()) return;
    using copying = tryLock(join(this.folder, LOCK));
    // Another command may have been renewing the copy.
    if (!copying || !this.isChanged()) return;
    using spending = tryLock(join(this.store.folder, LOCK));
    if (!spending) {
      this.warn("has results that are not shown yet. They are added once the running command has ended.");
      return;
    }
    using theirs = Store.open(this.folder);
    const stamp = stampOf(this.database);
    const { tasks, trials, conflicts } = mergeStores(this.store, theirs);
    const spare = join(this.store.folder, "merged", `${digest([this.folder, stamp])}.db`);
    if (conflicts > 0) theirs.copyDatabase(spare);
    writeWhole(this.receipt, stamp);
    if (tasks + trials === 0) return;
    const message = `Added ${counted(tasks, "task")} and ${counted(trials, "trial")} from ${JSON.stringify(this.folder)} to the store that all worktrees share.`;
    this.emit({ type: "notice", level: "info", message });
  }

  /** Renews the copy now and then, in case the command is killed, and once more when it is disposed. */
  keepRenewed(): Disposable {
    const renew = (): void => {
      try {
        this.renew();
      } catch (error) {
        clearInterval(timer);
        this.warn(
          `is out of date: ${messageOf(error)}. ${JSON.stringify(this.store.folder)} holds everything.`,
        );
      }
    };
    const timer = setInterval(renew, COPY_EVERY_MS).unref();
    return {
      [Symbol.dispose]: () => {
        clearInterval(timer);
        renew();
      },
    };
  }

  private renew(): void {
    // The worktree may have been removed meanwhile.
    if (!existsSync(dirname(this.folder))) return;
    createStoreFolder(this.folder);
    using copying = tryLock(join(this.folder, LOCK));
    if (!copying || this.isChanged()) return;
    const shared = stampOf(join(this.store.folder, DATABASE));
    const part = `${this.database}.part`;
    const isStale = !existsSync(this.database) || this.stamps()[1] !== shared;
    if (isStale) this.store.copyDatabase(part);
    for (const files of ["objects", "logs"])
      copyFiles(join(this.store.folder, files), join(this.folder, files));
    if (!isStale) return;
    rmSync(`${this.database}-journal`, { force: true });
    renameSync(part, this.database);
    writeWhole(this.receipt, `${stampOf(this.database)}\n${shared}`);
  }

  private isChanged(): boolean {
    return existsSync(this.database) && stampOf(this.database) !== this.stamps()[0];
  }

  private stamps(): string[] {
    return existsSync(this.receipt) ? readFileSync(this.receipt, "utf8").split("\n") : [];
  }

  private warn(problem: string): void {
    this.emit({ type: "notice", level: "warning", message: `${JSON.stringify(this.folder)} ${problem}` });
  }
}

/** Merges every worktree's own results, and renews the copies that are to be `kept` until disposed. */
export function shareAmongWorktrees(store: Store, kept: string[], others: string[], emit: Emit): Disposable {
  const copies = [...new Set([...kept, ...others])]
    .map((folder) => new WorktreeCopy(folder, store, emit))
    .filter(({ isSharedStore }) => !isSharedStore);
  const own = copies.filter(({ folder }) => kept.includes(folder));
  for (const copy of copies) {
    try {
      copy.mergeIfChanged();
    } catch (error) {
      if (own.includes(copy) || !(error instanceof InputError)) throw error;
      emit({ type: "notice", level: "warning", message: `${error.message} Its results are left out.` });
    }
  }
  const renewals = own.map((copy) => copy.keepRenewed());
  return {
    [Symbol.dispose]: () => {
      for (const renewal of renewals) renewal[Symbol.dispose]();
    },
  };
}

function stampOf(path: string): string {
  const { size, mtimeNs } = statSync(path, { bigint: true });
  return `${size} ${mtimeNs}`;
}
