import { LIMITS, refuseCount } from "./limits.js";

// Parsed, a text takes many times its size, so these count its parts first.

export function refuseHugeTable(text: string, file: string, separator: string): void {
  if (text.length <= LIMITS.rows) return;
  refuseCount(file, countOutsideQuotes(text, "\n"), "rows", LIMITS.rows);
  refuseCount(file, countOutsideQuotes(text, `${separator}\n`), "cells", LIMITS.cells);
}

export function refuseHugeJson(text: string, file: string): void {
  if (text.length <= LIMITS.cells) return;
  refuseCount(file, countOutsideQuotes(text, ",[{", "\\"), "values", LIMITS.cells);
}

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** How many of the ASCII `marks` stand outside double quotation marks. */
export function countOutsideQuotes(text: string, marks: string, escapeMark = ""): number {
  const isMark = Uint8Array.from({ length: 128 }, (_, code) =>
    Number(marks.includes(String.fromCharCode(code))),
  );
  const quoteCode = '"'.charCodeAt(0);
  const escapeCode = escapeMark.charCodeAt(0);
  let count = 0;
  let isQuoted = false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === escapeCode) at++;
    else if (code === quoteCode) isQuoted = !isQuoted;
    else if (!isQuoted && isMark[code]) count++;
  }
  return count;
}
