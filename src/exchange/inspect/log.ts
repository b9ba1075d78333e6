import { z } from "zod";
import { isRecord } from "../../domain/is-record.js";
import type { Archive } from "../../formats/files/archive.js";
import { hasKeys, parseDocument, shaped } from "../../formats/files/json.js";
import type { Source } from "../../formats/files/source.js";

const InspectSample = z.object({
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
export type InspectSample = z.infer<typeof InspectSample>;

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
    .array(InspectSample)
    .nullish()
    .transform((samples) => samples ?? []),
});
export type Log = z.infer<typeof Log>;

const HEADERS = ["header.json", "_journal/start.json"];

/** Inspect writes a log as one JSON document, or as a `.eval` archive. */
export async function isLog(source: Source): Promise<boolean> {
  const archive = await archiveOf(source);
  if (archive) return HEADERS.some((name) => archive.names.includes(name));
  const log = await source.json();
  return hasKeys(log, "version", "eval") && hasKeys(log.eval, "task", "model");
}

export async function readLog(source: Source): Promise<Log> {
  const archive = await archiveOf(source);
  return shaped(Log, archive ? await unpack(archive, source.name) : await source.json(), source.name);
}

async function archiveOf(source: Source): Promise<Archive | undefined> {
  const content = await source.content();
  if (content.kind !== "zip") return undefined;
  return (await import("../../formats/files/archive.js")).Archive.open(content.bytes, source.name);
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
