import { basename, extname } from "node:path";
import { InputError } from "../../../domain/errors.js";
import { quoted } from "../../files/json.js";
import { spellingKey } from "../../names.js";
import type { Column } from "../../table/column.js";
import type { Row } from "../../table/grid.js";
import type { Table } from "../../table/table.js";
import type { Columns } from "./columns.js";

/** A system is a model with a harness, so one name that spans several of either is several systems. */
export function systemNamer(
  table: Table,
  { system, harness, model }: Columns,
  rows: Row[],
): (row: Row) => string {
  const labels = [harness, model].flatMap((column) => column ?? []);
  if (!system && labels.length === 0) {
    const [file = ""] = table.place.split(", sheet ");
    return () => basename(file, extname(file));
  }
  const varying = system ? labels.filter((label) => variesWithin(system, label, rows)) : labels;
  return (row) => {
    const parts = [system?.required(row), ...varying.map((label) => label.optional(row))].filter(Boolean);
    if (parts.length > 0) return parts.join(" + ");
    throw new InputError(
      `${table.placeOf(row)}: the column ${quoted(labels[0]?.name)} is empty.`,
      "Fill it in, or delete the row.",
    );
  };
}

function variesWithin(system: Column, label: Column, rows: Row[]): boolean {
  const seen = new Map<string, string>();
  return rows.some((row) => {
    const text = label.optional(row);
    const value = text && spellingKey(text);
    if (value === undefined) return false;
    const earlier = seen.get(system.text(row)) ?? value;
    seen.set(system.text(row), earlier);
    return earlier !== value;
  });
}
