import { InputError } from "../../domain/errors.js";

const MEGABYTE = 1024 * 1024;

/** docs/security.md states these. */
export const LIMITS = {
  /** One file, and all that is unpacked from one archive or Parquet file. */
  bytes: 256 * MEGABYTE,
  filesInFolder: 200_000,
  /** Cells of a table, or values of a JSON file. */
  cells: 20_000_000,
  rows: 5_000_000,
  trials: 5_000_000,
  attempts: 10_000,
};

export function refuseSize(what: string, bytes: number): void {
  if (bytes <= LIMITS.bytes) return;
  throw new InputError(
    `${what} takes ${Math.ceil(bytes / MEGABYTE).toLocaleString("en-US")} MB, and the limit is ${LIMITS.bytes / MEGABYTE} MB.`,
    "Split it, or save only the columns with results. Several files can be given together.",
  );
}

export function refuseCount(what: string, count: number, unit: string, limit: number): void {
  if (count <= limit) return;
  throw new InputError(
    `${what} holds more than ${limit.toLocaleString("en-US")} ${unit}, which is the limit.`,
    "Give a smaller part of it.",
  );
}
