import { cacheFolder } from "../config/folders.js";
import { type CommonOptions, contextOf } from "../project/context.js";
import { openScratch } from "../project/machine.js";
import { Cache } from "../workspace/cache/cache.js";
import type { CacheEntry, Cleaned } from "../workspace/cache/entries.js";

export interface CleanOptions {
  /** Keep the environments used within this many days, and the downloads. */
  olderThan?: number | undefined;
  /** Remove nothing, and say what would go. */
  dryRun?: boolean | undefined;
}

/** Empties the cache of installs and downloads, which are made again when needed. No store is touched. */
export async function clean(options: CommonOptions & CleanOptions = {}): Promise<Cleaned> {
  const { olderThan, dryRun = false } = options;
  const { env } = contextOf(options);
  const folder = cacheFolder(env);
  // Opening it sweeps away what killed commands left.
  await using scratch = await openScratch(env);
  const cache = new Cache(folder, scratch, 0);
  const entries = await cache.entries();
  const isOld = ({ kind, usedAt }: CacheEntry): boolean =>
    olderThan === undefined ||
    kind === "failed-install" ||
    (kind === "environment" && usedAt < Date.now() - olderThan * 86_400_000);
  const unwanted = entries.filter(isOld);
  const removed = dryRun ? unwanted : await cache.remove(unwanted);
  const total = (some: CacheEntry[]): number => some.reduce((sum, { bytes }) => sum + bytes, 0);
  return {
    cache: folder,
    dryRun,
    removed,
    freedBytes: total(removed),
    keptBytes: total(entries) - total(removed),
    inUse: unwanted.length - removed.length,
  };
}
