import type Database from "libsql";
import type { z } from "zod";
import { InputError } from "../domain/errors.js";

/** Records of one kind, each a JSON document under an id, in the order in which they were first stored. */
export class Table<Row> {
  /** A statement's memory is not freed during a loop, so each is prepared once. */
  private readonly selects = new Map<string, Database.Statement>();

  constructor(
    readonly database: Database.Database,
    readonly name: string,
    readonly schema: z.ZodType<Row>,
    readonly idOf: (row: Row) => string,
  ) {
    database.exec(`CREATE TABLE IF NOT EXISTS ${name} (id TEXT PRIMARY KEY, data TEXT NOT NULL)`);
  }

  get(id: string): Row | undefined {
    return this.select("WHERE id = ?", [id])[0];
  }

  all(): Row[] {
    return this.select("ORDER BY rowid", []);
  }

  /** Adds the row, or replaces the one with its id. */
  put(row: Row): void {
    this.database
      .prepare(`INSERT INTO ${this.name} VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET data = excluded.data`)
      .run([this.idOf(row), JSON.stringify(this.schema.parse(row))]);
  }

  delete(id: string): void {
    this.database.prepare(`DELETE FROM ${this.name} WHERE id = ?`).run([id]);
  }

  private select(clause: string, parameters: string[]): Row[] {
    const statement =
      this.selects.get(clause) ?? this.database.prepare(`SELECT id, data FROM ${this.name} ${clause}`);
    this.selects.set(clause, statement);
    const rows = statement.all(parameters);
    return (rows as { id: string; data: string }[]).map(({ id, data }) => this.parse(id, data));
  }

  private parse(id: string, data: string): Row {
    try {
      return this.schema.parse(JSON.parse(data));
    } catch (error) {
      throw new InputError(
        `The store's row ${JSON.stringify(id)} in the table ${this.name} is damaged, or a later mergerate wrote it.`,
        "Upgrade mergerate, or restore .mergerate/store.db from a backup. docs/store.md describes the tables.",
        { cause: error },
      );
    }
  }
}
