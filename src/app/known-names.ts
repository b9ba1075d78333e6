import { existsSync } from "node:fs";
import { loadConfig } from "../config/load.js";
import { CONTROLS } from "../domain/agent.js";
import { Repository } from "../git/repository.js";
import { type CommonOptions, contextOf } from "../project/context.js";
import { REALISTIC } from "../requests/variants/deal.js";
import { PRESETS } from "../requests/variants/variant.js";
import { agentNames } from "../results/agent-names.js";
import { Store } from "../store/store.js";

export type NameKind = "agent" | "tried agent" | "task" | "variant" | "format";

export interface Suggestion {
  word: string;
  description: string;
}

/** The names that a flag could take in this repository, for a shell to complete. It makes no store. */
export async function knownNames(kind: NameKind, options: CommonOptions): Promise<Suggestion[]> {
  if (kind === "format") {
    const { FORMATS } = await import("../exchange/formats.js");
    return undescribed(FORMATS.map(({ name }) => name));
  }
  const { directory, configFile, env } = contextOf(options);
  const { root, store: folder } = await Repository.open(directory);
  if (kind === "agent") {
    const { HARNESSES } = await import("../agents/registry.js");
    const { agents, matrices } = await loadConfig({ root, file: configFile, env });
    const configured = Object.keys({ ...agents, ...matrices });
    return undescribed([...configured, ...HARNESSES.map(({ name }) => name), ...CONTROLS]);
  }

  using store = existsSync(folder) ? Store.open(folder) : undefined;
  if (kind === "variant") {
    const stored = store ? [...store.mixes.all(), ...store.variants.all()] : [];
    return undescribed([...PRESETS, REALISTIC.name, ...stored.map(({ name }) => name)]);
  }
  if (!store) return [];
  if (kind === "task") return store.tasks.all().map(({ id, title }) => ({ word: id, description: title }));
  return undescribed(agentNames(store.trials.all()).values());
}

function undescribed(names: Iterable<string>): Suggestion[] {
  return Array.from(new Set(names), (word) => ({ word, description: "" }));
}
