import { expect, test } from "vitest";
import { DEFAULT_MODELS } from "../../src/agents/settings.js";
import { isSameModel } from "../../src/domain/model-name.js";
import { Prices } from "../../src/models/prices/prices.js";
import { listProviders, splitProvider } from "../../src/models/providers.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { temporaryFolder } from "../support/folders.js";
import { serveOnLoopback } from "../support/loopback.js";

const tokens = { input: 1000, cacheRead: 10_000, cacheWrite: 2000, output: 100 };
const providers = listProviders(
  {
    proxy: { baseUrl: "https://llm.example.com" },
    openrouter: { baseUrl: "https://openrouter.example.com" },
    bedrock: { region: "eu-west-1" },
    vertex: { region: "global", project: "p" },
    europe: { cloud: "vertex", region: "europe-west1", project: "p" },
    azure: {},
  },
  {},
);

function costOf(name, extra = {}, overrides = {}) {
  return new Prices(overrides, "/nonexistent").costOf({
    ...splitProvider(name, providers),
    tokens,
    ...extra,
  });
}

test("each bucket is priced once, at its own rate", () => {
  const expected = (1000 * 5 + 10_000 * 0.5 + 2000 * 6.25 + 100 * 25) / 1e6;
  expect(costOf("claude-opus-5")).toBeCloseTo(expected, 12);
  expect(costOf("proxy/claude-opus-5")).toBeCloseTo(expected, 12);
});

test.each([
  ["claude-opus-5-6", 0.018],
  ["claude-fable-5-2", 0.034],
  ["gpt-6.3-astra", 0.036],
  ["gpt-6.1-terra", 0.0045],
  ["gemini-4-neon", 0.012],
])("%s costs what genai-prices 0.4.2 says", (model, cost) => {
  expect(costOf(model)).toBeCloseTo(cost, 12);
});

test("every default model has a price", () => {
  for (const model of Object.values(DEFAULT_MODELS)) expect(costOf(model)).toBeGreaterThan(0);
});

test.each([
  ["proxy/us.anthropic.claude-sonnet-5-5-v1:0", "claude-sonnet-5-5", 1.1],
  ["proxy/bedrock/global.anthropic.claude-opus-5-6", "claude-opus-5-6", 1],
  ["proxy/anthropic/claude-sonnet-5.5", "claude-sonnet-5-5", 1],
  ["openrouter/anthropic/claude-opus-5.6", "claude-opus-5-6", 1],
  ["openrouter/openai/gpt-6.3-astra", "gpt-6.3-astra", 1],
  ["bedrock/claude-opus-5-6", "claude-opus-5-6", 1.1],
  ["bedrock/eu.openai.gpt-6.2-sol", "gpt-6.2-sol", 1.1],
  ["bedrock/claude-sonnet-4-20250514", "claude-sonnet-4-20250514", 1],
  ["vertex/claude-sonnet-4-5@20250929", "claude-sonnet-4-5", 1],
  ["europe/claude-sonnet-5-6", "claude-sonnet-5-6", 1.1],
  ["azure/gpt-6.2-sol-2026-12-01", "gpt-6.2-sol", 1],
  ["claude-opus-5-6[1m]", "claude-opus-5-6", 1],
])("%s is %s, at %d times its price", (name, model, factor) => {
  expect(isSameModel(model, name)).toBe(true);
  expect(costOf(name)).toBeCloseTo(costOf(model) * factor, 12);
});

test.each([
  ["opus", "claude-opus-5-6", true],
  ["anthropic/claude-sonnet-4.5:nitro", "anthropic/claude-4.5-sonnet-20250929", true],
  ["gemini-2.0-flash", "gemini-2.0-flash-001", true],
  ["claude-opus-4-5", "claude-opus-5-4", false],
  ["claude-opus-5", "claude-opus-5-6", false],
  ["gemini-3.5-flash", "gemini-3.8-flash", false],
  ["gpt-5", "gpt-5-mini", false],
])("%s names %s: %s", (named, model, expected) => {
  expect(isSameModel(named, model)).toBe(expected);
});

test.each([
  ["o4-mini", "flex", 0.5],
  ["gpt-5.5", "priority", 2.5],
  ["gpt-6.2-sol", "ultrafast", 6],
  ["gpt-6.1-sol", "ultrafast", 6],
  ["gpt-6.2-sol", "default", 1],
  ["claude-opus-5-5", "fast", 2],
])("%s in the tier %s costs %d times as much", (model, tier, factor) => {
  const plain = { tokens: { ...tokens, cacheRead: 0, cacheWrite: 0 } };
  expect(costOf(model, { ...plain, tier })).toBeCloseTo(costOf(model, plain) * factor, 12);
});

test.each(["gpt-6.1-sol", "gpt-6.2-sol"])("a long request to %s pays the higher rates", (model) => {
  const long = { input: 300_000, cacheRead: 0, cacheWrite: 0, output: 1000 };
  expect(costOf(model, { tokens: long })).toBeCloseTo(0.3 * 4 + 0.001 * 15, 12);
});

test.each(["next-year's-model", "bedrock/claude-opus-5-9", "constructor", ""])(
  "the price of %j is unknown, not zero",
  (model) => expect(costOf(model)).toBeNull(),
);

test("an override wins over the table and a stated cost, and its cache rates fall back on the input rate", () => {
  const cost = (price) =>
    costOf("claude-opus-5", { cacheWriteHour: 500, statedCost: 9 }, { "claude-opus-5": price });
  expect(cost({ input: 1, output: 2 })).toBeCloseTo(0.0132, 12);
  expect(cost({ input: 1, output: 2, cacheRead: 0, cacheWrite: 2, cacheWriteHour: 4 })).toBeCloseTo(
    0.0062,
    12,
  );
});

test("a refresh prices a new model for later commands, and a failed one loses nothing", async () => {
  const model = (id, prices, match = { starts_with: id }) => ({ id, match, prices, price_variants: null });
  const models = [
    model("claude-unreadable", { input_mtok: 1 }, { regex: "(?P<python>only)" }),
    model("claude-by-the-second", { audio_hours: 3 }),
    model("claude-opus-7", [
      { prices: { input_mtok: 9, output_mtok: 9 } },
      {
        constraint: { start_date: "2020-01-01" },
        prices: { input_mtok: 7, output_mtok: 35, newer_kind_mtok: 1 },
      },
    ]),
  ];
  const pages = {
    "/prices": JSON.stringify({ units: {}, providers: [{ id: "anthropic", models }] }),
    "/portal": "<html>",
  };
  await using server = await serveOnLoopback(({ url }, response) =>
    response.writeHead(pages[url] ? 200 : 503).end(pages[url]),
  );
  await using folder = temporaryFolder();
  const refresh = (path) => mergerate(folder, ["prices", "--refresh", "--source", server.url + path]);
  expect(await refresh("/prices")).toMatchObject({
    stderr: "",
    stdout: expect.stringContaining("Fetched 1 price."),
  });
  expect(await refresh("/down")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("503") });
  expect(await refresh("/portal")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("holds no prices"),
  });
  await server[Symbol.asyncDispose]();
  const listed = await mergerateJson(folder, [
    "prices",
    "global.anthropic.claude-opus-7",
    "claude-by-the-second",
    "gpt-5.5",
  ]);
  expect(listed.models.map(({ price }) => price && [price.input, price.output])).toEqual([
    [7, 35],
    null,
    [5, 30],
  ]);
});
