import { expect, test } from "vitest";
import { cutoffOf } from "../../src/models/cutoffs.js";

test.each([
  ["claude-opus-5", "2026-05"],
  ["anthropic/claude-opus-5.5", "2026-06"],
  ["claude-sonnet-4-20250514", "2025-03"],
  ["claude-sonnet-4-5-20250929", "2025-07"],
  ["gpt-5-2025-08-07", "2024-09"],
  ["gpt-5.2-codex", "2025-08"],
  ["gpt-5.9", null],
  ["claude-opus-5-9", null],
])("the cutoff of %s is %s", (model, month) => {
  expect(cutoffOf(model, {})).toBe(month);
});
