import { userConfigFile, type Variables } from "../config/folders.js";
import { InputError } from "../domain/errors.js";
import { plainModelName } from "../domain/model-name.js";
import { type Api, CloudName, type Provider, type ProviderSettings } from "../domain/provider.js";
import { named } from "../domain/unknown-name.js";
import { isLoopback } from "../network/loopback.js";
import { CLOUDS } from "./clouds/registry.js";
import { extraHeaders } from "./headers.js";

interface Defaults {
  baseUrl: string;
  urlVariable: string;
  keyVariables: string[];
  /** The variables that send the maker's own agent to a cloud. Where there is no key, they do so here too. */
  cloudSwitches: Record<string, CloudName>;
}

const BUILT_IN: Record<Api, Defaults> = {
  anthropic: {
    baseUrl: "https://api.anthropic.com",
    urlVariable: "ANTHROPIC_BASE_URL",
    keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
    cloudSwitches: {
      CLAUDE_CODE_USE_BEDROCK: "bedrock",
      CLAUDE_CODE_USE_MANTLE: "bedrock-mantle",
      CLAUDE_CODE_USE_VERTEX: "vertex",
      CLAUDE_CODE_USE_FOUNDRY: "foundry",
    },
  },
  openai: {
    baseUrl: "https://api.openai.com/v1",
    urlVariable: "OPENAI_BASE_URL",
    keyVariables: ["OPENAI_API_KEY", "CODEX_API_KEY"],
    cloudSwitches: { AZURE_OPENAI_ENDPOINT: "azure" },
  },
  google: {
    baseUrl: "https://generativelanguage.googleapis.com",
    urlVariable: "GOOGLE_GEMINI_BASE_URL",
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    cloudSwitches: { GOOGLE_GENAI_USE_VERTEXAI: "vertex" },
  },
};

const SUBSCRIPTION_TOKEN = /^sk-ant-oat/;

/** The built-in providers and those of the `providers` setting, whether or not their keys are set. */
export function listProviders(settings: Record<string, ProviderSettings>, env: Variables): Provider[] {
  return [...new Set([...Object.keys(BUILT_IN), ...Object.keys(settings)])].map((name) => {
    const own = settings[name] ?? {};
    const provider = isBuiltIn(name) ? builtIn(name, own, env) : custom(name, own, env);
    const key = env[provider.keyVariable ?? ""]?.trim() || undefined;
    const { headers, secrets, unset } = extraHeaders(name, own, env);
    return {
      ...provider,
      baseUrl: provider.baseUrl.replace(/\/+$/, ""),
      key: SUBSCRIPTION_TOKEN.test(key ?? "") ? undefined : key,
      headers,
      models: own.models,
      secrets: [...secrets, ...(provider.secrets ?? [])],
      lacks: provider.lacks ?? (unset === undefined ? undefined : { variable: unset }),
    };
  });
}

type Address = Omit<Provider, "key">;

function isBuiltIn(name: string): name is Api {
  return Object.hasOwn(BUILT_IN, name);
}

function builtIn(api: Api, own: ProviderSettings, env: Variables): Address {
  const defaults = BUILT_IN[api];
  const keyVariable = own.keyVariable ?? defaults.keyVariables.find((name) => env[name]);
  const switched = Object.entries(defaults.cloudSwitches).find(
    ([name]) => !/^(|0|false)$/i.test(env[name] ?? ""),
  );
  const cloud = own.cloud ?? (keyVariable || own.baseUrl ? undefined : switched?.[1]);
  if (cloud) return onCloud(api, { ...own, api }, cloud, env);
  const baseUrl = own.baseUrl ?? (env[defaults.urlVariable] || defaults.baseUrl);
  return { name: api, api, baseUrl, keyVariable: keyVariable ?? defaults.keyVariables[0] };
}

function custom(name: string, own: ProviderSettings, env: Variables): Address {
  const { api = "openai", baseUrl, keyVariable } = own;
  const cloud = own.cloud ?? (baseUrl === undefined ? CloudName.safeParse(name).data : undefined);
  if (cloud) return onCloud(name, own, cloud, env);
  if (baseUrl !== undefined) return { name, api, baseUrl, keyVariable };
  throw new InputError(
    `The provider ${JSON.stringify(name)} has no address.`,
    `Set providers.${name}.baseUrl, or its cloud, in ${userConfigFile(env)}.`,
  );
}

function onCloud(name: string, own: ProviderSettings, cloud: CloudName, env: Variables): Address {
  const { title, apis, place, secretVariables } = CLOUDS[cloud];
  const { api = apis[0] } = own;
  if (!apis.includes(api))
    throw new InputError(
      `The provider ${JSON.stringify(name)} speaks the API of ${api}, which ${title} does not serve.`,
      `It serves that of ${apis.join(" and ")}. Mend providers.${name} in ${userConfigFile(env)}.`,
    );
  const { baseUrl, keyVariable, ...where } = place(own, api, env);
  return {
    ...where,
    name,
    api,
    cloud,
    // Consoles and SDKs show the address with more or less of its path.
    baseUrl: baseUrl.replace(/(\/(anthropic|openai))?(\/v1(\/(messages|responses))?)?\/*$/, ""),
    keyVariable: own.keyVariable ?? (keyVariable && env[keyVariable] ? keyVariable : undefined),
    secrets: secretVariables.flatMap((variable) => env[variable] || []),
  };
}

/** Whether it can be called, as far as variables tell. A cloud's sign-in is tried only when it is needed. */
export function hasKey({ key, keyVariable, lacks }: Provider): boolean {
  return !lacks && (key !== undefined || keyVariable === undefined);
}

/** The variable to set where it cannot be called, or else the one that holds its key. */
export function variableOf({ lacks, keyVariable }: Provider): string | undefined {
  return lacks?.variable ?? keyVariable;
}

export function secretsOf({ key, secrets = [] }: Provider): string[] {
  return [key ?? "", ...secrets].filter(Boolean);
}

/** A server on this machine that takes no credentials has no account to charge. */
export function sendsBills(provider: Provider): boolean {
  const { keyVariable, cloud, baseUrl } = provider;
  return Boolean(keyVariable ?? cloud) || secretsOf(provider).length > 0 || !isLoopback(new URL(baseUrl));
}

/** The provider's own name for a model. */
export function nameAt(provider: Provider, model: string): string {
  const { models = {}, cloud } = provider;
  const listed = [model, plainModelName(model)].find((name) => Object.hasOwn(models, name));
  return (listed && models[listed]) ?? (cloud && CLOUDS[cloud].nameOf?.(model, provider)) ?? model;
}

/** A model may be written `PROVIDER/MODEL`. Otherwise its maker serves it, if its name tells who that is. */
export function splitProvider(
  name: string,
  providers: Provider[],
): { model: string; provider: Provider | undefined } {
  const prefix = providers.find((provider) => name.startsWith(`${provider.name}/`));
  if (prefix) return { model: name.slice(prefix.name.length + 1), provider: prefix };
  return { model: name, provider: providers.find((provider) => provider.name === makerOf(name)) };
}

/** The provider of that name, ready to be called. `user` names what needs it, for the message. */
export function requireProvider(providers: Provider[], name: string, user: string): Provider {
  const provider = named("provider", name, providers);
  if (provider.lacks) {
    const { variable, setting } = provider.lacks;
    throw new InputError(
      `${user} calls ${name}, which needs ${setting ? `its ${setting}` : `${variable} for a header`}.`,
      `Set ${variable}${setting ? `, or providers.${name}.${setting} in your own configuration` : ""}.`,
    );
  }
  if (!hasKey(provider)) {
    throw new InputError(
      `${user} needs an API key for ${name}, and ${provider.keyVariable} holds none.`,
      `Set ${provider.keyVariable} to an API key. The gateway never holds a subscription login, but \`mergerate handout\` lets you run such an agent yourself.`,
    );
  }
  if (!/^https?:$/.test(URL.parse(provider.baseUrl)?.protocol ?? "")) {
    throw new InputError(
      `The address of ${name}, ${JSON.stringify(provider.baseUrl)}, is not an http or https URL.`,
      provider.cloud
        ? `Mend the variable that gives the address or region of ${CLOUDS[provider.cloud].title}.`
        : `Mend ${BUILT_IN[provider.api].urlVariable}, or unset it.`,
    );
  }
  if (/[^\x21-\x7e]/.test(provider.key ?? "")) {
    throw new InputError(
      `${provider.keyVariable} holds a space or another character that no key has.`,
      "Copy the key again, on one line and without quotation marks.",
    );
  }
  const broken = Object.entries(provider.headers ?? {}).find(([, value]) => /[^\x20-\x7e]/.test(value));
  if (broken) {
    throw new InputError(
      `The header ${broken[0]} of ${name} holds a character that no header may.`,
      "Write its value on one line, in plain ASCII.",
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
