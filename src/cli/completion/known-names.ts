import { existsSync } from "node:fs";
import { CONTROLS } from "../../domain/agent.js";
import { Repository } from "../../git/repository.js";
import type { CommonOptions } from "../../project/context.js";
import { findSettings } from "../../project/open.js";
import { REALISTIC } from "../../requests/variants/deal.js";
import { PRESETS } from "../../requests/variants/variant.js";
import { agentNames } from "../../results/agent-names.js";
import { Store } from "../../store/store.js";

export type NameKind = "agent" | "tried agent" | "task" | "variant" | "format";

export interface Suggestion {
  word: string;
  description: string;
}

/** The names that a flag could take in this repository, for a shell to complete. It makes no store. */
export async function knownNames(kind: NameKind, options: CommonOptions): Promise<Suggestion[]> {
  if (kind === "format") {
    const { FORMATS } = await import("../../exchange/formats.js");
    return undescribed(FORMATS.map(({ name }) => name));
  }
  const { config, repository, listing } = await findSettings(options);
  const listed = await Promise.all(
    listing?.repositories.map(({ path }) => Repository.find(path)) ?? [repository],
  );
  const clones = listed.filter((clone) => clone !== undefined);
  if (clones.length === 0) return [];
  if (kind === "agent") {
    const { HARNESSES } = await import("../../agents/registry.js");
    const configured = Object.keys({ ...config.agents, ...config.matrices });
    return undescribed([...configured, ...HARNESSES.map(({ name }) => name), ...CONTROLS]);
  }

  const stored = <Row>(read: (store: Store) => Row[]): Row[] =>
    clones.flatMap(({ store: folder }) => {
      using store = existsSync(folder) ? Store.open(folder) : undefined;
      return store ? read(store) : [];
    });
  if (kind === "variant") {
    const variants = stored((store) => [...store.mixes.all(), ...store.variants.all()]);
    return undescribed([...PRESETS, REALISTIC.name, ...variants.map(({ name }) => name)]);
  }
  if (kind === "task")
    return stored((store) => store.tasks.all()).map(({ id, title }) => ({ word: id, description: title }));
  return undescribed(agentNames(stored((store) => store.trials.all())).values());
}

function undescribed(names: Iterable<string>): Suggestion[] {
  return Array.from(new Set(names), (word) => ({ word, description: "" }));
}
