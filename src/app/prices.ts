import { agentHost } from "../agents/host.js";
import { DEFAULT_MODELS } from "../agents/settings.js";
import { InputError } from "../domain/errors.js";
import { NO_TOKENS } from "../domain/usage.js";
import { splitProvider } from "../models/providers.js";
import { type CommonOptions, contextOf } from "../project/context.js";
import { findSettings } from "../project/open.js";
import type { PriceList } from "../report/prices.js";

export interface PricesOptions extends CommonOptions {
  /** Each is `MODEL` or `PROVIDER/MODEL`. The default is the configured agents' models and the default ones. */
  models?: string[] | undefined;
  /** Fetch the newest table first. */
  refresh?: boolean | undefined;
  /** Where to fetch it, in place of its public address. */
  source?: string | undefined;
}

/** The rates at which models are counted. It needs no repository and no key. */
export async function prices(options: PricesOptions = {}): Promise<PriceList> {
  const context = contextOf(options);
  const { env, signal } = context;
  if (options.source !== undefined && !options.refresh)
    throw new InputError("--source says where --refresh fetches the table.", "Add --refresh.");
  const { config } = await findSettings(options);
  let fetched: number | null = null;
  if (options.refresh) {
    const { PRICE_SOURCE, refreshTable } = await import("../models/prices/refresh.js");
    fetched = await refreshTable(options.source ?? PRICE_SOURCE, env, signal);
  }
  const { models } = agentHost({ ...context, config });
  const configured = Object.values(config.agents).flatMap(({ model, provider }) =>
    model === undefined ? [] : [provider ? `${provider}/${model}` : model],
  );
  const names = options.models?.length ? options.models : [...configured, ...Object.values(DEFAULT_MODELS)];
  return {
    date: models.prices.date,
    fetched,
    models: [...new Set(names)].map((name) => {
      const price = models.prices.priceOf({ ...splitProvider(name, models.providers), tokens: NO_TOKENS });
      return { name, price: price ?? null };
    }),
  };
}
