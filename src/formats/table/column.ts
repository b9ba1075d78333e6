import { InputError } from "../../domain/errors.js";
import { tidyName } from "../names.js";
import { quoted } from "../wording.js";
import { type DayOrder, dayOrderOf, parseDay } from "./dates.js";
import { columnKey, type TableRow } from "./grid.js";
import { type DecimalMark, decimalMarkOf, parseNumber } from "./numbers.js";

const BLANK = /^(|n\/?a|#n\/a|<na>|nan|nat|null|none|unknown|\?|[-–—])$/i;
const NUMBER_WITH_COMMA = /^[$\s\d.]+,[\d$\s]+$/;

/** Reads one column's cells. How it writes numbers and dates is settled by all of its cells together. */
export class Column {
  /** Its name as it is looked up. */
  readonly key: string;
  private marks: DecimalMark[] | undefined;
  private orders: DayOrder[] | undefined;

  constructor(
    private readonly table: { typed: boolean; rows: TableRow[]; placeOf(row: TableRow): string },
    readonly name: string,
    readonly position: number,
  ) {
    this.key = columnKey(name);
  }

  /** Without the space around it. In a CSV file, the line breaks inside a cell depend on where it was saved. */
  text(row: TableRow): string {
    const text = row.cells[this.position]?.trim() ?? "";
    return this.table.typed || !text.includes("\r") ? text : text.replaceAll("\r\n", "\n");
  }

  /** Undefined for an empty cell and for "N/A" and its kin. */
  optional(row: TableRow): string | undefined {
    const text = this.text(row);
    return BLANK.test(text) ? undefined : text;
  }

  /** For a name or an id, which no row may lack. */
  required(row: TableRow): string {
    const text = this.text(row);
    if (text === "") throw this.problem(row, "is empty", "Fill it in, or delete the row.");
    return tidyName(text);
  }

  /** For a column of ids. */
  refuseRepeats(next: string): void {
    const seen = new Set<string>();
    for (const row of this.table.rows) {
      const id = this.required(row);
      if (seen.has(id)) throw this.problem(row, "is there twice", next);
      seen.add(id);
    }
  }

  number(row: TableRow): number | undefined {
    const text = this.optional(row);
    if (text === undefined) return undefined;
    this.marks ??= this.decimalMarks();
    const readings = this.marks.map((mark) => parseNumber(text, mark));
    return this.only(row, readings, "number", "Write it like 1234.5, or leave it empty.");
  }

  /** A calendar day in ISO 8601. */
  date(row: TableRow): string | undefined {
    const text = this.optional(row);
    if (text === undefined) return undefined;
    this.orders ??= this.proven(dayOrderOf) ?? ["day-first", "month-first"];
    const readings = this.orders.map((order) => parseDay(text, order));
    return this.only(row, readings, "date", "Write dates like 2025-01-31, or leave them empty.");
  }

  /** An error about one cell. `complaint` follows the quoted value. */
  problem(row: TableRow, complaint: string, next: string): InputError {
    const text = this.text(row);
    const place = `${this.table.placeOf(row)}, column ${quoted(this.name)}`;
    return new InputError(`${place}: ${text === "" ? "the cell" : quoted(text)} ${complaint}.`, next);
  }

  private decimalMarks(): DecimalMark[] {
    const proven = this.proven(decimalMarkOf);
    if (proven) return proven;
    // Where numbers are text, a comma in any column's shows that 1.234 may be over a thousand.
    const { rows, typed } = this.table;
    const witnesses = (row: TableRow): string[] => (typed ? [this.text(row)] : row.cells);
    const mayBeComma = rows.some((row) => witnesses(row).some((cell) => NUMBER_WITH_COMMA.test(cell)));
    return mayBeComma ? [".", ","] : ["."];
  }

  private proven<Style>(styleOf: (text: string) => Style | undefined): Style[] | undefined {
    const styles = new Set(this.table.rows.flatMap((row) => styleOf(this.text(row)) ?? []));
    return styles.size > 0 ? [...styles] : undefined;
  }

  private only<Value>(row: TableRow, readings: (Value | undefined)[], kind: string, next: string): Value {
    const [value, other] = new Set(readings.filter((reading) => reading !== undefined));
    if (value === undefined) throw this.problem(row, `is not a ${kind}`, next);
    if (other !== undefined) throw this.problem(row, `could be ${value} or ${other}`, next);
    return value;
  }
}
