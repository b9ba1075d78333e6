import { userConfigFile, type Variables } from "../config/folders.js";
import { InputError } from "../domain/errors.js";
import type { Api, ProviderSettings } from "../domain/provider.js";
import { named } from "../domain/unknown-name.js";
import { isLoopback } from "../network/loopback.js";

export interface Provider {
  name: string;
  api: Api;
  /** As that API's own SDK takes it: OpenAI's includes `/v1`, and the others do not. */
  baseUrl: string;
  /** Undefined for a server that takes no key. */
  keyVariable: string | undefined;
  key: string | undefined;
}

interface Defaults {
  baseUrl: string;
  urlVariable: string;
  keyVariables: string[];
}

const BUILT_IN: Record<Api, Defaults> = {
  anthropic: {
    baseUrl: "https://api.anthropic.com",
    urlVariable: "ANTHROPIC_BASE_URL",
    keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
  },
  openai: {
    baseUrl: "https://api.openai.com/v1",
    urlVariable: "OPENAI_BASE_URL",
    keyVariables: ["OPENAI_API_KEY", "CODEX_API_KEY"],
  },
  google: {
    baseUrl: "https://generativelanguage.googleapis.com",
    urlVariable: "GOOGLE_GEMINI_BASE_URL",
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
  },
};

const SUBSCRIPTION_TOKEN = /^sk-ant-oat/;

/** The built-in providers and those of the `providers` setting, whether or not their keys are set. */
export function listProviders(settings: Record<string, ProviderSettings>, env: Variables): Provider[] {
  const builtIn = (Object.keys(BUILT_IN) as Api[]).map((api) => {
    const defaults = BUILT_IN[api];
    const keyVariable =
      settings[api]?.keyVariable ??
      defaults.keyVariables.find((name) => env[name]) ??
      defaults.keyVariables[0];
    const baseUrl = settings[api]?.baseUrl ?? (env[defaults.urlVariable] || defaults.baseUrl);
    return { name: api, api, baseUrl, keyVariable };
  });
  const custom = Object.entries(settings)
    .filter(([name]) => !(name in BUILT_IN))
    .map(([name, { api = "openai", baseUrl, keyVariable }]) => {
      if (baseUrl !== undefined) return { name, api, baseUrl, keyVariable };
      throw new InputError(
        `The provider ${JSON.stringify(name)} has no address.`,
        `Set providers.${name}.baseUrl in ${userConfigFile(env)}.`,
      );
    });
  return [...builtIn, ...custom].map((provider) => {
    const key = env[provider.keyVariable ?? ""]?.trim() || undefined;
    const baseUrl = provider.baseUrl.replace(/\/+$/, "");
    return { ...provider, baseUrl, key: SUBSCRIPTION_TOKEN.test(key ?? "") ? undefined : key };
  });
}

export function hasKey(provider: Provider): boolean {
  return provider.key !== undefined || provider.keyVariable === undefined;
}

/** A server on this machine that takes no key has no account to charge. */
export function sendsBills({ keyVariable, baseUrl }: Provider): boolean {
  return keyVariable !== undefined || !isLoopback(new URL(baseUrl));
}

/** The provider of that name, ready to be called. `user` names what needs it, for the message. */
export function requireProvider(providers: Provider[], name: string, user: string): Provider {
  const provider = named("provider", name, providers);
  if (!hasKey(provider)) {
    throw new InputError(
      `${user} needs an API key for ${name}, and ${provider.keyVariable} holds none.`,
      `Set ${provider.keyVariable} to an API key. A subscription login does not do: every call is metered, and billed to the key.`,
    );
  }
  if (!/^https?:$/.test(URL.parse(provider.baseUrl)?.protocol ?? "")) {
    throw new InputError(
      `The address of ${name}, ${JSON.stringify(provider.baseUrl)}, is not an http or https URL.`,
      `Mend ${BUILT_IN[provider.api].urlVariable}, or unset it.`,
    );
  }
  if (/[^\x21-\x7e]/.test(provider.key ?? "")) {
    throw new InputError(
      `${provider.keyVariable} holds a space or another character that no key has.`,
      "Copy the key again, on one line and without quotation marks.",
    );
  }
  return provider;
}

/** The built-in provider whose models are named like this one. */
export function makerOf(model: string): Api | undefined {
  if (/^claude/.test(model)) return "anthropic";
  if (/^(gemini|gemma)/.test(model)) return "google";
  return /^(gpt|chatgpt|codex|o\d)/.test(model) ? "openai" : undefined;
}

export function keyHeaders({ api, key, keyVariable }: Provider): Record<string, string> {
  if (key === undefined) return {};
  if (api === "openai" || keyVariable === "ANTHROPIC_AUTH_TOKEN") return { authorization: `Bearer ${key}` };
  return { [api === "anthropic" ? "x-api-key" : "x-goog-api-key"]: key };
}
