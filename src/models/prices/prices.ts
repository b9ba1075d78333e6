import { plainModelName } from "../../domain/model-name.js";
import type { Price, Provider } from "../../domain/provider.js";
import type { Tokens } from "../../domain/usage.js";
import { makerOf, nameAt } from "../providers.js";
import { RECENT_DATE, recentPrice } from "./recent.js";
import { type Listing, listedPrice, type PriceTable, readTable } from "./table.js";

/** As dear as the dearest flagship models in the table. */
const ASSUMED_PRICE: Price = { input: 10, output: 50, cacheRead: 1, cacheWrite: 12.5 };

/** `ASSUMED_PRICE` in words. */
export const ASSUMED_RATE = `$${ASSUMED_PRICE.input} in and $${ASSUMED_PRICE.output} out for a million tokens`;

/** What to do about a model with no known price. */
export const PRICE_ADVICE = "Run `mergerate prices --refresh`, or set its price under `prices`.";

/** What OpenAI's service tiers and Anthropic's fast mode multiply every rate by, where the table does not say. */
const TIERS: Record<string, number> = { flex: 0.5, priority: 2, fast: 2, ultrafast: 6 };
/** For keeping a call within one region or country. */
const REGIONAL = 1.1;
const BEFORE_REGIONAL_RATES = /^(claude-(3|(opus|sonnet)-4(-[01])?$)|gpt-oss)/;
const BEDROCK_REGIONAL = /(^|\/)(?!global\.)([a-z-]+\.)?(anthropic|openai)\./;

/** How a call was served and billed, as its reply says. */
export interface Terms {
  /** The share of `tokens.cacheWrite` that is kept for longer: an hour at Anthropic, and twelve at OpenAI. */
  cacheWriteHour?: number | undefined;
  /** The service tier or speed. */
  tier?: string | undefined;
  /** It was kept within one country. */
  regional?: boolean | undefined;
  /** US dollars. */
  statedCost?: number | undefined;
}

/** One model call, with all that decides its price. */
export interface Purchase extends Terms {
  /** The name that was asked for, and the one under which the provider answered. */
  model: string;
  answeredAs?: string | undefined;
  provider?: Provider | undefined;
  tokens: Tokens;
}

/** The user's own prices, then a cost that the provider states, then the newest table that knows the model. */
export class Prices {
  private table: PriceTable | null | undefined;

  /** `overrides` is the `prices` setting, and `tableFile` where a refreshed table is kept. */
  constructor(
    private readonly overrides: Record<string, Price>,
    private readonly tableFile: string,
  ) {}

  get date(): string {
    return this.refreshed?.date ?? RECENT_DATE;
  }

  /** US dollars, or null for a model of unknown price. */
  costOf(purchase: Purchase): number | null {
    const { model, tokens, statedCost, cacheWriteHour = 0 } = purchase;
    // A proxy that does not know a model states its cost as nothing.
    const isStated = statedCost !== undefined && (statedCost > 0 || model.endsWith(":free"));
    if (isStated && !this.ownPrice(purchase)) return statedCost;
    const price = this.priceOf(purchase);
    return price ? costAt(price, tokens, Math.min(cacheWriteHour, tokens.cacheWrite)) : null;
  }

  /** The rates that apply to a call. */
  priceOf(purchase: Purchase): Price | undefined {
    const own = this.ownPrice(purchase);
    if (own) return own;
    for (const name of new Set([purchase.answeredAs ?? purchase.model, purchase.model])) {
      const listing = this.listing(name, purchase);
      if (listing) return adjusted(listing, plainModelName(name), purchase);
    }
    return undefined;
  }

  private get refreshed(): PriceTable | undefined {
    if (this.table === undefined) this.table = readTable(this.tableFile) ?? null;
    return this.table && this.table.date >= RECENT_DATE ? this.table : undefined;
  }

  private ownPrice({ model, answeredAs = model }: Purchase): Price | undefined {
    const name = [model, answeredAs].find((each) => Object.hasOwn(this.overrides, each));
    return name === undefined ? undefined : this.overrides[name];
  }

  /** A seller's own price comes first. Clouds and proxies charge what the model's maker does. */
  private listing(name: string, { provider, tokens, tier }: Purchase): Listing | undefined {
    const plain = plainModelName(name);
    const inputTokens = tokens.input + tokens.cacheRead + tokens.cacheWrite;
    const seller = provider?.cloud ? undefined : provider?.name;
    const inTable = (table: PriceTable | undefined): Listing | undefined => {
      const find = (model: string, from?: string): Listing | undefined =>
        listedPrice(table, { model, seller: from, inputTokens, tier });
      const elsewhere = makerOf(plain) && !plain.startsWith("gpt-oss") ? undefined : provider?.cloud;
      return find(name, elsewhere ?? seller) ?? find(name) ?? find(plain);
    };
    const recent = recentPrice(plain, inputTokens);
    return (
      (this.refreshed && inTable(this.refreshed)) ??
      (recent ? { price: recent, hasTier: false, isMakers: true } : inTable(undefined))
    );
  }
}

/** What a call of unknown price counts against the cost cap and the budget. It is never shown as a cost. */
export function assumedCostOf(tokens: Tokens): number {
  return costAt(ASSUMED_PRICE, tokens, 0);
}

/** Adds the makers' surcharges that the tables leave out. */
function adjusted({ price, hasTier, isMakers }: Listing, plain: string, purchase: Purchase): Price {
  const maker = makerOf(plain);
  if (!isMakers || (maker !== "anthropic" && maker !== "openai")) return price;
  const { tier = "" } = purchase;
  const tierFactor = !hasTier && Object.hasOwn(TIERS, tier) ? (TIERS[tier] ?? 1) : 1;
  const factor = tierFactor * (isRegional(purchase) && !BEFORE_REGIONAL_RATES.test(plain) ? REGIONAL : 1);
  const long = maker === "openai" &&
    price.cacheWrite !== undefined && { cacheWriteHour: price.cacheWrite * 2 };
  const rates = Object.entries({ ...long, ...price }).map(([name, rate = 0]) => [name, rate * factor]);
  return Object.fromEntries(rates) as Price;
}

function isRegional({ model, provider, regional }: Purchase): boolean {
  if (provider?.cloud === "vertex") return provider.region !== "global";
  return regional === true || BEDROCK_REGIONAL.test(provider ? nameAt(provider, model) : model);
}

function costAt(price: Price, tokens: Tokens, hour: number): number {
  const { input, output, cacheRead = input, cacheWrite = input, cacheWriteHour = cacheWrite } = price;
  const writes = (tokens.cacheWrite - hour) * cacheWrite + hour * cacheWriteHour;
  return (tokens.input * input + tokens.cacheRead * cacheRead + writes + tokens.output * output) / 1e6;
}
