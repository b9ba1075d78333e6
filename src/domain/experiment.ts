import { z } from "zod";

const Common = z.object({
  /** The variant of the request. */
  request: z.string(),
  /** `earlier` counts the attempts that are not the experiment's own: its first is the one after. A race prices a trial at any `seatCost`. */
  agents: z.array(
    z.object({
      name: z.string(),
      fingerprint: z.string(),
      earlier: z.number().int(),
      seatCost: z.number().optional(),
    }),
  ),
  attempts: z.number().int().positive(),
});

/** All that decides a race's course, besides the results. */
export const RaceRules = z.object({
  /** In the order in which they are run. */
  tasks: z.array(z.string()),
  /** US dollars. With it the race is on value, and without it on pass rate. */
  worth: z.number().optional(),
  /** The most that a trial may cost, which bounds a difference in value. */
  costCap: z.number(),
  /** Whether an agent also stops once it is unlikely to become the pick. */
  futility: z.boolean(),
  /** Tasks that come after another of their piece of work. They are no further evidence that an agent is worse. */
  followers: z.array(z.string()).optional(),
});

/** A router's choices, frozen before the trials that test them. */
export const Routes = z.object({
  baseline: z.string(),
  choices: z.array(z.object({ task: z.string(), system: z.string() })),
  tasks: z.number().int(),
  headroom: z.number(),
});
export type Routes = z.infer<typeof Routes>;

/**
 * A run whose trials are chosen on results. It is stored before its first trial, so that a report can read
 * those trials as they were meant, and never as plain rates.
 */
export const Experiment = z.discriminatedUnion("purpose", [
  Common.extend({ purpose: z.literal("race"), ...RaceRules.shape }),
  Common.extend({ purpose: z.literal("rerun"), routes: Routes }),
  Common.extend({ purpose: z.literal("core"), tasks: z.array(z.string()) }),
]);
export type Experiment = z.infer<typeof Experiment>;

/** A later experiment of the same kind on the same request replaces the earlier. Its trials stay. */
export function experimentId({ purpose, request }: Pick<Experiment, "purpose" | "request">): string {
  return `${purpose}/${request}`;
}

/** The agents that `gate` has set against one baseline, all by fingerprint. */
export const Gated = z.object({ baseline: z.string(), candidates: z.array(z.string()) });
export type Gated = z.infer<typeof Gated>;
