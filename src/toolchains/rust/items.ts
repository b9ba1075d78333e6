/** Literals that never close run to the end of the text, so that no part of it is scanned twice. */
const RAW_STRING = /\b[bc]?r(#*)"[\s\S]*?(?:"\1|$)/;
const STRING = /"[^"\\]*(?:\\[\s\S][^"\\]*)*(?:"|\\?$)/;
/** A lifetime's quote matches nothing. */
const CHARACTER = /'(?:\\.[^']{0,12}|[^'\\])'/;
const COMMENT_START = /\/\/.*|\/\*/;
const PUNCTUATION = /[{}[\]();]/;
/** All that decides where an item ends. */
const TOKEN = [COMMENT_START, RAW_STRING, STRING, CHARACTER, PUNCTUATION]
  .map(({ source }) => source)
  .join("|");
const DEPTH_CHANGE: Record<string, number> = { "{": 1, "[": 1, "(": 1, "}": -1, "]": -1, ")": -1, ";": 0 };

export interface Item {
  /** With the space and comments before it, so that a file's items join to the file. */
  text: string;
  /** Its attributes and signature, without comments or literals, except those that name a feature. */
  head: string;
  /** Where its first block opens in `text`. */
  bodyStart: number | undefined;
}

/** Splits Rust source into its top-level items, or a block into its statements. */
export function itemsOf(source: string): Item[] {
  const items: Item[] = [];
  let item: Item = { text: "", head: "", bodyStart: undefined };
  let depth = 0;
  // A token that did not end this item once never will, and asking again would read its whole head each time.
  const passed = new Set<string>();
  for (const { before, token } of tokensOf(source)) {
    if (item.bodyStart === undefined) item.head += before + asInHead(token, before);
    item.text += before + token;
    if (token === "{" && depth === 0) item.bodyStart ??= item.text.length;
    depth += DEPTH_CHANGE[token] ?? 0;
    if (depth !== 0 || passed.has(token)) continue;
    passed.add(token);
    if (endsItem(token, item.head)) {
      items.push(item);
      item = { text: "", head: "", bodyStart: undefined };
      passed.clear();
    }
  }
  return item.text === "" ? items : [...items, item];
}

/** What lies between its braces. Empty for an item that has none. */
export function bodyOf({ text, bodyStart }: Item): string {
  return bodyStart === undefined ? "" : text.slice(bodyStart, text.lastIndexOf("}"));
}

/** `#![...]` speaks of the file or block that holds it, and is an item of its own. */
export function isInnerAttribute(head: string): boolean {
  return /^\s*#\s*!/.test(head);
}

function asInHead(token: string, before: string): string {
  const namesFeature = token.startsWith('"') && /\bfeature\s*=\s*$/.test(before);
  return namesFeature || token in DEPTH_CHANGE ? token : " ";
}

function endsItem(token: string, head: string): boolean {
  if (token === "]") return isInnerAttribute(head);
  if (token === "}") return !goesOnToSemicolon(head);
  return token === ";";
}

function goesOnToSemicolon(head: string): boolean {
  const opening = head.replace(/\b(fn|impl|struct|enum|trait)\b[\s\S]*/, "");
  return /(^|[\s\]])(use|static|type)\s|\bconst\s+\w+\s*:/.test(opening);
}

function* tokensOf(source: string): Generator<{ before: string; token: string }> {
  const pattern = new RegExp(TOKEN, "gu");
  let position = 0;
  for (let match = pattern.exec(source); match; match = pattern.exec(source)) {
    if (match[0] === "/*") pattern.lastIndex = endOfComment(source, match.index);
    yield {
      before: source.slice(position, match.index),
      token: source.slice(match.index, pattern.lastIndex),
    };
    position = pattern.lastIndex;
  }
  yield { before: source.slice(position), token: "" };
}

/** Block comments nest. */
function endOfComment(source: string, start: number): number {
  const mark = /\/\*|\*\//g;
  mark.lastIndex = start;
  let depth = 0;
  for (let match = mark.exec(source); match; match = mark.exec(source)) {
    depth += match[0] === "/*" ? 1 : -1;
    if (depth === 0) return mark.lastIndex;
  }
  return source.length;
}
