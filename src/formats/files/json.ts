import type { z } from "zod";
import { InputError, messageOf } from "../../domain/errors.js";
import { isRecord } from "../../domain/is-record.js";

/** One JSON document, or one on each line. */
export interface JsonContent {
  kind: "json";
  documents: { line: number; value: unknown }[];
}

const OPENS_AS_JSON = /^\s*(\{\s*["}]|\[\s*[[{\]])/;
const HAS_ODD_NUMBER = /[:,[]\s*(NaN|-?Infinity|\d{16,})\s*[,}\]]/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?Infinity|NaN|[-\d][-+.\deE]*/g;

/** Undefined when the text is not meant as JSON. */
export function parseJson(text: string, file: string): JsonContent | undefined {
  if (!OPENS_AS_JSON.test(text)) return undefined;
  const [first = "", second] = text.trim().split("\n", 2);
  if (second === undefined || !/^\{.*\}\s*$/s.test(first)) {
    return { kind: "json", documents: [{ line: 1, value: parseDocument(text, file) }] };
  }
  const documents = text
    .split("\n")
    .flatMap((line, at) =>
      line.trim() === "" ? [] : { line: at + 1, value: parseDocument(line, `${file}, line ${at + 1}`) },
    );
  return { kind: "json", documents };
}

/** Python writes NaN and Infinity, which JSON lacks, and a long id would lose digits as a number. */
function mended(token: string): string {
  if (/^(NaN|-?Infinity)$/.test(token)) return "null";
  return /^\d{16,}$/.test(token) ? `"${token}"` : token;
}

export function parseDocument(text: string, place: string): unknown {
  try {
    return JSON.parse(HAS_ODD_NUMBER.test(text) ? text.replace(STRING_OR_NUMBER, mended) : text);
  } catch (error) {
    const position = /position (\d+)$/.exec(messageOf(error))?.[1];
    const line = position && text.trim().includes("\n") && text.slice(0, Number(position)).split("\n").length;
    throw new InputError(
      `${place}${line ? `, line ${line}` : ""}: this is not valid JSON (${messageOf(error)}).`,
      "Mend it. If the file was cut short, copy it again.",
    );
  }
}

export function hasKeys(value: unknown, ...keys: string[]): value is Record<string, unknown> {
  return isRecord(value) && keys.every((key) => Object.hasOwn(value, key));
}

/** The value in the schema's shape, or an error that names the place and the key. */
export function shaped<Shape>(schema: z.ZodType<Shape>, value: unknown, place: string): Shape {
  const parsed = schema.safeParse(value, { reportInput: true });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new InputError(
    `${place}: ${issue?.path.join(".") || "the content"} is ${quoted(issue?.input)}. ${issue?.message}.`,
    "Mend that value. docs/formats.md says what each format holds.",
  );
}

const LONGEST_QUOTE = 80;

export function quoted(value: unknown): string {
  const text = JSON.stringify(value) ?? "missing";
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
}
