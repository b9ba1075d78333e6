import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { tryLock } from "../../files/lock.js";
import { removeTree } from "../../files/remove.js";
import { INSTALL_RECORD } from "./folders.js";

/** Something in the cache that can be made again. */
export interface CacheEntry {
  kind: "environment" | "failed-install" | "downloads";
  path: string;
  bytes: number;
  /** In milliseconds. */
  usedAt: number;
}

/** What `clean` did. */
export interface Cleaned {
  cache: string;
  dryRun: boolean;
  removed: CacheEntry[];
  freedBytes: number;
  keptBytes: number;
  /** How many entries were spared because another command may be using them. */
  inUse: number;
}

/** Least recently used first. An install that is unfinished counts as failed. */
export async function environmentsIn(cache: string, finishedOnly = false): Promise<CacheEntry[]> {
  const entries: CacheEntry[] = [];
  for (const path of await foldersIn(join(cache, "environments"))) {
    const record = await readFile(join(path, INSTALL_RECORD), "utf8").catch(() => undefined);
    if (finishedOnly && record === undefined) continue;
    const kind = record?.startsWith('{"installed"') ? "environment" : "failed-install";
    // A finished install never changes, so it is measured once.
    const known = Number(await readFile(join(path, "bytes"), "utf8").catch(() => ""));
    const bytes = known || (await bytesIn(path));
    if (!known && kind === "environment") await writeFile(join(path, "bytes"), String(bytes)).catch(() => {});
    entries.push({ kind, path, bytes, usedAt: await usedAt(path) });
  }
  return entries.sort((a, b) => a.usedAt - b.usedAt);
}

export async function downloadsIn(cache: string): Promise<CacheEntry[]> {
  const folders = await foldersIn(join(cache, "downloads"));
  return Promise.all(
    folders.map(async (path) => ({
      kind: "downloads" as const,
      path,
      bytes: await bytesIn(path),
      usedAt: await usedAt(path),
    })),
  );
}

/** Removes the entry, unless it is being installed or has been used since it was listed. */
export async function removeEntry(entry: CacheEntry): Promise<boolean> {
  using lock = tryLock(`${entry.path}.lock`);
  if (!lock || (await usedAt(entry.path)) > entry.usedAt) return false;
  // The record goes first, so that a removal cut short never leaves half an install that looks whole.
  await removeTree(join(entry.path, INSTALL_RECORD));
  await removeTree(entry.path);
  return true;
}

async function usedAt(folder: string): Promise<number> {
  return (await stat(join(folder, INSTALL_RECORD)).catch(() => undefined))?.mtimeMs ?? 0;
}

async function foldersIn(parent: string): Promise<string[]> {
  const entries = await readdir(parent, { withFileTypes: true }).catch(() => []);
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(parent, name));
}

async function bytesIn(folder: string): Promise<number> {
  return (Number.parseInt((await execa("du", ["-sk", folder], { reject: false })).stdout, 10) || 0) * 1024;
}
