import { z } from "zod";
import type { ResultSystem } from "../../../domain/results.js";
import { type Source, unreadable } from "../../../formats/files/source.js";
import { type Entry, known, type ReadTrial } from "../../../formats/results/reader.js";
import { parseDay } from "../../../formats/table/dates.js";

/** What the leaderboard and its repository both keep for each instance of a newer entry. */
export const InstanceDetails = z.record(
  z.string(),
  z.object({
    resolved: z.boolean().nullish(),
    cost: z.number().nonnegative().nullish(),
    api_calls: z.number().nullish(),
  }),
);

export function detailedTrials(details: z.infer<typeof InstanceDetails>, place: string): ReadTrial[] {
  return Object.entries(details).map(([task, { resolved, cost, api_calls }]) => ({
    task,
    place,
    resolved: resolved ?? null,
    ...known({ cost, steps: api_calls }),
  }));
}

export interface SubmissionFacts {
  /** Such as 20240620_sweagent_claude3.5sonnet. */
  folder: string;
  /** Such as "SWE-agent + Claude 3.5 Sonnet". */
  title: string | null | undefined;
  models: string[];
  /** "1", "2" or "2+". */
  attempts: string | undefined;
}

export function submissionLabels({
  folder,
  title,
  models,
  attempts,
}: SubmissionFacts): Omit<ResultSystem, "name"> {
  return known({
    model: models.join(", ") || undefined,
    harness: title?.split(" + ")[0],
    date: /^\d{8}_/.test(folder) ? parseDay(folder, "day-first") : undefined,
    bestOfSeveral: Number.parseInt(attempts ?? "", 10) > 1 || undefined,
  });
}

/** The leaderboard rounds its percentages to one or two decimals. */
export function percentClaim(percentage: number | null | undefined, place: string): Entry["claim"] {
  return typeof percentage === "number" ? { rate: percentage / 100, tolerance: 0.0005, place } : undefined;
}

// Submitters write these files by hand, and a label that is out of shape is no reason to lose their results.
const Metadata = z
  .object({
    info: z
      .object({
        name: z.string().optional().catch(undefined),
        resolved: z.number().optional().catch(undefined),
      })
      .catch({}),
    tags: z
      .object({
        model: z.union([z.array(z.string()), z.string().transform((model) => [model])]).catch([]),
        agent: z.string().optional().catch(undefined),
        system: z.object({ attempts: z.coerce.string() }).optional().catch(undefined),
      })
      .catch({ model: [] }),
  })
  .catch({ info: {}, tags: { model: [] } });

/** A submission's metadata.yaml. Without one, nothing is known. */
export async function readMetadata(file: Source | undefined): Promise<z.infer<typeof Metadata>> {
  return Metadata.parse(file && (await readYaml(file)));
}

async function readYaml(file: Source): Promise<unknown> {
  const { parse } = await import("yaml");
  try {
    return parse(await file.text(), { uniqueKeys: false, logLevel: "error" });
  } catch (error) {
    throw unreadable(file.name, error);
  }
}
