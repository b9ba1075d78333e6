import { type AgentSettings, CONTROLS, isControl } from "../domain/agent.js";
import { splitWithout } from "../domain/agent-setup.js";
import { InputError } from "../domain/errors.js";
import { splitRemedy } from "../domain/remedy.js";
import { unknownName } from "../domain/unknown-name.js";
import { hasKey } from "../models/providers.js";
import type { Harness } from "./harness.js";
import type { AgentHost } from "./host.js";
import { chooseProvider, speaks } from "./providers.js";
import { HARNESSES, harnessNamed } from "./registry.js";

/** What a harness runs when no model is named: its maker's workhorse, with a price in the table. */
export const DEFAULT_MODELS = {
  anthropic: "claude-sonnet-5-6",
  openai: "gpt-6.2-sol",
  google: "gemini-3.8-flash",
};

/** `[MATRIX/]HARNESS[:MODEL]` */
const NAME = /^(?:(?<matrix>[^/:]+)\/)?(?<harness>[^:]*)(?::(?<model>.*))?$/s;

/** Of the APIs that the harness speaks, the first with a key decides. */
export function defaultModel(harness: Harness, { models }: AgentHost): string {
  const keyed = harness.apis.find((api) =>
    models.providers.some((provider) => provider.name === api && hasKey(provider)),
  );
  return DEFAULT_MODELS[keyed ?? harness.apis[0]];
}

/** The settings behind a name of the configuration, `HARNESS`, `HARNESS:MODEL`, or a member of a matrix. */
export function settingsOf(name: string, host: AgentHost): AgentSettings {
  const { agents } = host.config;
  const configured = Object.hasOwn(agents, name) ? agents[name] : undefined;
  if (configured && isControl(name))
    throw new InputError(
      `${JSON.stringify(name)} is the name of a control.`,
      "Give your agent another name.",
    );
  if (configured) return configured;
  if (isControl(name)) return { harness: name };
  const { whole, part } = splitWithout(name);
  if (part) {
    const settings = settingsOf(whole, host);
    return { ...settings, without: [...(settings.without ?? []), part] };
  }
  const { plain, remedy } = splitRemedy(name);
  return remedy ? { ...settingsOf(plain, host), remedy } : builtInSettings(name, host);
}

function builtInSettings(name: string, { config: { agents, matrices } }: AgentHost): AgentSettings {
  const { matrix, harness = "", model } = NAME.exec(name)?.groups ?? {};
  if (matrix === undefined && (model !== undefined || HARNESSES.some((known) => known.name === harness)))
    return { harness, model };
  const { harnesses, models, ...shared } = matrices[matrix ?? ""] ?? {};
  if (harnesses?.includes(harness) && models?.includes(model ?? "")) return { ...shared, harness, model };

  const known = [
    ...Object.keys({ ...agents, ...matrices }),
    ...HARNESSES.map((each) => each.name),
    ...CONTROLS,
  ];
  const { message, next } = unknownName("agent", name, known);
  throw new InputError(message, `${next} HARNESS:MODEL names a model too.`);
}

/** Replaces the name of each matrix with those of its members, `MATRIX/HARNESS:MODEL`. */
export function expandAgents(names: string[], host: AgentHost): string[] {
  const { agents, matrices } = host.config;
  const expanded = names.flatMap((name) => {
    const { plain, remedy } = splitRemedy(name);
    if (remedy) return expandAgents([plain], host).map((member) => `${member}+${remedy}`);
    const matrix = Object.hasOwn(matrices, name) ? matrices[name] : undefined;
    if (!matrix) return [name];
    if (Object.hasOwn(agents, name) || isControl(name) || /[/:]/.test(name))
      throw new InputError(
        `${JSON.stringify(name)} cannot name a matrix.`,
        "Choose a name without / or :, that no agent has.",
      );
    const pairs = matrix.harnesses.flatMap((harness) =>
      matrix.models.map((model) => ({ harness: harnessNamed(harness), model })),
    );
    const possible = pairs.filter(({ harness, model }) => {
      const { provider } = chooseProvider(harness, { model, provider: matrix.provider }, host);
      if (speaks(harness, provider, host)) return true;
      const message = `${name} leaves out ${harness.name} with ${model}: it does not speak the API of ${provider}.`;
      host.emit({ type: "notice", level: "info", message });
      return false;
    });
    // With no member left, the first pair goes on to fail with the reason.
    return (possible.length > 0 ? possible : pairs).map(
      ({ harness, model }) => `${name}/${harness.name}:${model}`,
    );
  });
  return [...new Set(expanded)];
}
