import { z } from "zod";
import { CarriedFiles, SetupSettings } from "./agent-setup.js";
import { Remedy } from "./remedy.js";

/** `reference` applies the human's fix and `nothing` changes nothing. They are shown apart and never ranked. */
export const CONTROLS = ["reference", "nothing"] as const;

export function isControl(harness: string): boolean {
  return CONTROLS.some((control) => control === harness);
}

/** An agent as a configuration file names it. */
export const AgentSettings = z.strictObject({
  harness: z.string().optional(),
  model: z.string().optional(),
  /** A built-in provider, or one of the user's. Without it, the model's name and the harness decide. */
  provider: z.string().optional(),
  /** Reasoning effort, in the harness's own words. */
  effort: z
    .string()
    .regex(/^[a-z]+$/, "Expected a word such as low or high")
    .optional(),
  /** Further arguments for the harness's program. */
  flags: z.array(z.string()).optional(),
  ...SetupSettings.shape,
  /** A release of the harness to install, in place of the one on PATH. */
  version: z
    .string()
    .regex(/^\d+\.\d+\.\d+[\w.-]*$/, "Expected an exact version such as 1.2.3")
    .optional(),
  /** Run by `sh` in the workspace, with the request on standard input. */
  command: z.string().optional(),
  /** A regular expression that, in a command's output, marks a failure of its provider. */
  errorPattern: z.string().optional(),
  remedy: Remedy.optional(),
  /** The model that plays the user for `ask`. Without it, the user recites the withheld fields. */
  userModel: z.string().optional(),
});
export type AgentSettings = z.infer<typeof AgentSettings>;

/** Every one of the harnesses with every one of the models, under the same other settings. */
export const Matrix = AgentSettings.pick({ provider: true, effort: true }).extend({
  ...SetupSettings.shape,
  harnesses: z.array(z.string()).min(1),
  models: z.array(z.string()).min(1),
});
export type Matrix = z.infer<typeof Matrix>;

/** What one agent may see of the user's machine. */
export const Grants = z.strictObject({
  /** Files and folders, read-only and under the same paths. */
  paths: z.array(z.string()).default([]),
  /** Names of variables to pass in. */
  variables: z.array(z.string()).default([]),
});
export type Grants = z.infer<typeof Grants>;

/** An agent ready to run. The fingerprint covers everything that affects a result; the name is only a label. */
export const Agent = AgentSettings.extend({
  name: z.string(),
  harness: z.string(),
  /** The version that runs, or for a command a digest of its programs. */
  version: z.string().optional(),
  /** We install that version, whatever is on PATH. */
  pinned: z.boolean().optional(),
  /** The content of the `instructions` file, which travels with the agent. */
  instructionsText: z.string().optional(),
  /** These travel with it too, and are not stored with its trials. */
  files: CarriedFiles.optional(),
  fingerprint: z.string(),
});
export type Agent = z.infer<typeof Agent>;

/** An agent whose settings have been checked, before its program is asked for its version. */
export type DescribedAgent = Omit<Agent, "fingerprint">;
