import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";

/** A file of the host whose being seen would show that its folder is. */
export interface Witness {
  path: string;
  /** Its inode and size. */
  identity: string;
}

const ENOUGH = 8;
const MOST_LOOKED_AT = 64;

/** A few files at or near the top of a folder. Programs are passed over, since one may be a tool that is lent. */
export async function witnessesOf(path: string, depth = 2): Promise<Witness[]> {
  const found = await lstat(path).catch(() => undefined);
  if (found?.isFile()) return found.mode & 0o111 ? [] : [{ path, identity: `${found.ino} ${found.size}` }];
  if (!found?.isDirectory() || depth === 0) return [];
  const entries = await readdir(path, { withFileTypes: true }).catch(() => []);
  const witnesses: Witness[] = [];
  for (const entry of entries
    .sort((a, b) => Number(b.isFile()) - Number(a.isFile()))
    .slice(0, MOST_LOOKED_AT)) {
    if (witnesses.length >= ENOUGH) break;
    witnesses.push(...(await witnessesOf(join(path, entry.name), depth - 1)));
  }
  return witnesses;
}
