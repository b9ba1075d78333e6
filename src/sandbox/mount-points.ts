import { lstatSync, mkdirSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { codeOf } from "../domain/errors.js";
import { isWithin } from "./paths.js";
import type { Mount } from "./sandbox.js";

/**
 * Makes the mount points that lie inside writable mounts, and returns the first that cannot be used. An earlier
 * command may have put a link on the way to one, which mounting would follow out of the sandbox.
 */
export function blockedMountPoint(mounts: Mount[]): string | undefined {
  return mounts.find(({ source, target }, at) => {
    const outer = mounts.slice(0, at).findLast((mount) => isWithin(mount.target, target));
    if (outer?.mode !== "write") return false;
    const path = relative(outer.target, target);
    const isFile = source !== join(outer.source, path) && !statSync(source).isDirectory();
    return !clearWay(outer.source, path, !isFile);
  })?.target;
}

/** Makes the folders on a path below `root`. False if anything but plain folders is in the way. */
export function clearWay(root: string, path: string, endsInFolder = true): boolean {
  const names = path.split("/");
  let reached = root;
  try {
    for (const [at, name] of names.entries()) {
      reached = join(reached, name);
      const found = lstatSync(reached, { throwIfNoEntry: false });
      if (at === names.length - 1 && !endsInFolder) return found?.isFile() ?? true;
      if (!found) mkdirSync(reached, { recursive: true });
      else if (!found.isDirectory()) return false;
    }
    return true;
  } catch (error) {
    if (codeOf(error) === "EACCES") return false;
    throw error;
  }
}
