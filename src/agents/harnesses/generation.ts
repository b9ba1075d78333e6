/** Whether a model's name, under any provider's prefix, says that it is of this family and at least this version. */
export function isFrom(model: string, family: "claude" | "gpt" | "gemini", least: [number, number]): boolean {
  const [, major, minor = 0] =
    new RegExp(String.raw`\b${family}-(?:[a-z]+-)?(\d)(?:[.-](\d\d?))?(?!\d)`).exec(model) ?? [];
  return major !== undefined && (Number(major) - least[0] || Number(minor) - least[1]) >= 0;
}

export function refusesToolsOverChat(model: string): boolean {
  return isFrom(model, "gpt", [5, 6]);
}
