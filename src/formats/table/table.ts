import { InputError } from "../../domain/errors.js";
import { unknownName } from "../../domain/unknown-name.js";
import { LIMITS, refuseCount } from "../files/limits.js";
import { tidyName } from "../names.js";
import { quoted } from "../wording.js";
import { Column } from "./column.js";
import { columnKey, isFilled, type RawTable, type TableRow } from "./grid.js";

/** A header and the rows under it, whatever file they came from. */
export class Table {
  /** The file, with the sheet where it has several. */
  readonly place: string;
  readonly typed: boolean;
  /** A column with cells but no name is called "column 3". */
  readonly columns: Column[];
  readonly rows: TableRow[];
  private readonly unit: RawTable["unit"];

  constructor(grid: RawTable, headerAt: number) {
    this.place = grid.place;
    this.typed = grid.typed;
    this.unit = grid.unit;
    const header = grid.header ?? grid.rows[headerAt]?.cells ?? [];
    // Files joined end to end repeat their header.
    const repeatsHeader = ({ cells }: TableRow): boolean =>
      header.every((name, at) => cells[at]?.trim() === name.trim());
    this.rows = grid.header ? grid.rows : grid.rows.slice(headerAt + 1).filter((row) => !repeatsHeader(row));
    refuseCount(this.place, header.length * this.rows.length, "cells", LIMITS.cells);
    this.columns = header
      .map((name, at) => new Column(this, tidyName(name).trim() || `column ${at + 1}`, at))
      .filter((column, at) => isFilled(header[at] ?? "") || this.rows.some((row) => column.text(row)));
    const long = this.rows.find(
      ({ cells }) => cells.length > header.length && cells.slice(header.length).some(isFilled),
    );
    if (long) {
      throw new InputError(
        `${this.placeOf(long)}: there are ${long.cells.length} cells, and the header has ${header.length}.`,
        "Put quotation marks around a cell that holds the separator, or name the extra column.",
      );
    }
  }

  get names(): string[] {
    return this.columns.map(({ name }) => name);
  }

  placeOf(row: TableRow): string {
    return `${this.place}, ${this.unit} ${row.number}`;
  }

  /** The column with the first of these names that the table has, in any letter case and punctuation. */
  find(names: readonly string[]): Column | undefined {
    for (const name of names) {
      const key = columnKey(name);
      const alike = this.columns.filter((column) => column.key === key);
      const exact = alike.filter((column) => column.name === name);
      const [found, twin] = exact.length > 0 ? exact : alike;
      if (found && twin && this.rows.some((row) => found.text(row) !== twin.text(row))) {
        throw new InputError(
          `${this.place}: columns ${found.position + 1} and ${twin.position + 1} are both called ${quoted(found.name)}.`,
          "Rename or delete one of them.",
        );
      }
      if (found) return found;
    }
    return undefined;
  }

  /** Like `find`, but a missing column is an error. `flag` is how the user can name another. */
  require(names: readonly string[], flag?: string): Column {
    const found = this.find(names);
    if (found) return found;
    if (this.columns.length === 0) throw new InputError(`${this.place} is empty.`, "Save or copy it again.");
    const [wanted = ""] = names;
    const { next } = unknownName("column", wanted, this.names);
    throw new InputError(
      `${this.place} has no column ${quoted(wanted)}.`,
      `${flag ? `Name the right one with ${flag}.` : "Rename the right one."} ${next}`,
    );
  }
}
