import type { z } from "zod";
import { InputError, messageOf } from "../../domain/errors.js";
import { isRecord } from "../../domain/is-record.js";
import { quoted } from "../wording.js";
import { countLineBreaks, refuseHugeJson } from "./extent.js";
import { LIMITS, refuseCount } from "./limits.js";

export interface JsonDocument {
  line: number;
  value: unknown;
}

/** One JSON document, or one on each line. */
export interface JsonContent {
  kind: "json";
  documents: JsonDocument[];
}

const LEADING_COMMENTS = /^(?:(?:\/\/|#)[^\r\n]*[\r\n]+){1,100}/;
const OPENS_AS_JSON = /^\s*(\{\s*["}]|\[\s*[[{\]])/;
const HAS_ODD_NUMBER = /[:,[]\s*(NaN|-?Infinity|\d{16,})\s*[,}\]]/;
/** A string need not be closed: looking for its end from each later quotation mark would take quadratic time. */
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?Infinity|NaN|[-\d][-+.\deE]*/gs;

/** Undefined when the text is not meant as JSON. */
export function parseJson(saved: string, file: string): JsonContent | undefined {
  // The comments' line breaks stay, so that lines keep their numbers.
  const uncommented = saved.replace(LEADING_COMMENTS, (comments) => comments.replace(/[^\r\n]+/g, ""));
  if (!OPENS_AS_JSON.test(uncommented)) return undefined;
  const text = uncommented.includes("\n") ? uncommented : uncommented.replaceAll("\r", "\n");
  if (!isJsonLines(text)) return { kind: "json", documents: [{ line: 1, value: parseDocument(text, file) }] };
  refuseCount(file, countLineBreaks(text), "lines", LIMITS.rows);
  refuseHugeJson(text, file);
  const documents = text
    .split("\n")
    .flatMap((line, at) =>
      line.trim() === "" ? [] : { line: at + 1, value: parseDocument(line, `${file}, line ${at + 1}`) },
    );
  return { kind: "json", documents };
}

function isJsonLines(text: string): boolean {
  const [first = "", second] = text.trim().split("\n", 2);
  return second !== undefined && first.startsWith("{") && first.trimEnd().endsWith("}");
}

/** Python writes NaN and Infinity, which JSON lacks, and a long id would lose digits as a number. */
function mended(token: string): string {
  if (/^(NaN|-?Infinity)$/.test(token)) return "null";
  return /^\d{16,}$/.test(token) ? `"${token}"` : token;
}

export function parseDocument(text: string, place: string): unknown {
  refuseHugeJson(text, place);
  try {
    return JSON.parse(HAS_ODD_NUMBER.test(text) ? text.replace(STRING_OR_NUMBER, mended) : text);
  } catch (error) {
    const complaint = messageOf(error).replace(/\s+/g, " ");
    throw new InputError(
      `${place}${lineOfFault(text, complaint)}: this is not valid JSON (${complaint}).`,
      "Mend it: JSON takes no comment inside it, and no comma before } or ]. If the file was cut short, copy it again.",
    );
  }
}

/** ", line 3", where the text has several and the parser says how far it came. */
function lineOfFault(text: string, complaint: string): string {
  const position = /at position (\d+)/.exec(complaint)?.[1];
  if (position === undefined || !text.trim().includes("\n")) return "";
  return `, line ${countLineBreaks(text.slice(0, Number(position))) + 1}`;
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

/** In ASCII, since Python's readers split at Unicode's line breaks too, and decode by the locale. */
export function jsonLine(row: object): string {
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(row).replace(/[^ -~]/g, escaped)}\n`;
}
