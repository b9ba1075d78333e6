import { z } from "zod";
import { InputError } from "../../domain/errors.js";
import { hasKeys, shaped } from "../../formats/files/json.js";
import { tidyName } from "../../formats/names.js";
import { type Notice, warning } from "../../formats/notice.js";
import { CountExpander } from "../../formats/results/counts.js";
import type { Entry, ReadTrial, ResultsReader } from "../../formats/results/reader.js";
import { quoted } from "../../formats/wording.js";

const Name = z.union([z.string().min(1), z.int()]).transform((name) => tidyName(String(name)));

/** pass1 may be given to two decimals. */
const ROUNDING = 0.005001;

const Line = z.object({
  benchmark_id: Name,
  model: Name,
  example_id: Name,
  pass1: z
    .union([z.number(), z.boolean().transform(Number)], "Expected a number, without quotation marks")
    .nullable(),
  correct: z.number().nullish(),
  count: z.number().nullish(),
});
type Line = z.infer<typeof Line>;

/** A line for each model and example, with its pass rate and the counts behind it. */
export const evalArena: ResultsReader = {
  format: "eval-arena rows",

  async recognises(source) {
    return hasKeys(await source.json(), "benchmark_id", "model", "example_id", "pass1");
  },

  async read(source) {
    const lines = (await source.documents()).map(({ line, value }) => {
      const place = `${source.name}, line ${line}`;
      return { place, row: shaped(Line, value, place) };
    });
    const sizes = lines.map(({ row }) => row.count);
    const counts = new CountExpander(source.name, sizes);
    const entries = new Map<string, Entry>();
    const notices: Notice[] = [];
    for (const { place, row } of lines) {
      const entry = entries.get(row.model) ?? { system: { name: row.model }, file: source.name, trials: [] };
      entries.set(row.model, entry);
      entry.trials.push(...trialsOf(row, place, counts));
      if (notices.length === 0) notices.push(...checkRate(row, place));
    }
    return { entries: [...entries.values()], notices };
  },
};

function trialsOf(row: Line, place: string, counts: CountExpander): ReadTrial[] {
  const where = { task: row.example_id, suite: row.benchmark_id, place };
  if (typeof row.count === "number") {
    const successes = row.correct ?? (row.pass1 === null ? null : Math.round(row.pass1 * row.count));
    return counts.expand(row.model, { ...where, successes, trials: row.count });
  }
  if (row.pass1 === null) return [{ ...where, resolved: null }];
  if (row.pass1 === 0 || row.pass1 === 1) return [{ ...where, resolved: row.pass1 === 1 }];
  throw new InputError(
    `${place}: pass1 is ${quoted(row.pass1)}, and nothing says of how many attempts.`,
    "Add `correct` and `count` to the line.",
  );
}

function checkRate({ pass1, correct, count }: Line, place: string): Notice[] {
  if (pass1 === null || !count || typeof correct !== "number") return [];
  if (Math.abs(pass1 - correct / count) <= ROUNDING) return [];
  const message = `${place}: pass1 is ${pass1}, but ${correct} of ${count} are correct. The counts were used throughout.`;
  return [warning(message)];
}
