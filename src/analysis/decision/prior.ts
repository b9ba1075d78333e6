import { isSameModel } from "../../domain/model-name.js";
import type { ResultSystem } from "../../domain/results.js";
import { mean } from "../../stats/summary.js";
import type { Prior } from "./recommend.js";

/** How a system did elsewhere. */
export interface PriorScore extends Pick<ResultSystem, "name" | "model" | "harness"> {
  /** A fraction. */
  score: number;
}

/** Matches by name, and then by model. Of several, those that also have the same model or harness count, or else all. */
export function priorFor(systems: ResultSystem[], entries: PriorScore[] | undefined): Prior | undefined {
  if (!entries) return undefined;
  const scores = systems.flatMap(({ name, model = name, harness, seen }) => {
    // A family's name, such as `opus`, stands for the model that was seen to run.
    const ours = seen?.models.find((one) => isSameModel(model, one)) ?? model;
    const byName = entries.filter((entry) => entry.name.toLowerCase() === name.toLowerCase());
    const byModel = entries.filter((entry) => isOneModel(ours, entry.model ?? entry.name));
    const byBoth = byModel.filter((entry) => harness && bare(entry.harness ?? entry.name) === bare(harness));
    const exact = byName.filter((entry) => byModel.includes(entry));
    const matches = [exact, byName, byBoth, byModel].find(({ length }) => length > 0) ?? [];
    const score = mean(matches.map((entry) => entry.score));
    return score === null ? [] : { name, score };
  });
  return { scores };
}

function isOneModel(...names: [string, string]): boolean {
  const [one = "", other = ""] = names.map((name) => name.trim().replace(/[\s_]+/g, "-"));
  return isSameModel(one, other) && isSameModel(other, one);
}

function bare(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, "");
}
