import { createRequire } from "node:module";
import type { Price } from "../domain/provider.js";
import type { Tokens } from "../domain/usage.js";

/** When the pinned @pydantic/genai-prices was released. A test fails if the pin moves and this does not. */
export const PRICE_TABLE = { version: "0.1.13", date: "2026-10-15" };

/** As dear as the dearest flagship models in the table. */
const ASSUMED_PRICE: Price = { input: 10, output: 50, cacheRead: 1, cacheWrite: 12.5 };

/** `ASSUMED_PRICE` in words. */
export const ASSUMED_RATE = `$${ASSUMED_PRICE.input} in and $${ASSUMED_PRICE.output} out for a million tokens`;

/** One model call, with all that decides its price. */
export interface Purchase {
  model: string;
  provider?: string | undefined;
  tokens: Tokens;
  /** The share of `tokens.cacheWrite` that is kept for an hour. */
  cacheWriteHour?: number | undefined;
  /** The service tier that the provider says it used. */
  tier?: string | undefined;
}

/** US dollars, or null for a model that neither `overrides` (the `prices` setting) nor the table knows. */
export function costOf(purchase: Purchase, overrides: Record<string, Price>): number | null {
  const { model, provider, tokens, tier } = purchase;
  const hour = Math.min(purchase.cacheWriteHour ?? 0, tokens.cacheWrite);
  const override = Object.hasOwn(overrides, model) ? overrides[model] : undefined;
  if (override) return costAt(override, tokens, hour);
  const usage = {
    input_tokens: tokens.input + tokens.cacheRead + tokens.cacheWrite,
    cache_read_tokens: tokens.cacheRead,
    cache_write_tokens: tokens.cacheWrite,
    cache_write_1h_tokens: hour,
    output_tokens: tokens.output,
  };
  const priceContext: Record<string, string> = tier === undefined ? {} : { service_tier: tier };
  const { calcPrice } = priceTable();
  // A proxy serves other makers' models, so its own name may not know them.
  const price =
    calcPrice(usage, model, { providerId: provider, priceContext }) ??
    calcPrice(usage, model, { priceContext });
  return price?.total_price ?? null;
}

/** What a call of unknown price counts against the cost cap and the budget. It is never shown as a cost. */
export function assumedCostOf(tokens: Tokens): number {
  return costAt(ASSUMED_PRICE, tokens, 0);
}

/** The table is large, so it loads when the first price is asked for. */
function priceTable(): typeof import("@pydantic/genai-prices") {
  return createRequire(import.meta.url)("@pydantic/genai-prices");
}

function costAt(price: Price, tokens: Tokens, hour: number): number {
  const { input, output, cacheRead = input, cacheWrite = input, cacheWriteHour = cacheWrite } = price;
  const writes = (tokens.cacheWrite - hour) * cacheWrite + hour * cacheWriteHour;
  return (tokens.input * input + tokens.cacheRead * cacheRead + writes + tokens.output * output) / 1e6;
}
