import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../../domain/is-record.js";
import { type Table, tableAt } from "../../toolchains/toml.js";
import { listOf } from "../documents.js";
import { combinations } from "../job.js";

/** The cells of a `strategy.matrix`. There is always one, though an earlier job may be what makes the matrix. */
export function cellsOf(matrix: unknown): Table[] {
  const { include, exclude, ...rest } = tableAt(matrix);
  const axes = Object.entries(rest).filter((axis): axis is [string, unknown[]] => Array.isArray(axis[1]));
  const original = (axes.length > 0 ? combinations(axes) : []).filter(
    (cell) => !listOf(exclude).some((pattern) => matches(cell, pattern)),
  );
  const added: Table[] = [];
  for (const entry of listOf(include).filter(isRecord)) {
    // An entry joins every cell whose own values it leaves alone. If there is none, it is a cell by itself.
    const joined = original.filter((cell) =>
      axes.every(([name]) => !(name in entry) || isDeepStrictEqual(entry[name], cell[name])),
    );
    for (const cell of joined) Object.assign(cell, entry);
    if (joined.length === 0) added.push(entry);
  }
  return original.length + added.length > 0 ? [...original, ...added] : [{}];
}

function matches(value: unknown, pattern: unknown): boolean {
  if (!isRecord(pattern) || !isRecord(value)) return String(value) === String(pattern);
  return Object.entries(pattern).every(([key, part]) => matches(value[key], part));
}
