import { setTimeout as sleep } from "node:timers/promises";
import Database from "libsql";
import { codeOf } from "../domain/errors.js";

/**
 * Takes the lock at `path`, or returns undefined when someone holds it. It is SQLite's own file lock, which the
 * operating system drops when its holder dies, so `kill -9` leaves nothing stale.
 */
export function tryLock(path: string): Disposable | undefined {
  const database = new Database(path, { timeout: 0 });
  try {
    database.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
  } catch (error) {
    database.close();
    if (codeOf(error) === "SQLITE_BUSY") return undefined;
    throw error;
  }
  return {
    [Symbol.dispose]: () => {
      database.exec("COMMIT");
      database.close();
    },
  };
}

export async function waitForLock(path: string, signal?: AbortSignal): Promise<Disposable> {
  for (;;) {
    const lock = tryLock(path);
    if (lock) return lock;
    await sleep(200, undefined, { signal });
  }
}
