import { isDeepStrictEqual } from "node:util";
import { type Document, parseDocument, stringify } from "yaml";
import { isRecord } from "../domain/is-record.js";
import type { Settings } from "./settings-file.js";

const FORMAT = { lineWidth: 0 };

/** `extra` less what `own` has already, be that a key or an entry of a map. */
export function newSettings(extra: Settings, own: Settings): Settings {
  const entries = Object.entries(extra).flatMap(([key, value]) => {
    const theirs = own[key];
    if (theirs === undefined || theirs === null) return [[key, value]];
    const rest =
      isRecord(value) && isRecord(theirs) ? Object.entries(value).filter(([name]) => !(name in theirs)) : [];
    return rest.length > 0 ? [[key, Object.fromEntries(rest)]] : [];
  });
  return Object.fromEntries(entries);
}

/** `own` with `extra` beneath it: named maps are merged, and `own` wins. */
export function withSettings<Own extends Settings>(own: Own, extra: Settings): Own {
  const entries = Object.entries(extra).map(([key, value]) => {
    const theirs = own[key];
    return [key, isRecord(value) && isRecord(theirs) ? { ...value, ...theirs } : value];
  });
  return { ...own, ...Object.fromEntries(entries) };
}

export function settingsText(settings: Settings, comment: string): string {
  const body = Object.keys(settings).length > 0 ? stringify(settings, FORMAT) : "";
  return `${comment.replace(/^/gm, "# ").replace(/ $/gm, "")}\n${body}`;
}

/** A settings file's text with further settings. All that it says stays, comments too. */
export function addSettings(text: string, extra: Settings, comment: string): string {
  const document = parseDocument(text, { merge: true });
  const own = (document.toJS() ?? {}) as Settings;
  const added = newSettings(extra, own);
  const gap = text === "" ? "" : "\n".repeat(text.endsWith("\n") ? 1 : 2);
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const appended = text + (gap + settingsText(added, comment)).replaceAll("\n", newline);
  const reread = parseDocument(appended, { merge: true });
  if (reread.errors.length === 0 && isDeepStrictEqual(reread.toJS() ?? {}, withSettings(own, added)))
    return appended;

  return rewritten(document, own, added).replaceAll("\n", newline);
}

/** A map that is there already, or a file in braces, has to be written anew. */
function rewritten(document: Document, own: Settings, added: Settings): string {
  for (const [key, value] of Object.entries(added)) {
    if (!isRecord(own[key]) || !isRecord(value)) document.set(key, value);
    else for (const [name, entry] of Object.entries(value)) document.setIn([key, name], entry);
  }
  return document.toString(FORMAT);
}
