import { stringify } from "yaml";
import { FIELDS_OF, type Fields, type Origin } from "../../domain/family.js";
import { groupBy } from "../../domain/group-by.js";
import type { Weights } from "../../domain/mix.js";
import { OWN_WORDS, type Style } from "../../domain/style.js";
import type { ChangeType } from "../../domain/task.js";
import {
  ARTIFACT,
  type Benchmark,
  type Collection,
  DATA_FILE,
  DROPPED_FILE,
  Extras,
  FIELD_ALIASES,
  PRESERVE,
  type RealSweManifest,
  type SourcedFamily,
} from "./schema.js";

type Files = Record<string, string>;
type Row = Record<string, unknown>;

/** The collection as files by relative path, laid out like RealSWE's `data` folder. */
export function realSweFiles({ families, styles, benchmarks, manifests }: Collection): Files {
  const kept = families.filter((family) => !family.excluded);
  // RealSWE composes from a style alone, so the author's own words are written as one.
  const all = kept.length === 0 ? [] : [{ name: OWN_WORDS, voice: {} }, ...styles];
  return Object.assign(
    families.length === 0 ? {} : familyFiles(families, manifests.families),
    ...all.map((style) => styleFiles(style, kept, manifests[`styles/${style.name}`])),
    ...benchmarks.map(benchmarkFiles),
  );
}

function jsonLines(rows: Row[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

/** Python reads YAML 1.1, where a bare `no` or `1_000` is not a string. */
function artifact(
  folder: string,
  kind: keyof typeof ARTIFACT,
  rows: Row[],
  manifest: RealSweManifest,
): Files {
  const known = { format_version: 1, artifact: ARTIFACT[kind] };
  const whole = { ...known, ...manifest, instances: rows.length, data_file: DATA_FILE[kind] };
  return {
    [`${folder}${DATA_FILE[kind]}`]: jsonLines(rows),
    [`${folder}manifest.yaml`]: stringify(whole, { version: "1.1", aliasDuplicateObjects: false }),
  };
}

function letters(fields: Fields, type: ChangeType): Row {
  return Object.fromEntries(FIELDS_OF[type].map((field) => [field, fields[field]]));
}

function head(id: string, type: ChangeType, origin: Origin): Row {
  return { instance_id: id, repo: origin.repository, base_commit: origin.base, issue_type: type };
}

function familyRow(family: SourcedFamily): Row {
  const { id, type, fields, origin } = family;
  return {
    ...head(id, type, origin),
    source: origin.source,
    image_name: origin.image,
    interface_suffix: origin.interfaceNote,
    restructured_fields: letters(fields, type),
    mergerate:
      family.splitFrom === undefined
        ? undefined
        : { ...Extras.parse(family), styled: family.excluded ? family.styled : undefined },
  };
}

function familyFiles(families: SourcedFamily[], earlier: RealSweManifest | undefined): Files {
  const kept = families.filter((family) => !family.excluded);
  const dropped = families.filter((family) => family.excluded);
  const selection = {
    candidate_instances: families.length,
    selected_instances: kept.length,
    excluded_instances: dropped.length,
    excluded_instance_ids: dropped.map(({ id }) => id),
  };
  const unchanged = earlier?.instances === kept.length ? earlier : { sources: earlier?.sources ?? {} };
  return {
    ...artifact("", "families", kept.map(familyRow), {
      field_aliases: FIELD_ALIASES,
      selection,
      ...unchanged,
    }),
    ...(dropped.length > 0 && { [DROPPED_FILE]: jsonLines(dropped.map(familyRow)) }),
  };
}

function styleFiles(style: Style, families: SourcedFamily[], earlier: RealSweManifest | undefined): Files {
  const rows = families.flatMap(({ id, type, fields, styled }) => {
    const text = style.name === OWN_WORDS ? fields : styled[style.name];
    return text ? { instance_id: id, rephrased_fields: letters(text, type) } : [];
  });
  if (rows.length === 0) return {};
  const {
    formality = PRESERVE,
    sentenceType = PRESERVE,
    certainty = PRESERVE,
    perspective = PRESERVE,
  } = style.voice;
  const generated = {
    name: style.name,
    expected_instances: families.length,
    model: style.model,
    style: { formality, sentence_type: sentenceType, certainty, perspective },
    prompt_version: style.promptVersion,
  };
  const status = rows.length === families.length ? "complete" : "incomplete";
  return artifact(`styles/${style.name}/`, "style", rows, { ...(earlier ?? generated), status });
}

function benchmarkFiles({ name, weights, seed, style, assigned, imported }: Benchmark): Files {
  const rows: Row[] = Object.entries(imported).map(([id, { type, text, origin }]) => ({
    ...head(id, type, origin),
    problem_statement: text,
    composition: assigned[id],
    source: origin.source,
    image_name: origin.image,
  }));
  const countBy = (key: string): Record<string, number> => {
    const groups = groupBy(rows, (row) => String(row[key]));
    return Object.fromEntries(
      [...groups.keys()].sort().map((value) => [value, groups.get(value)?.length ?? 0]),
    );
  };
  return artifact(`benchmarks/${name}/`, "benchmark", rows, {
    name,
    style_profile: style ?? OWN_WORDS,
    composition: { bug: policy(weights.bug), feature: policy(weights.feature) },
    seed,
    counts: {
      total: rows.length,
      by_source: countBy("source"),
      by_issue_type: countBy("issue_type"),
      by_composition: countBy("composition"),
    },
    schema: Object.keys(rows[0] ?? {}),
  });
}

function policy(weights: Weights): string | Weights {
  const [only, ...others] = Object.entries(weights);
  return only?.[1] === 1 && others.length === 0 ? only[0] : weights;
}
