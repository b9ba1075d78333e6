import type { Variables } from "../config/folders.js";
import type { ProviderSettings } from "../domain/provider.js";
import { isSecretName } from "./redact.js";

const VARIABLE = /\$(?:\{(\w+)\}|([A-Za-z_]\w*))/g;
const SECRET_HEADER = /auth|key|token|secret|password|cookie/;

export interface ExtraHeaders {
  /** With names in lower case, so that they replace an agent's own. */
  headers: Record<string, string>;
  secrets: string[];
  /** A variable that a header names, and that is not set. */
  unset: string | undefined;
}

/** The headers of a provider's settings, laid over those that Claude Code would send to `anthropic`. */
export function extraHeaders(provider: string, settings: ProviderSettings, env: Variables): ExtraHeaders {
  const lines = provider === "anthropic" ? (env.ANTHROPIC_CUSTOM_HEADERS ?? "") : "";
  const custom = Array.from(lines.matchAll(/^ *([\w-]+) *:(.*)$/gm), ([, name = "", value = ""]) => [
    name,
    value,
  ]);
  const variables: string[] = [];
  const own = Object.entries(settings.headers ?? {}).map(([name, value]) => [
    name,
    value.replace(VARIABLE, (_, braced?: string, bare?: string) => {
      const variable = braced ?? bare ?? "";
      variables.push(variable);
      return env[variable]?.trim() ?? "";
    }),
  ]);
  const all = [...custom, ...own].map(
    ([name = "", value = ""]) => [name.toLowerCase(), value.trim()] as const,
  );
  const secret = all.filter(([name]) => SECRET_HEADER.test(name));
  return {
    headers: Object.fromEntries(all),
    secrets: [
      ...secret.map(([, value]) => value.replace(/^(Bearer|Basic) /i, "")),
      ...variables.filter(isSecretName).flatMap((variable) => env[variable]?.trim() || []),
    ],
    unset: variables.find((variable) => !env[variable]),
  };
}
