// Price tables in the form of genai-prices: the one in its package, and a newer one from its public source.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { ModelPrice, Provider as Seller } from "@pydantic/genai-prices";
import { cacheFolder, type Variables } from "../../config/folders.js";
import type { Price } from "../../domain/provider.js";
import { parseObject } from "../protocols/json.js";

/** The table's name for each of our rates. */
export const RATE_KEYS = {
  input: "input_mtok",
  output: "output_mtok",
  cacheRead: "cache_read_mtok",
  cacheWrite: "cache_write_mtok",
  cacheWriteHour: "cache_write_1h_mtok",
} satisfies Record<keyof Price, string>;

const SELLERS: Record<string, string> = {
  bedrock: "aws",
  "bedrock-mantle": "aws",
  vertex: "google",
  foundry: "azure",
};

export interface PriceTable {
  date: string;
  sellers: Seller[];
}

export interface Listing {
  price: Price;
  /** It is the price of the tier that was asked about. */
  hasTier: boolean;
  /** It is the list price of Anthropic or OpenAI, and not a seller's own. */
  isMakers: boolean;
}

export function tableFile(env: Variables): string {
  return join(cacheFolder(env), "prices.json");
}

export function readTable(path: string): PriceTable | undefined {
  try {
    const table = parseObject(readFileSync(path, "utf8"));
    return Array.isArray(table?.sellers) ? (table as unknown as PriceTable) : undefined;
  } catch {
    return undefined;
  }
}

/** The package's table is large, so it loads when the first price is asked for. */
export function genaiPrices(): typeof import("@pydantic/genai-prices") {
  return createRequire(import.meta.url)("@pydantic/genai-prices");
}

/** A model's rates in `table`, or without one in the package's. Without a seller, its maker is asked. */
export function listedPrice(
  table: PriceTable | undefined,
  wanted: { model: string; seller: string | undefined; inputTokens: number; tier: string | undefined },
): Listing | undefined {
  const { model, seller, inputTokens, tier = "" } = wanted;
  const { calcPrice, findProvider } = genaiPrices();
  const providerId = seller && Object.hasOwn(SELLERS, seller) ? SELLERS[seller] : seller;
  const packaged = findProvider({ providerId, modelId: model.toLowerCase() });
  const provider = table ? table.sellers.find(({ id }) => id === (packaged?.id ?? providerId)) : packaged;
  const priceContext = { service_tier: tier, speed: tier };
  const found =
    provider && calcPrice({}, model, { ...(table && { provider }), providerId: provider.id, priceContext });
  if (!found) return undefined;
  const variants = found.model.price_variants ?? [];
  return {
    price: ratesAt(found.model_price, inputTokens),
    hasTier: variants.some(({ when }) => when.service_tier === tier || when.speed === tier),
    isMakers: provider.id === "anthropic" || provider.id === "openai",
  };
}

/** A long request pays its tier's rate on all its tokens. */
function ratesAt(listed: ModelPrice, inputTokens: number): Price {
  const rates = Object.entries(RATE_KEYS).flatMap(([name, key]) => {
    const rate = listed[key];
    if (typeof rate !== "object") return rate === undefined ? [] : [[name, rate]];
    const reached = rate.tiers
      .filter(({ start }) => inputTokens > start)
      .toSorted((a, b) => b.start - a.start);
    return [[name, reached[0]?.price ?? rate.base]];
  });
  return { input: 0, output: 0, ...Object.fromEntries(rates) };
}
