import { addAbortListener } from "node:events";
import type { Dispatcher, Response } from "undici";
import type { Variables } from "../config/folders.js";
import type { Config } from "../config/schema.js";
import { InputError, messageOf } from "../domain/errors.js";
import type { Emit } from "../domain/events.js";
import type { Provider } from "../domain/provider.js";
import { remember } from "../domain/remember.js";
import type { Cloud, CloudRequest, MakersRequest, SignIn } from "./clouds/cloud.js";
import { CLOUDS } from "./clouds/registry.js";
import { Pause } from "./gateway/pause.js";
import { Prices } from "./prices/prices.js";
import { tableFile } from "./prices/table.js";
import { listProviders, nameAt, secretsOf } from "./providers.js";
import { redact, secretsIn } from "./redact.js";

/** A reasoning model may think for minutes before its first byte. Past this, the provider has failed. */
const SILENCE_MS = 600_000;

/** This machine's way to the providers. All its trials share one, so that an outage pauses them all. */
export class ModelAccess {
  readonly providers: Provider[];
  readonly prices: Prices;
  readonly outageSeconds: number;
  private readonly pauses = new Map<string, Pause>();
  private readonly dispatchers = new Map<string, Promise<Dispatcher>>();
  private readonly signIns = new Map<string, Promise<SignIn>>();

  constructor(
    config: Pick<Config, "providers" | "prices" | "outageSeconds">,
    private readonly env: Variables,
    readonly emit: Emit,
  ) {
    this.providers = listProviders(config.providers, env);
    this.prices = new Prices(config.prices, tableFile(env));
    this.outageSeconds = config.outageSeconds;
  }

  /** Values that nothing we store or relay may hold. A cloud's tokens join them as they are issued. */
  get secrets(): string[] {
    return [...this.providers.flatMap(secretsOf), ...secretsIn(this.env)];
  }

  pauseOf({ name }: Provider): Pause {
    const pause = this.pauses.get(name) ?? new Pause();
    this.pauses.set(name, pause);
    return pause;
  }

  /** Finds a cloud's credentials, so that their lack stops a command before its first call. */
  async checkCredentials(provider: Provider, signal: AbortSignal | undefined): Promise<void> {
    const request = { url: new URL(provider.baseUrl), headers: {}, body: "" };
    await untilAborted(this.authorisation(provider, request), signal);
  }

  /**
   * Sends a call in the provider's own form, with its credentials, and returns the answer in the maker's form.
   * Without credentials it throws an `InputError`.
   */
  async post(provider: Provider, asked: MakersRequest, signal: AbortSignal | undefined): Promise<Response> {
    const request = inFormOf(provider, asked);
    const url = addressOf(provider, request.path);
    const body = JSON.stringify(request.body);
    const plain = { ...request.headers, "content-type": "application/json", ...provider.headers };
    const authorisation = this.authorisation(provider, { url, headers: plain, body });
    const headers = { ...plain, ...(await untilAborted(authorisation, signal)) };
    // The HTTP client loads with the first call, since many agents and commands make none.
    const { fetch } = await import("undici");
    const dispatcher = await remember(this.dispatchers, provider.name, async () => {
      const { dispatcherFor } = await import("../network/dispatcher.js");
      return dispatcherFor(url, this.env, { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
    });
    // A redirect would take the key to an address that the user never named.
    const answer = await fetch(url, {
      method: "POST",
      headers,
      body,
      signal,
      dispatcher,
      redirect: "manual",
    });
    return request.translate?.(answer) ?? answer;
  }

  private async authorisation(
    provider: Provider,
    request: Parameters<SignIn>[0],
  ): Promise<Record<string, string>> {
    const { key, api } = provider;
    const cloud = provider.cloud && CLOUDS[provider.cloud];
    if (key === undefined) return cloud ? this.signed(provider, cloud, request) : {};
    const name = cloud?.keyHeader(api) ?? keyHeader(provider, request.url);
    return { [name]: name === "authorization" ? `Bearer ${key}` : key };
  }

  private async signed(
    provider: Provider,
    cloud: Cloud,
    request: Parameters<SignIn>[0],
  ): Promise<Record<string, string>> {
    try {
      const signIn = await remember(this.signIns, provider.name, () => cloud.signIn(provider, this.env));
      const { headers, secrets } = await signIn(request);
      provider.secrets = [...new Set([...(provider.secrets ?? []), ...secrets])];
      return headers;
    } catch (error) {
      const said = redact(messageOf(error), this.secrets).replace(/\s+/g, " ").slice(0, 300);
      throw new InputError(
        `There are no credentials for ${cloud.title}: ${JSON.stringify(said)}.`,
        cloud.signInAdvice,
      );
    }
  }
}

function inFormOf(provider: Provider, asked: MakersRequest): CloudRequest {
  const model = nameAt(provider, asked.model);
  const path = asked.path.replace(`/models/${asked.model}:`, () => `/models/${encodeURIComponent(model)}:`);
  const request = {
    ...asked,
    path,
    model,
    body: "model" in asked.body ? { ...asked.body, model } : asked.body,
  };
  if (provider.cloud) return CLOUDS[provider.cloud].request(request, provider);
  return provider.api === "openai" ? { ...request, path: path.slice("/v1".length) } : request;
}

/** The provider's address may have a path and a query of its own. */
function addressOf({ baseUrl }: Provider, pathAndQuery: string): URL {
  const [path = "", query] = pathAndQuery.split("?");
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/$/, "") + path;
  for (const [name, value] of new URLSearchParams(query)) url.searchParams.set(name, value);
  return url;
}

function keyHeader({ api, keyVariable }: Provider, url: URL): string {
  const isOpenAis = api === "openai" || url.pathname.endsWith("/openai/chat/completions");
  if (isOpenAis || keyVariable === "ANTHROPIC_AUTH_TOKEN") return "authorization";
  return api === "anthropic" ? "x-api-key" : "x-goog-api-key";
}

/** The vendors' libraries take no signal, and a program that they start may wait for the user for ever. */
function untilAborted<Value>(work: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(signal.reason));
    work.then(resolve, reject).finally(listener[Symbol.dispose]);
  });
}
