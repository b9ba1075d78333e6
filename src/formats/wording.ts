const MOST_NAMED = 3;

/** `"a", "b", "c" and 4 more`. */
export function someOf(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).map(quoted).join(", ") + more;
}

const LONGEST_QUOTE = 80;

export function quoted(value: unknown): string {
  const text = JSON.stringify(value) ?? "missing";
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
}
