import type { MatchLogic, ModelInfo, Provider as Seller } from "@pydantic/genai-prices";
import { fetch } from "undici";
import { z } from "zod";
import type { Variables } from "../../config/folders.js";
import { InputError, MergerateError, messageOf } from "../../domain/errors.js";
import { today } from "../../domain/today.js";
import { writeWhole } from "../../files/write-whole.js";
import { deadline } from "../../network/deadline.js";
import { dispatcherFor } from "../../network/dispatcher.js";
import { genaiPrices, type PriceTable, RATE_KEYS, tableFile } from "./table.js";

export const PRICE_SOURCE = "https://genai-prices.pydantic.dev/v1/prices";
const PATIENCE_MS = 60_000;
const NEXT = "The prices are as they were. Try again later, or set the model's price under `prices`.";

const Dollars = z.number().nonnegative();
const Rate = z.union([
  Dollars,
  z.object({ base: Dollars, tiers: z.array(z.object({ start: z.number(), price: Dollars })) }),
]);
/** Only the rates for text are kept, since the package warns of any kind that is newer than itself. */
const Rates = z.object(Object.fromEntries(Object.values(RATE_KEYS).map((key) => [key, Rate.optional()])));
const Dated = z.object({ constraint: z.record(z.string(), z.string()).optional(), prices: Rates });
const Match: z.ZodType<MatchLogic> = z.lazy(() =>
  z.union([
    z.object({ or: z.array(Match) }),
    z.object({ and: z.array(Match) }),
    z.object({ equals: z.string() }),
    z.object({ starts_with: z.string() }),
    z.object({ ends_with: z.string() }),
    z.object({ contains: z.string() }),
    z.object({ regex: z.string().refine((source) => works(() => new RegExp(source))) }),
  ]),
);
const Model = z.object({
  id: z.string(),
  match: Match,
  prices: z.union([z.array(Dated).min(1), Rates]),
  price_variants: z.array(Dated.extend({ when: z.record(z.string(), z.string()) })).optional(),
});
const Sellers = z.array(z.object({ id: z.string(), models: z.array(z.unknown()) }));
const Source = z.union([Sellers, z.object({ providers: Sellers }).transform(({ providers }) => providers)]);

/** Fetches the public table, keeps it for later commands, and returns how many models it prices. */
export async function refreshTable(source: string, env: Variables, signal?: AbortSignal): Promise<number> {
  const parsed = Source.safeParse(await download(source, env, signal));
  const sellers = (parsed.data ?? []).map(({ id, models }) => sellerOf(id, models.flatMap(usable)));
  const count = sellers.flatMap(({ models }) => models).length;
  if (count === 0) throw new MergerateError(`${source} holds no prices in the form of genai-prices.`, NEXT);

  writeWhole(tableFile(env), JSON.stringify({ date: today(), sellers } satisfies PriceTable));
  return count;
}

async function download(source: string, env: Variables, signal: AbortSignal | undefined): Promise<unknown> {
  const url = URL.parse(source);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError(`${JSON.stringify(source)} is not an http or https URL.`, "Check --source.");
  try {
    const answer = await fetch(url, {
      dispatcher: dispatcherFor(url, env),
      signal: deadline(PATIENCE_MS, signal),
    });
    const body = await answer.text();
    if (!answer.ok) throw new Error(`it answered ${answer.status}`);
    return works(() => JSON.parse(body)) ? JSON.parse(body, (_, value) => value ?? undefined) : undefined;
  } catch (error) {
    signal?.throwIfAborted();
    const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
    throw new MergerateError(`The prices could not be fetched from ${url.host}: ${cause}.`, NEXT);
  }
}

/** A model that cannot be priced by its tokens is left out, so that it is unknown and not free. */
function usable(entry: unknown): ModelInfo[] {
  const model = Model.safeParse(entry).data as ModelInfo | undefined;
  if (!model) return [];
  const provider = sellerOf("seller", [{ ...model, match: { contains: "" } }]);
  const contexts = [{}, ...(model.price_variants ?? []).map(({ when }) => when)];
  const isPriced = (priceContext: Record<string, string>): boolean =>
    genaiPrices().calcPrice({}, model.id, { provider, priceContext })?.model_price.input_mtok !== undefined;
  return works(() => contexts.every(isPriced)) ? [model] : [];
}

function sellerOf(id: string, models: ModelInfo[]): Seller {
  return { id, name: id, api_pattern: "", models };
}

function works(attempt: () => unknown): boolean {
  try {
    return attempt() !== false;
  } catch {
    return false;
  }
}
