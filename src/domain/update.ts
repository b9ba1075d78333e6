import { z } from "zod";

/** Where one agent stood after an update. */
export const AgentStanding = z.object({
  /** As it was configured, so it stays the same from one release to the next. */
  name: z.string(),
  fingerprint: z.string(),
  version: z.string().nullable(),
  model: z.string().nullable(),
  score: z.number().nullable(),
  interval: z.object({ low: z.number(), high: z.number() }).nullable(),
  /** US dollars a task. */
  cost: z.number().nullable(),
  tasks: z.number().int(),
  /** The fingerprint that had this name before, for as long as the two have not been told apart. */
  replaces: z.string().optional(),
});
export type AgentStanding = z.infer<typeof AgentStanding>;

/** The answer as one update left it. */
export const UpdateRecord = z.object({
  at: z.string(),
  pick: z.string().nullable(),
  /** That the pick is within 5 points of the best, and how far it falls short on average. */
  risk: z.object({ chanceNearBest: z.number(), expectedLoss: z.number() }).nullable(),
  agents: z.array(AgentStanding),
  /** The ids of the tasks behind the scores. */
  tasks: z.array(z.string()),
  regressed: z.array(z.string()),
});
export type UpdateRecord = z.infer<typeof UpdateRecord>;

/** The commit up to which updates have mined a repository. */
export const MinedTo = z.object({ commit: z.string() });
export type MinedTo = z.infer<typeof MinedTo>;
