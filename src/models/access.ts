import type { Dispatcher, RequestInit, Response } from "undici";
import type { Variables } from "../config/folders.js";
import type { Config } from "../config/schema.js";
import type { Emit } from "../domain/events.js";
import type { Price } from "../domain/provider.js";
import { remember } from "../domain/remember.js";
import { Pause } from "./gateway/pause.js";
import { listProviders, type Provider } from "./providers.js";
import { secretsIn } from "./redact.js";

/** A reasoning model may think for minutes before its first byte. Past this, the provider has failed. */
const SILENCE_MS = 600_000;

/** This machine's way to the providers. All its trials share one, so that an outage pauses them all. */
export class ModelAccess {
  readonly providers: Provider[];
  readonly prices: Record<string, Price>;
  readonly outageSeconds: number;
  /** Values that nothing we store or relay may hold. */
  readonly secrets: string[];
  private readonly pauses = new Map<string, Pause>();
  private readonly dispatchers = new Map<string, Promise<Dispatcher>>();

  constructor(
    config: Pick<Config, "providers" | "prices" | "outageSeconds">,
    private readonly env: Variables,
    readonly emit: Emit,
  ) {
    this.providers = listProviders(config.providers, env);
    this.prices = config.prices;
    this.outageSeconds = config.outageSeconds;
    this.secrets = [...this.providers.flatMap(({ key }) => key ?? []), ...secretsIn(env)];
  }

  pauseOf({ name }: Provider): Pause {
    const pause = this.pauses.get(name) ?? new Pause();
    this.pauses.set(name, pause);
    return pause;
  }

  /** The HTTP client loads with the first call, since many agents and commands make none. */
  async fetch(provider: Provider, url: string, init: RequestInit): Promise<Response> {
    const { fetch } = await import("undici");
    const dispatcher = await remember(this.dispatchers, provider.name, async () => {
      const { dispatcherFor } = await import("../network/dispatcher.js");
      const patience = { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS };
      return dispatcherFor(new URL(provider.baseUrl), this.env, patience);
    });
    // A redirect would take the key to an address that the user never named.
    return fetch(url, { ...init, dispatcher, redirect: "manual" });
  }
}
