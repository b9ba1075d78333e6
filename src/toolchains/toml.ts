import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "smol-toml";
import { isRecord } from "../domain/is-record.js";

export type Table = Record<string, unknown>;

/** Undefined for an absent or broken file. */
export function tomlTable(text: string | undefined): Table | undefined {
  try {
    return text === undefined ? undefined : parse(text);
  } catch {
    return undefined;
  }
}

export function valueAt(table: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (isRecord(value) ? value[key] : undefined), table);
}

export function tableAt(table: unknown, ...keys: string[]): Table {
  const value = valueAt(table, ...keys);
  return isRecord(value) ? value : {};
}

export function listAt(table: unknown, ...keys: string[]): unknown[] {
  const value = valueAt(table, ...keys);
  return Array.isArray(value) ? value : [];
}

export function stringsAt(table: unknown, ...keys: string[]): string[] {
  return listAt(table, ...keys).filter((item) => typeof item === "string");
}

/** A copy of the table with a value set, or removed where it is undefined. */
export function withValue(table: Table, [key = "", ...rest]: string[], value: unknown): Table {
  const { [key]: earlier, ...others } = table;
  if (rest.length === 0) return value === undefined ? others : { ...others, [key]: value };
  if (value === undefined && !isRecord(earlier)) return table;
  return { ...table, [key]: withValue(tableAt(table, key), rest, value) };
}

/** `patched` with the given keys as `fixed` has them. A file that the patch broke stays broken. */
export function layTomlKeys(
  keys: string[][],
  patched: string | undefined,
  fixed: string | undefined,
): string | undefined {
  const own = tomlTable(patched ?? "");
  if (!own) return patched;
  const wanted = tomlTable(fixed);
  const differing = keys.filter((key) => !isDeepStrictEqual(valueAt(own, ...key), valueAt(wanted, ...key)));
  if (differing.length === 0) return patched;
  const laid = differing.reduce((table, key) => withValue(table, key, valueAt(wanted, ...key)), own);
  return `${stringify(laid)}\n`;
}
