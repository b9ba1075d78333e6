export const WORD = /[\p{L}\p{N}_]+/gu;

/** A text's words in lower case, each between spaces, so that one phrase includes another only word for word. */
export function phrase(text: string): string {
  const words = text
    .replace(/\\[nrtsb]/g, " ")
    .toLowerCase()
    .match(WORD);
  return ` ${(words ?? []).join(" ")} `;
}

/** Without the backslashes that a string or a regular expression puts before punctuation. */
export function unescaped(text: string): string {
  return text.replace(/\\+(?=[^\w\s\\])/g, "");
}

/** Two words in a row. Capitals alone are the keywords of some language, which nobody is free to choose. */
export function isProse(text: string): boolean {
  return /\p{L}{2}[,:]? +['"`]?\p{L}{2}/u.test(text) && /\P{Lu}/u.test(text.replace(/\P{L}/gu, ""));
}
