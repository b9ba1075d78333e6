import type { Family } from "../../domain/family.js";
import { flagsOf } from "../../fairness/flags.js";
import { mean } from "../../stats/summary.js";
import type { Store } from "../../store/store.js";
import { Catalogue } from "../catalogue.js";
import { FULL, PRESETS } from "../variants/variant.js";
import type { Built, Setback } from "./build-family.js";

export interface BuildSummary {
  families: (Family & { setbacks: Setback[] })[];
  /** What `run --request` can now be given, each with the tasks on which the hidden tests make it unfair. */
  variants: { name: string; tasks: number; unfair: string[]; meanCharacters: number }[];
}

export function summarise(built: Built[], store: Store): BuildSummary {
  const catalogue = new Catalogue(store);
  const styles = new Set(catalogue.all().flatMap(({ styled }) => Object.keys(styled)));
  const names = [
    ...PRESETS,
    ...catalogue.mixes().map(({ name }) => name),
    ...[...styles].map((style) => `${FULL}@${style}`),
  ];
  const tasks = store.tasks.all().filter((task) => !task.dropped);
  const variants = names.map((name) => {
    const requestFor = catalogue.composer(name);
    const made = tasks.flatMap((task) => {
      const request = requestFor(task);
      return typeof request === "string" ? [] : { id: task.id, text: request.text };
    });
    return {
      name,
      tasks: made.length,
      unfair: made.flatMap(({ id, text }) => (flagsOf(store.fairness.get(id), text).length > 0 ? id : [])),
      meanCharacters: Math.round(mean(made.map(({ text }) => text.length)) ?? 0),
    };
  });
  return {
    families: built.map(({ family, setbacks }) => ({ ...family, setbacks })),
    variants: variants.filter((variant) => variant.tasks > 0),
  };
}
