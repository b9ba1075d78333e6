import type { Store } from "../store.js";
import { Table } from "../table.js";

export interface Placement<Row> {
  /** The stores that may hold a row of this kind. The first is written to, and its row stands. */
  homesOf(row: Row): Store[];
  /** Narrows the search for an id, where the id tells. */
  homesOfId?(id: string): Store[];
}

/** One table over the like tables of several stores. */
export class SpanningTable<Row> extends Table<Row> {
  constructor(
    own: Store,
    private readonly stores: Store[],
    private readonly tableOf: (store: Store) => Table<Row>,
    private readonly placement: Placement<Row>,
  ) {
    const { database, name, schema, idOf } = tableOf(own);
    super(database, name, schema, idOf);
  }

  override get(id: string): Row | undefined {
    return this.standing(this.placement.homesOfId?.(id) ?? this.stores, (table) => {
      const row = table.get(id);
      return row === undefined ? [] : [row];
    })[0];
  }

  override all(): Row[] {
    return this.standing(this.stores, (table) => table.all());
  }

  override put(row: Row): void {
    const [home] = this.placement.homesOf(row);
    if (!home) throw new Error(`No repository holds the task of ${this.name} ${this.idOf(row)}.`);
    this.tableOf(home).put(row);
  }

  override delete(id: string): void {
    for (const store of this.stores) this.tableOf(store).delete(id);
  }

  private standing(stores: Store[], read: (table: Table<Row>) => Row[]): Row[] {
    const found = new Map<string, { row: Row; rank: number }>();
    for (const store of stores) {
      for (const row of read(this.tableOf(store))) {
        const [id, rank] = [this.idOf(row), this.placement.homesOf(row).indexOf(store)];
        if (rank >= 0 && rank < (found.get(id)?.rank ?? Infinity)) found.set(id, { row, rank });
      }
    }
    return Array.from(found.values(), ({ row }) => row);
  }
}
