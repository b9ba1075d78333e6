import type { Scratch } from "../../files/scratch.js";
import { type CacheEntry, downloadsIn, environmentsIn, removeEntry } from "./entries.js";

/** Of the cap, the rest is for downloads. */
const SHARE_FOR_ENVIRONMENTS = 0.75;
/** File times are coarser than the clock. */
const CLOCK_SLACK_MS = 2000;

/** Keeps the cache in hand. It never removes what a running command, this one or another, may be using. */
export class Cache {
  private readonly work = new Set<{ since: number }>();
  private trimming: Promise<void> | undefined;

  constructor(
    private readonly folder: string,
    private readonly scratch: Scratch,
    private readonly capBytes: number,
  ) {}

  async entries(): Promise<CacheEntry[]> {
    return [...(await environmentsIn(this.folder)), ...(await downloadsIn(this.folder))];
  }

  /** Returns those that it removed. */
  async remove(entries: CacheEntry[]): Promise<CacheEntry[]> {
    const removed: CacheEntry[] = [];
    for (const entry of entries)
      if ((await this.isIdle(entry)) && (await removeEntry(entry))) removed.push(entry);
    return removed;
  }

  /** Runs one of many jobs that install, and then trims, so that a long mining cannot fill the disk. */
  async during<Result>(job: () => Promise<Result>): Promise<Result> {
    const mark = { since: Date.now() };
    this.work.add(mark);
    const result = await job().finally(() => this.work.delete(mark));
    this.trimming ??= this.trimEnvironments().finally(() => {
      this.trimming = undefined;
    });
    await this.trimming;
    return result;
  }

  /** For when this command uses nothing any more. */
  async trim(): Promise<void> {
    await this.trimEnvironments();
    const downloads = (await downloadsIn(this.folder)).sort((a, b) => b.bytes - a.bytes);
    await this.shrink(downloads, (1 - SHARE_FOR_ENVIRONMENTS) * this.capBytes);
  }

  private async trimEnvironments(): Promise<void> {
    await this.shrink(await environmentsIn(this.folder, true), SHARE_FOR_ENVIRONMENTS * this.capBytes);
  }

  private async shrink(entries: CacheEntry[], bytes: number): Promise<void> {
    let excess = entries.reduce((sum, entry) => sum + entry.bytes, -bytes);
    for (const entry of entries)
      if (excess > 0 && (await this.remove([entry])).length > 0) excess -= entry.bytes;
  }

  private async isIdle({ kind, usedAt }: CacheEntry): Promise<boolean> {
    const busySince = Math.min(
      await this.scratch.othersOpenSince(),
      ...[...this.work].map(({ since }) => since),
    );
    return kind === "downloads" ? busySince === Infinity : usedAt < busySince - CLOCK_SLACK_MS;
  }
}
