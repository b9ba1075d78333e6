import { InputError } from "../../domain/errors.js";
import { isRecord } from "../../domain/is-record.js";
import type { JsonContent } from "../files/json.js";
import { LIMITS, refuseCount } from "../files/limits.js";
import { quoted } from "../wording.js";
import { cellText, type RawTable } from "./grid.js";

/** JSON lines, an array of objects, or an object that wraps one such array. */
export function jsonGrid({ documents }: JsonContent, file: string): RawTable {
  const list = documents.length === 1 ? listIn(documents[0]?.value) : undefined;
  if (list) return recordGrid(list, file);
  const records = documents.map(({ value }) => value);
  const lines = documents.map(({ line }) => line);
  return recordGrid(records, file, lines);
}

function listIn(document: unknown): unknown[] | undefined {
  if (Array.isArray(document)) return document;
  const values = isRecord(document) ? Object.values(document) : [];
  const [only] = values;
  return values.length === 1 && Array.isArray(only) && only.every(isRecord) ? only : undefined;
}

export function recordGrid(records: unknown[], file: string, lines?: number[]): RawTable {
  const unit = lines ? "line" : "record";
  const positions = new Map<string, number>();
  const rows = records.map((record, at) => {
    const number = lines?.[at] ?? at + 1;
    if (!isRecord(record)) {
      throw new InputError(
        `${file}, ${unit} ${number}: ${quoted(record)} is not an object.`,
        "Give one object for each row, with the column names as its keys.",
      );
    }
    const cells: string[] = [];
    for (const key of Object.keys(record)) {
      if (!positions.has(key)) positions.set(key, positions.size);
      cells[positions.get(key) ?? 0] = cellText(record[key]);
    }
    refuseCount(file, positions.size * records.length, "cells", LIMITS.cells);
    return { number, cells };
  });
  return { place: file, unit, header: [...positions.keys()], rows, typed: true };
}
