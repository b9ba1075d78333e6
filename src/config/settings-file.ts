import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { type Document, isMap, isScalar, LineCounter, parseDocument } from "yaml";
import { decodeText } from "../domain/decode-text.js";
import { InputError, messageOf } from "../domain/errors.js";
import { isRecord } from "../domain/is-record.js";
import { explain, REFERENCE } from "./explain.js";
import { Config } from "./schema.js";

export type Settings = Record<string, unknown>;

const LARGEST_KB = 256;
/** Text that is copied from a web page has these, and YAML takes them for part of a name. */
const NO_BREAK_SPACE = /^[ -]*(\w[\w-]*:)?\u00a0/;

/** One file's settings as it gives them: checked, and without defaults. */
export async function readSettings(path: string): Promise<Settings> {
  const text = await textOf(path);
  const lines = new LineCounter();
  // A pretty error would quote its lines, which may hold a key.
  const document = parseDocument(text, { merge: true, lineCounter: lines, prettyErrors: false });
  const [error] = document.errors;
  if (error) throw unreadable(path, `line ${lines.linePos(error.pos[0]).line}: ${error.message}`);
  keepVariablesAsWritten(document);
  const settings = withoutEmptyKeys(contentOf(document, path));
  const [issue] = Config.safeParse(settings, { reportInput: true }).error?.issues ?? [];
  if (issue) throw explain(issue, path);
  return settings as Settings;
}

async function textOf(path: string): Promise<string> {
  const largest = LARGEST_KB * 1024;
  const bytes = await buffer(createReadStream(path, { end: largest })).catch((error: unknown) => {
    throw unreadable(path, messageOf(error));
  });
  if (bytes.length > largest)
    throw unreadable(path, `it takes more than ${LARGEST_KB} KB, which is the limit`);
  const lines = (await decodeText(bytes))?.split(/\r\n?|\n/);
  if (!lines) throw unreadable(path, "it is not text");
  const odd = lines.findIndex((line) => NO_BREAK_SPACE.test(line));
  if (odd >= 0) throw unreadable(path, `line ${odd + 1} has a no-break space in place of a plain one`);
  return lines.join("\n");
}

/** To YAML, `PYTHON: 3.10` is the number 3.1. */
function keepVariablesAsWritten(document: Document): void {
  const variables = isMap(document.contents) && document.get("env", true);
  if (!isMap(variables)) return;
  for (const { value } of variables.items) {
    if (isScalar(value) && value.value !== null && value.source !== undefined) value.value = value.source;
  }
}

function contentOf(document: Document, path: string): unknown {
  try {
    return document.toJS() ?? {};
  } catch (error) {
    throw unreadable(path, messageOf(error));
  }
}

/** A key with nothing after it, such as `agents:` above lines that are commented out, says nothing. */
function withoutEmptyKeys(settings: unknown): unknown {
  if (!isRecord(settings)) return settings;
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== null));
}

function unreadable(path: string, cause: string): InputError {
  return new InputError(`Cannot read ${JSON.stringify(path)}: ${cause}.`, `Mend the file. ${REFERENCE}`);
}
