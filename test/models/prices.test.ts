import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/files/package-root.js";
import { costOf, PRICE_TABLE } from "../../src/models/prices.js";

const tokens = { input: 1000, cacheRead: 10_000, cacheWrite: 2000, output: 100 };

test("each bucket is priced once, at its own rate", () => {
  const expected = (1000 * 5 + 10_000 * 0.5 + 2000 * 6.25 + 100 * 25) / 1e6;
  expect(costOf({ model: "claude-opus-5", provider: "anthropic", tokens }, {})).toBeCloseTo(expected, 12);
  expect(costOf({ model: "claude-opus-5", provider: "our-proxy", tokens }, {})).toBeCloseTo(expected, 12);
});

test("the service tier that was used decides the rate", () => {
  const call = { model: "o4-mini", provider: "openai", tokens: { ...tokens, cacheRead: 0, cacheWrite: 0 } };
  expect(costOf({ ...call, tier: "flex" }, {})).toBeCloseTo(costOf(call, {}) / 2, 12);
});

test.each(["next-year's-model", "constructor", ""])("the price of %j is unknown, not zero", (model) => {
  expect(costOf({ model, provider: "openai", tokens }, {})).toBeNull();
});

test("an override wins over the table, and its cache rates fall back on the input rate", () => {
  const call = { model: "claude-opus-5", tokens, cacheWriteHour: 500 };
  expect(costOf(call, { "claude-opus-5": { input: 1, output: 2 } })).toBeCloseTo(0.0132, 12);
  const full = { input: 1, output: 2, cacheRead: 0, cacheWrite: 2, cacheWriteHour: 4 };
  expect(costOf(call, { "claude-opus-5": full })).toBeCloseTo(0.0062, 12);
});

test("the table's date belongs to the version that is pinned", () => {
  const { dependencies } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  expect(dependencies["@pydantic/genai-prices"]).toBe(PRICE_TABLE.version);
});
