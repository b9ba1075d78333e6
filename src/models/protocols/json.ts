// Requests come from an agent and replies from many servers, so any field may be missing or of another type.

import { isRecord } from "../../domain/is-record.js";

export type Json = Record<string, unknown>;

export function parseObject(source: string): Json | undefined {
  try {
    const value: unknown = JSON.parse(source);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function object(value: unknown): Json {
  return isRecord(value) ? value : {};
}

/** A lone object counts as a list of one, as some servers take it. */
export function objects(value: unknown): Json[] {
  return [value].flat().filter(isRecord);
}

export function text(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function count(value: unknown): number {
  return typeof value === "number" && value > 0 ? value : 0;
}

/** The words of a message's content, which is a string or a list of parts. */
export function wordsOf(content: unknown): string {
  const parts = objects(content).map((part) => text(part.text));
  return text(content) || parts.filter(Boolean).join("\n");
}

/** Every object at any depth, leaving out fields that `isData` says the provider does not interpret. */
export function* descendants(root: unknown, isData: (key: string, parent: Json) => boolean): Generator<Json> {
  const pending = [root];
  while (pending.length > 0) {
    const value = pending.pop();
    if (Array.isArray(value)) for (const item of value) pending.push(item);
    if (!isRecord(value)) continue;
    yield value;
    for (const [key, child] of Object.entries(value)) if (!isData(key, value)) pending.push(child);
  }
}
