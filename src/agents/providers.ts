import type { Agent } from "../domain/agent.js";
import { InputError } from "../domain/errors.js";
import { Api, type Provider } from "../domain/provider.js";
import { hasKey, requireProvider, splitProvider } from "../models/providers.js";
import type { Harness } from "./harness.js";
import type { AgentHost } from "./host.js";

/** Those that an agent may call: its own, or for a command that names none, the built-in ones that have keys. */
export function providersOf(
  agent: Pick<Agent, "name" | "provider" | "command">,
  { models }: AgentHost,
): Provider[] {
  const unnamed = models.providers.filter(
    (provider) => Api.safeParse(provider.name).success && hasKey(provider),
  );
  const names = agent.provider ? [agent.provider] : unnamed.map(({ name }) => name);
  return names.map((name) =>
    requireProvider(models.providers, name, `The agent ${JSON.stringify(agent.name)}`),
  );
}

/** The model may be written `PROVIDER/MODEL`. Otherwise its name decides, and failing that the harness. */
export function chooseProvider(
  harness: Harness,
  { model, provider }: { model: string; provider?: string | undefined },
  { models }: AgentHost,
): { model: string; provider: string } {
  if (provider) return { model, provider };
  const split = splitProvider(model, models.providers);
  return { model: split.model, provider: split.provider?.name ?? harness.apis[0] };
}

export function speaks(harness: Harness, provider: string, { models }: AgentHost): boolean {
  const api = models.providers.find(({ name }) => name === provider)?.api;
  return api === undefined || harness.apis.includes(api);
}

export function cannotSpeak(harness: Harness, model: string, provider: string): InputError {
  return new InputError(
    `${harness.name} cannot call ${JSON.stringify(model)}, since it does not speak the API of ${provider}.`,
    `Choose a model of ${harness.apis.join(" or ")}. If a proxy serves this one, write ${harness.apis[0]}/${model}.`,
  );
}
