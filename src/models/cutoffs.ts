import { plainModelName } from "../domain/model-name.js";

/**
 * The last month of each model's training data: from the models.dev catalogue, and from Anthropic where it names
 * a later month for its data than for reliable knowledge. The first match wins. Dots in names are read as hyphens.
 */
const CUTOFFS: [RegExp, string][] = [
  [/^claude-(fable-5-1|(opus|sonnet|haiku)-5-5)\b/, "2026-06"],
  [/^claude-opus-5(?!-\d\b)/, "2026-05"],
  [/^claude-((fable|sonnet)-5(?!-\d\b)|opus-4-[78]\b|sonnet-4-6\b)/, "2026-01"],
  [/^claude-opus-4-[56]\b/, "2025-08"],
  [/^claude-(sonnet|haiku)-4-5\b/, "2025-07"],
  [/^claude-(opus|sonnet)-4(-[01]\b|(?!-\d\b))/, "2025-03"],
  [/^gpt-6-1-terra\b/, "2026-06"],
  [/^gpt-6-luna\b/, "2026-05"],
  [/^gpt-6-(astra|sol|1-sol)\b/, "2026-04"],
  [/^gpt-5-6\b/, "2026-02"],
  [/^gpt-5-5\b/, "2025-12"],
  [/^gpt-5-[234]\b/, "2025-08"],
  [/^(gpt-5-(mini|nano)|o3(?!-mini)|o4-mini)\b/, "2024-05"],
  [/^gpt-5(-1\b|(?!-\d\b))/, "2024-09"],
  [/^gemini-3-(5-flash-lite|[67]-flash)\b/, "2026-03"],
  [/^gemini-(2-5|3-1|3-5-flash|3-(flash|pro))\b/, "2025-01"],
];

/** A month or a day, or null for a model that neither `overrides` (the `cutoffs` setting) nor the table knows. */
export function cutoffOf(model: string, overrides: Record<string, string>): string | null {
  if (Object.hasOwn(overrides, model)) return overrides[model] ?? null;
  const name = plainModelName(model).replaceAll(".", "-");
  return CUTOFFS.find(([pattern]) => pattern.test(name))?.[1] ?? null;
}
