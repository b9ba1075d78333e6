import { z } from "zod";

/** Something that the hidden tests require, and that neither the repository nor common sense would tell an agent. */
export const Demand = z.object({
  kind: z.enum(["name", "package", "internal", "message", "snapshot"]),
  /** The name, the declaration, the text, or a package that the fix drops. */
  value: z.string(),
  /** Where the fix has it. */
  file: z.string(),
  /** A request meets the demand when it holds all of these. */
  words: z.array(z.string()),
  /** Letter for letter, since the fix changes a message in little more than its punctuation. */
  verbatim: z.boolean().optional(),
});
export type Demand = z.infer<typeof Demand>;

/** Raise it when the rules that assess a task change. What other rules stored is then computed again. */
export const FAIRNESS_RULES = 4;

/** What git says of one task's fairness. It does not depend on the request, so any wording can be checked against it. */
export const Fairness = z.object({
  task: z.string(),
  rules: z.number().int(),
  demands: z.array(Demand),
  /** Lines of the fix that a request should not hold. */
  telling: z.array(z.string()),
  /** Pieces of them that it should not hold either. */
  fragments: z.array(z.string()).optional(),
  /** By source file, the lines that the fix adds, without white space. */
  added: z.record(z.string(), z.array(z.string())),
});
export type Fairness = z.infer<typeof Fairness>;

export interface Flag {
  kind: Demand["kind"] | "giveaway";
  value: string;
  /** What to do about it. */
  mend: string;
}

/** A month or a day, in ISO 8601. */
export const Cutoff = z
  .string()
  .regex(/^\d{4}-(0[1-9]|1[0-2])(-[0-3]\d)?$/, "Expected a month such as 2025-08");
