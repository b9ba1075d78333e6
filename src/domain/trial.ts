import { z } from "zod";
import { Agent } from "./agent.js";
import { digest } from "./digest.js";
import { Caps } from "./limits.js";
import { isSameModel } from "./model-name.js";
import { Request, requestHash } from "./request.js";
import { environmentOf, Task } from "./task.js";
import { Usage } from "./usage.js";

/** The digest of no change. */
export const EMPTY_PATCH = digest(Buffer.alloc(0));

/** Two trials with the same key are the same purchase. */
export const TrialKey = z.object({
  task: z.string(),
  environment: z.string(),
  requestHash: z.string(),
  agentFingerprint: z.string(),
  attempt: z.number().int().positive(),
});
export type TrialKey = z.infer<typeof TrialKey>;

/** Why and when a trial was chosen. Analysis keeps those chosen on earlier results out of plain rates. */
export const Provenance = z.object({
  run: z.string(),
  purpose: z.enum(["grid", "race", "rerun", "core", "imported"]),
  seed: z.number().int(),
  position: z.number().int(),
});
export type Provenance = z.infer<typeof Provenance>;

/** All that running a trial takes. Plain JSON with no host path, key or store handle, so it can travel. */
export const TrialSpec = z.object({
  task: Task,
  request: Request,
  agent: Agent,
  attempt: z.number().int().positive(),
  caps: Caps,
  provenance: Provenance,
});
export type TrialSpec = z.infer<typeof TrialSpec>;

/** How the agent's run ended. Only `error`, a proven failure of ours or the provider's, goes ungraded. */
export const Ending = z.enum(["finished", "crashed", "step-cap", "cost-cap", "time-cap", "limit", "error"]);
export type Ending = z.infer<typeof Ending>;

/** What the gateway saw of the agent's main conversation, whatever its settings say. `usage.models` has every model. */
export const Seen = z.object({
  /** The model that did the work, as the provider named it. */
  model: z.string(),
  /** The reasoning effort that was asked for. Absent where the harness left it to the provider. */
  effort: z.string().optional(),
  /** The calling program and its version, as in `claude-cli/2.1.358`. */
  client: z.string().optional(),
});
export type Seen = z.infer<typeof Seen>;

const Measures = z.object({
  ending: Ending,
  /** The cause of any ending but `finished`. */
  detail: z.string().optional(),
  usage: Usage,
  /** Absent where no model answered. */
  seen: Seen.optional(),
  seconds: z.object({ setup: z.number(), agent: z.number(), capture: z.number() }),
  /** What the agent could reach: the gateway alone, or nothing. Absent for a patch made elsewhere. */
  network: z.enum(["gateway", "none"]).optional(),
  /** How often the model used each `skill:NAME` and `mcp:SERVER/TOOL` that it had. */
  uses: z.record(z.string(), z.number()).optional(),
  /** Whether the harness loaded settings of the repository's. Absent where a release ran it with those switched off. */
  trusted: z.boolean().optional(),
  /** Things a reader should know, such as a refused web tool or a file left out of the patch. */
  notes: z.array(z.string()),
});

/** What `runTrial` returns, also plain JSON. */
export const TrialResult = Measures.extend({
  /** The patch's bytes in base64: empty for no change, null after an error. */
  patch: z.string().nullable(),
  /** The agent's steps and output, with secrets redacted. `readTranscript` gives them structure. */
  transcript: z.string(),
});
export type TrialResult = z.infer<typeof TrialResult>;

/** A stored trial. Its patch and transcript are stored beside it, and its gradings are rows of their own. */
export const Trial = Measures.extend({
  id: z.string(),
  key: TrialKey,
  agent: Agent,
  variant: z.string(),
  caps: Caps,
  provenance: Provenance,
  /** The digest under which the patch is stored, or null after an error. */
  patch: z.string().nullable(),
  finishedAt: z.string(),
});
export type Trial = z.infer<typeof Trial>;

export function trialKey(spec: Pick<TrialSpec, "task" | "request" | "agent" | "attempt">): TrialKey {
  return {
    task: spec.task.id,
    environment: environmentOf(spec.task),
    requestHash: requestHash(spec.request, spec.agent),
    agentFingerprint: spec.agent.fingerprint,
    attempt: spec.attempt,
  };
}

export function trialId(key: TrialKey): string {
  return digest(key);
}

/** Whether the trial was chosen without regard to earlier results, so that it may enter a plain rate. */
export function isPlain({ provenance }: Pick<Trial, "provenance">): boolean {
  return isPlainPurpose(provenance.purpose);
}

export function isPlainPurpose(purpose: Provenance["purpose"] = "grid"): boolean {
  return purpose === "grid" || purpose === "imported";
}

/** Whether its time and steps were measured. Nobody here saw an imported patch being made. */
export function isMeasured({ provenance }: Pick<Trial, "provenance">): boolean {
  return provenance.purpose !== "imported";
}

/** The model that did the work, where that is not the one that the agent names. */
export function otherModel({
  agent,
  seen,
  usage,
}: Pick<Trial, "agent" | "seen" | "usage">): string | undefined {
  const { model: named } = agent;
  const models = seen ? [seen.model] : usage.models;
  return named === undefined || models.some((model) => isSameModel(named, model)) ? undefined : models[0];
}
