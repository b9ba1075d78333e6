import { z } from "zod";
import { Family, Field, type Origin } from "../../domain/family.js";
import { type Mix, Weights } from "../../domain/mix.js";
import { DIMENSIONS, PlainName, type Style } from "../../domain/style.js";
import { ChangeType } from "../../domain/task.js";

export type RealSweManifest = Record<string, unknown>;
export type SourcedFamily = Family & { origin: Origin };
export type Benchmark = Mix & { imported: NonNullable<Mix["imported"]> };

/** Everything that RealSWE's files hold, in our vocabulary. */
export interface Collection {
  families: SourcedFamily[];
  styles: Style[];
  benchmarks: Benchmark[];
  /** Manifests as they were read, under `families` or `styles/NAME`, for what our vocabulary has no word for. */
  manifests: Record<string, RealSweManifest>;
}

export const ARTIFACT = {
  families: "realswe_task_families",
  style: "realswe_style_profile",
  benchmark: "realswe_benchmark",
} as const;

export const DATA_FILE = {
  families: "task-families.jsonl",
  style: "data.jsonl",
  benchmark: "tasks.jsonl",
} as const;
/** RealSWE lists the ids of dropped families and no more. Ours are written out in full, where it does not look. */
export const DROPPED_FILE = "dropped-families.jsonl";

export const FIELD_ALIASES = {
  bug: {
    P: "describe_the_bug",
    D: "expected_behavior",
    R: "reproduction_code",
    E: "environment",
    A: "additional_context",
  },
  feature: { P: "desired_solution", M: "problem_motivation", A: "additional_context" },
};

const Letters = z.partialRecord(Field, z.string().nullable());

const TaskRow = z.object({
  instance_id: z.string().min(1),
  repo: z.string(),
  base_commit: z.string(),
  issue_type: ChangeType,
  source: z.string(),
  image_name: z.string().nullable(),
});
export type TaskRow = z.infer<typeof TaskRow>;

/** What we know of a family beyond RealSWE's keys. Its tools pass over a key that they do not know. */
export const Extras = Family.pick({
  splitFrom: true,
  splitBy: true,
  written: true,
  marks: true,
  excluded: true,
});

export const FamilyRow = TaskRow.extend({
  interface_suffix: z.string().nullable().default(null),
  restructured_fields: Letters,
  mergerate: Extras.extend({ styled: Family.shape.styled.default({}) }).optional(),
});
export const StyleRow = z.object({ instance_id: z.string().min(1), rephrased_fields: Letters });
export const BenchmarkRow = TaskRow.extend({
  problem_statement: z.string(),
  composition: z.string().regex(/^[PDREMA]+$/),
});

export const PRESERVE = "preserve";
const dimension = <Value extends string>(values: readonly Value[]): z.ZodType<Value | undefined> =>
  z.preprocess((value) => (value === PRESERVE ? undefined : value), z.enum(values).optional());

const Generation = z.object({
  model: z.string().optional(),
  prompt_version: z.string().optional(),
  prompt: z.object({ version: z.string() }).optional(),
  style: z
    .object({
      formality: dimension(DIMENSIONS.formality),
      sentence_type: dimension(DIMENSIONS.sentenceType),
      certainty: dimension(DIMENSIONS.certainty),
      perspective: dimension(DIMENSIONS.perspective),
    })
    .optional(),
});

export const Versioned = z.object({
  format_version: z.literal(1).optional(),
  instances: z.number().optional(),
});

/** A generated style has its settings at the top, and the shipped one has them under `generation`. */
export const StyleManifest = Generation.extend({ name: PlainName, generation: Generation.optional() });

const Composition = z.union([z.string().transform((only) => ({ [only]: 1 })), Weights]);

export const BenchmarkManifest = z.object({
  name: PlainName,
  style_profile: z.string().optional(),
  composition: z.object({ bug: Composition, feature: Composition }).optional(),
  seed: z.union([z.string(), z.number()]).default("").transform(String),
});
