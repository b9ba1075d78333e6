import { type BigIntStats, lstatSync } from "node:fs";
import { posix } from "node:path";
import type { Step } from "../domain/recipe.js";
import type { FileName } from "../workspace/staging.js";

/** Where a box has the folder from which `RESTORE_TESTS` copies. */
export const PRISTINE_TESTS = "/mergerate/tests";

/** tar replaces a link, where cp would follow it. The variable lets a back end that cannot remap paths translate it. */
export const RESTORE_TESTS: Step = { command: 'tar -cf - -C "$MERGERATE_TESTS" . | tar -xf -', cwd: "" };

const NANOSECONDS_PER_SECOND = 1_000_000_000n;

/**
 * The build runs the patch's code, which could rewrite the tests. Call this before it; the function returned names
 * the files that may have changed since. It goes by their change times, which no program in a box can set.
 */
export function guardTests(tree: string, tests: FileName[]): () => FileName[] {
  const before = stampsOf(tree, tests);
  return () => {
    const after = stampsOf(tree, tests);
    return tests.filter((_, at) => after[at] === undefined || after[at] !== before[at]);
  };
}

/** Undefined for a file that is gone, lies behind a link, or is on a file system that counts whole seconds. */
function stampsOf(tree: string, files: FileName[]): (string | undefined)[] {
  const plainFolders = new Map([[".", true]]);
  const isPlain = (folder: string): boolean => {
    if (!plainFolders.has(folder))
      plainFolders.set(
        folder,
        isPlain(posix.dirname(folder)) && statOf(tree, folder)?.isDirectory() === true,
      );
    return plainFolders.get(folder) === true;
  };
  return files.map(({ bytes }) => {
    const path = bytes.toString("latin1");
    const stats = isPlain(posix.dirname(path)) ? statOf(tree, path) : undefined;
    if (!stats || stats.ctimeNs % NANOSECONDS_PER_SECOND === 0n) return undefined;
    return `${stats.ino} ${stats.ctimeNs}`;
  });
}

/** `path` is in Latin-1, which keeps every byte of a name that is not UTF-8. */
function statOf(tree: string, path: string): BigIntStats | undefined {
  try {
    return lstatSync(Buffer.concat([Buffer.from(`${tree}/`), Buffer.from(path, "latin1")]), { bigint: true });
  } catch {
    return undefined;
  }
}
