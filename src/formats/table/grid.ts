/** One row of cells, as text. `number` counts from 1, as an editor or a spreadsheet does. */
export interface TableRow {
  number: number;
  cells: string[];
}

/** A file's cells before its header is known. */
export interface RawTable {
  /** The file, with the sheet where it has several. */
  place: string;
  unit: "row" | "line" | "record";
  rows: TableRow[];
  /** The column names, where the format keeps them apart from the rows. */
  header?: string[];
  /** Numbers were stored as numbers, so a point is the decimal mark. */
  typed: boolean;
}

export function cellText(value: unknown): string {
  if (typeof value === "string") return value;
  if (value === null || value === undefined || Number.isNaN(value)) return "";
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? "" : value.toISOString();
  if (typeof value !== "object") return String(value);
  return JSON.stringify(value, (_, inner) => (typeof inner === "bigint" ? String(inner) : inner));
}

export function isFilled(cell: string): boolean {
  return cell.trim() !== "";
}

/** "Task ID", "task_id" and "taskId" are one name, and a unit in brackets is no part of it. */
export function columnKey(name: string): string {
  return name
    .replace(/(?<=\S)\s*[([][^()[\]]*[)\]]\s*$/, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}
