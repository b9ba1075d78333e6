import { basename, dirname } from "node:path";
import type { z } from "zod";
import { InputError } from "../../domain/errors.js";
import {
  FIELDS_OF,
  type Field,
  type Fields,
  fieldsFrom,
  type Origin,
  presentFields,
} from "../../domain/family.js";
import type { Weights } from "../../domain/mix.js";
import { OWN_WORDS, type Style } from "../../domain/style.js";
import type { ChangeType } from "../../domain/task.js";
import { shaped } from "../../formats/files/json.js";
import { quoted } from "../../formats/wording.js";
import type { RealSwePart } from "./find.js";
import {
  type Benchmark,
  BenchmarkManifest,
  BenchmarkRow,
  type Collection,
  FamilyRow,
  type SourcedFamily,
  StyleManifest,
  StyleRow,
  type TaskRow,
  Versioned,
} from "./schema.js";

/** Reads the parts into one collection. A style may also be for `known` families, which then join it. */
export async function readRealSwe(parts: RealSwePart[], known: SourcedFamily[]): Promise<Collection> {
  const collection: Collection = { families: [], styles: [], benchmarks: [], manifests: {} };
  const families = new Map<string, SourcedFamily>();
  const earlier = new Map(known.map((family) => [family.id, family]));
  for (const part of parts.filter(({ kind }) => kind === "families")) {
    for (const family of await familiesIn(part)) families.set(family.id, family);
    if (part.manifest) collection.manifests.families = part.manifest;
  }
  for (const part of parts.filter(({ kind }) => kind === "style")) {
    const style = styleOf(part);
    if (style.name === OWN_WORDS) continue;
    const restyled = await restyledBy(part, style.name, (id) => families.get(id) ?? earlier.get(id));
    for (const family of restyled) families.set(family.id, family);
    collection.styles.push(style);
    if (part.manifest) collection.manifests[`styles/${style.name}`] = part.manifest;
  }
  for (const part of parts.filter(({ kind }) => kind === "benchmark"))
    collection.benchmarks.push(await benchmarkIn(part));
  return { ...collection, families: [...families.values()] };
}

async function restyledBy(
  part: RealSwePart,
  style: string,
  find: (id: string) => SourcedFamily | undefined,
): Promise<SourcedFamily[]> {
  return (await rowsOf(part, StyleRow)).map(({ row, place }) => {
    const family = find(row.instance_id);
    if (!family)
      throw new InputError(
        `${place}: there is no family ${quoted(row.instance_id)}.`,
        "Import the families first, or their folder with its styles.",
      );
    return {
      ...family,
      styled: { ...family.styled, [style]: fieldsOf(row.rephrased_fields, family.type, place) },
    };
  });
}

async function rowsOf<Row extends { instance_id: string }>(
  { data, manifest }: RealSwePart,
  schema: z.ZodType<Row>,
): Promise<{ row: Row; place: string }[]> {
  const seen = new Set<string>();
  const rows = (await data.documents()).map(({ line, value }) => {
    const place = `${data.name}, line ${line}`;
    const row = shaped(schema, value, place);
    if (seen.has(row.instance_id))
      throw new InputError(
        `${place}: ${quoted(row.instance_id)} is there twice.`,
        "Delete one of the two rows.",
      );
    seen.add(row.instance_id);
    return { row, place };
  });
  const { instances = rows.length } = shaped(Versioned, manifest ?? {}, manifestPlace({ data }));
  if (instances === rows.length) return rows;
  throw new InputError(
    `${data.name} has ${rows.length} rows, and its manifest says ${instances}.`,
    "Copy it again if it was cut short. If you removed rows on purpose, mend `instances` in manifest.yaml.",
  );
}

function manifestPlace({ data }: Pick<RealSwePart, "data">): string {
  return `The manifest of ${data.name}`;
}

function fieldsOf(letters: Partial<Record<Field, string | null>>, type: ChangeType, place: string): Fields {
  const fields = fieldsFrom((field) => letters[field]);
  const foreign = presentFields(fields).find((field) => !FIELDS_OF[type].includes(field));
  if (!foreign) return fields;
  throw new InputError(
    `${place}: a ${type} has no field ${quoted(foreign)}.`,
    `Its fields are ${FIELDS_OF[type].join(", ")}.`,
  );
}

function originOf(row: TaskRow, interfaceNote: string | null): Origin {
  return {
    repository: row.repo,
    base: row.base_commit,
    source: row.source,
    image: row.image_name,
    interfaceNote,
  };
}

async function familiesIn(part: RealSwePart): Promise<SourcedFamily[]> {
  return (await rowsOf(part, FamilyRow)).map(({ row, place }) => ({
    id: row.instance_id,
    type: row.issue_type,
    fields: fieldsOf(row.restructured_fields, row.issue_type, place),
    written: [],
    styled: {},
    ...row.mergerate,
    origin: originOf(row, row.interface_suffix),
  }));
}

/** Without a manifest, a style or a benchmark is named after its folder. */
function namedManifest(part: RealSwePart): unknown {
  const name = basename(dirname(part.data.path))
    .replace(/[^\w.-]+/g, "-")
    .replace(/^[_.-]+/, "");
  return { name, ...part.manifest };
}

function styleOf(part: RealSwePart): Style {
  const manifest = shaped(StyleManifest, namedManifest(part), manifestPlace(part));
  const { model, prompt, prompt_version, style } = manifest.generation ?? manifest;
  const { sentence_type: sentenceType, ...rest } = style ?? {};
  return {
    name: manifest.name,
    voice: { ...rest, sentenceType },
    model,
    promptVersion: prompt?.version ?? prompt_version,
  };
}

async function benchmarkIn(part: RealSwePart): Promise<Benchmark> {
  const rows = (await rowsOf(part, BenchmarkRow)).map(({ row }) => row);
  const manifest = shaped(BenchmarkManifest, namedManifest(part), manifestPlace(part));
  const counted: Record<ChangeType, Weights> = { bug: {}, feature: {} };
  for (const { issue_type, composition } of rows)
    counted[issue_type][composition] = (counted[issue_type][composition] ?? 0) + 1;
  return {
    name: manifest.name,
    weights: manifest.composition ?? counted,
    seed: manifest.seed,
    style: manifest.style_profile === OWN_WORDS ? undefined : manifest.style_profile,
    assigned: Object.fromEntries(rows.map((row) => [row.instance_id, row.composition])),
    imported: Object.fromEntries(
      rows.map((row) => [
        row.instance_id,
        { type: row.issue_type, text: row.problem_statement, origin: originOf(row, null) },
      ]),
    ),
  };
}
