import { z } from "zod";
import { AgentSettings } from "../../domain/agent.js";
import { CarriedFiles } from "../../domain/agent-setup.js";
import { Launch } from "../../domain/launch.js";
import { Caps } from "../../domain/limits.js";
import { Price } from "../../domain/provider.js";
import { Task } from "../../domain/task.js";
import { TrialSpec } from "../../domain/trial.js";

/** The git bundles that hold a job's commits. Each builds on those before it. */
export const Sources = z.object({
  objectFormat: z.enum(["sha1", "sha256"]),
  shallow: z.string(),
  bundles: z.array(z.string()),
  /** Keeps the repository's downloads apart from every other's. */
  downloadsKey: z.string().regex(/^\w+$/),
  /** How many repositories the command takes turns with. */
  repositories: z.number().int().default(1),
});
export type Sources = z.infer<typeof Sources>;

/** An agent as the coordinator's configuration has it. Programs, keys and grants are the worker's own. */
export const AgentOrder = z.object({
  name: z.string(),
  settings: AgentSettings,
  instructionsText: z.string().optional(),
  files: CarriedFiles.optional(),
  caps: Caps,
  prices: z.record(z.string(), Price),
});
export type AgentOrder = z.infer<typeof AgentOrder>;

export const RunJob = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("agent"), order: AgentOrder }),
  z.object({
    kind: z.literal("trial"),
    sources: Sources,
    spec: TrialSpec,
    order: AgentOrder,
    /** What the order came to on the worker that was asked first. */
    fingerprint: z.string(),
    launch: Launch,
    budgeted: z.boolean(),
  }),
  z.object({ kind: z.literal("grade"), sources: Sources, task: Task, patch: z.base64() }),
]);
export type RunJob = z.infer<typeof RunJob>;
