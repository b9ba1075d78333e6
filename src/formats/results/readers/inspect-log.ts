import { z } from "zod";
import { InputError } from "../../../domain/errors.js";
import { isRecord } from "../../../domain/is-record.js";
import type { Archive } from "../../files/archive.js";
import { hasKeys, parseDocument, quoted, shaped } from "../../files/json.js";
import type { Source } from "../../files/source.js";
import { choose } from "../choice.js";
import { known } from "../known.js";
import type { Entry, Notice, ReadTrial, ResultsReader } from "../reader.js";
import { isPartial, partialCreditNotices, totalCost } from "../scores.js";
import { emptyVerdict, parseVerdict } from "../verdict.js";

const Sample = z.object({
  id: z.union([z.string(), z.int()]).transform(String),
  epoch: z.number().default(1),
  scores: z.record(z.string(), z.object({ value: z.unknown() })).nullish(),
  model_usage: z.record(z.string(), z.object({ total_cost: z.number().nullish() })).nullish(),
  total_time: z.number().nullish(),
  // Summaries hold as text what whole samples hold as objects.
  error: z
    .union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)])
    .nullish(),
  limit: z.union([z.string(), z.object({ type: z.string() }).transform(({ type }) => type)]).nullish(),
  invalidation: z.unknown().optional(),
});
type Sample = z.infer<typeof Sample>;

const Metrics = z.object({ accuracy: z.object({ value: z.number().nullable() }).optional() });

const Log = z.object({
  status: z.string().default("started"),
  eval: z.object({
    task: z.string(),
    task_id: z.string().nullish(),
    created: z.string().nullish(),
    model: z.string(),
    solver: z.string().nullish(),
    task_args: z.unknown().optional(),
    solver_args: z.unknown().optional(),
    model_generate_config: z.unknown().optional(),
  }),
  results: z
    .object({
      scores: z
        .array(z.object({ name: z.string(), reducer: z.string().nullish(), metrics: Metrics }))
        .nullish(),
    })
    .nullish(),
  samples: z
    .array(Sample)
    .nullish()
    .transform((samples) => samples ?? []),
});
type Log = z.infer<typeof Log>;

const LETTERS = new Map([
  ["C", 1],
  ["P", 0.5],
  ["I", 0],
  ["N", 0],
]);
const HEADERS = ["header.json", "_journal/start.json"];
const LONGEST_CAUSE = 120;

/** One evaluation of one model, as a single JSON document or as a `.eval` archive. */
export const inspectLog: ResultsReader = {
  format: "Inspect log",

  async recognises(source) {
    const archive = await archiveOf(source);
    if (archive) return HEADERS.some((name) => archive.names.includes(name));
    const log = await source.json();
    return hasKeys(log, "version", "eval") && hasKeys(log.eval, "task", "model");
  },

  async read(source, options) {
    const archive = await archiveOf(source);
    const log = shaped(Log, archive ? await unpack(archive, source.name) : await source.json(), source.name);
    const values = log.samples.map(valuesOf);
    const offered = [...new Set(values.flatMap((named) => [...named.keys()]))];
    const scorer = choose({ kind: "scorer", place: source.name, offered, wanted: options.scorer });
    if (scorer === undefined)
      return { notices: [warning(`${source.name} holds no scored sample, and was left out.`)] };
    const places = log.samples.map(({ id, epoch }) => `${source.name}, sample ${quoted(id)}, epoch ${epoch}`);
    const scores = values.map((named, at) => scoreOf(named.get(scorer), places[at] ?? ""));
    const trials = log.samples.map((sample, at) => trialOf(log, sample, scores[at], places[at] ?? ""));
    const notices = partialCreditNotices(source.name, scores);
    if (log.status !== "success") {
      notices.push(
        warning(`${source.name} has the status ${quoted(log.status)}, so samples may be missing.`),
      );
    }
    const whole = scores.every((score) => score !== undefined && !isPartial(score));
    return {
      entries: [{ ...entryOf(log, source), trials, claim: whole ? claimOf(log, scorer, source) : undefined }],
      notices,
    };
  },
};

async function archiveOf(source: Source): Promise<Archive | undefined> {
  const content = await source.content();
  if (content.kind !== "zip") return undefined;
  return (await import("../../files/archive.js")).Archive.open(content.bytes, source.name);
}

/** The header with the summaries as its samples. A log that never ended has only its journal. */
async function unpack(archive: Archive, file: string): Promise<unknown> {
  const member = async (name: string): Promise<unknown> =>
    parseDocument((await archive.read(name)).toString(), `${file}, member ${name}`);
  const header = await member(HEADERS.find((name) => archive.names.includes(name)) ?? "");
  const journal = archive.names.filter((name) => /^_journal\/summaries\/.+\.json$/.test(name));
  const latest = new Map<string, unknown>();
  for (const name of archive.names.includes("summaries.json") ? ["summaries.json"] : journal) {
    for (const sample of [await member(name)].flat()) {
      latest.set(JSON.stringify(isRecord(sample) && [sample.id, sample.epoch]), sample);
    }
  }
  return isRecord(header) ? { ...header, samples: [...latest.values()] } : header;
}

/** A scorer that gives several values offers each as "scorer.key". */
function valuesOf({ scores, invalidation }: Sample): Map<string, unknown> {
  return new Map(
    Object.entries((invalidation ? undefined : scores) ?? {}).flatMap(
      ([name, { value }]): [string, unknown][] =>
        isRecord(value)
          ? Object.entries(value).map(([key, inner]) => [`${name}.${key}`, inner])
          : [[name, value]],
    ),
  );
}

function scoreOf(value: unknown, place: string): number | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  if (typeof value === "string") {
    const verdict = LETTERS.get(value) ?? parseVerdict(value)?.resolved;
    if (verdict === null) return undefined;
    if (Number.isFinite(Number(verdict ?? value))) return Number(verdict ?? value);
  }
  throw new InputError(
    `${place}: the score ${quoted(value)} is not a verdict.`,
    "Choose another scorer with --scorer.",
  );
}

function trialOf(log: Log, sample: Sample, score: number | undefined, place: string): ReadTrial {
  const cause = sample.limit
    ? `${sample.limit} limit`
    : sample.error?.split("\n")[0]?.slice(0, LONGEST_CAUSE);
  const withdrawn = sample.invalidation || sample.limit === "operator";
  const empty = withdrawn ? { resolved: null, cause: "withdrawn by the operator" } : emptyVerdict(cause);
  return {
    task: sample.id,
    suite: log.eval.task,
    // A retry keeps the task_id, so the samples that it carries over count once.
    attempt: `${log.eval.task_id ?? log.eval.created} ${sample.epoch}`,
    place,
    ...(score === undefined ? empty : { resolved: score >= 1 }),
    ...known({
      cost: totalCost(Object.values(sample.model_usage ?? {}).map((usage) => usage.total_cost)),
      seconds: sample.total_time,
    }),
  };
}

function entryOf({ eval: run }: Log, source: Source): Omit<Entry, "trials"> {
  const settings = [run.task_args, run.solver_args, run.model_generate_config].map((one) => one ?? {});
  return {
    system: {
      name: run.solver ? `${run.solver} + ${run.model}` : run.model,
      ...known({ model: run.model, harness: run.solver, date: run.created?.slice(0, 10) }),
    },
    file: source.name,
    setup: { settings: JSON.stringify(settings), path: source.path },
  };
}

function claimOf(log: Log, scorer: string, source: Source): Entry["claim"] {
  const score = log.results?.scores?.find(
    ({ name, reducer }) => name === scorer && (reducer ?? "mean") === "mean",
  );
  const rate = score?.metrics.accuracy?.value;
  return typeof rate === "number" ? { rate, tolerance: 0.0005, place: source.name } : undefined;
}

function warning(message: string): Notice {
  return { level: "warning", message };
}
