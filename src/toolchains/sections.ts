/** `patched` with the parts that a global pattern matches replaced by those of `fixed`, which go at its end. */
export function layMatches(
  pattern: RegExp,
  patched: string | undefined,
  fixed: string | undefined,
): string | undefined {
  const partsOf = (text = ""): string => (text.match(pattern) ?? []).map((part) => part.trim()).join("\n");
  const wanted = partsOf(fixed);
  return partsOf(patched) === wanted ? patched : `${(patched ?? "").replace(pattern, "")}\n${wanted}\n`;
}
