import type Database from "libsql";
import { digest } from "../domain/digest.js";

/** Patches as bytes under their digest, so identical patches are stored, and can be reviewed, once. */
export class Patches {
  private select: Database.Statement | undefined;

  constructor(private readonly database: Database.Database) {
    database.exec("CREATE TABLE IF NOT EXISTS patches (id TEXT PRIMARY KEY, data BLOB NOT NULL)");
  }

  put(patch: Buffer): string {
    const id = digest(patch);
    this.database.prepare("INSERT OR IGNORE INTO patches VALUES (?, ?)").run([id, patch]);
    return id;
  }

  ids(): string[] {
    return (this.database.prepare("SELECT id FROM patches").all() as { id: string }[]).map(({ id }) => id);
  }

  get(id: string): Buffer {
    this.select ??= this.database.prepare("SELECT data FROM patches WHERE id = ?");
    const [row] = this.select.all([id]);
    if (!row) throw new Error(`The store has no patch ${id}.`);
    return Buffer.from((row as { data: ArrayBuffer }).data);
  }
}
