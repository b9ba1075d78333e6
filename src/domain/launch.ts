import { z } from "zod";

/** US dollars. What has no known price is counted at an assumed rate, which caps and budgets use and no report does. */
export const Spend = z.object({ known: z.number(), assumed: z.number() });
export type Spend = z.infer<typeof Spend>;

/**
 * One start of a trial, stored before its agent runs and updated at every model call. A trial that was
 * interrupted, or retried after an error, has several, and each was paid for.
 */
export const Launch = z.object({
  id: z.string(),
  trial: z.string(),
  /** Absent in the first release. */
  task: z.string().optional(),
  run: z.string(),
  startedAt: z.string(),
  /** US dollars so far, at known prices. */
  cost: z.number(),
  /** What its calls of unknown price count against a budget. */
  assumed: z.number().optional(),
  /** The likely cost of the calls that have left and are not yet answered. */
  underWay: Spend.optional(),
});
export type Launch = z.infer<typeof Launch>;

export function withCall(launch: Launch, { known, assumed }: Spend): Launch {
  return { ...launch, cost: launch.cost + known, assumed: (launch.assumed ?? 0) + assumed };
}

/** A launch that is over. Calls that a kill cut off were billed, though their answers never came. */
export function ended({ underWay, ...launch }: Launch): Launch {
  return underWay ? withCall(launch, underWay) : launch;
}

/** What a launch counts against a budget. */
export function countedCost({ cost, assumed = 0 }: Launch): number {
  return cost + assumed;
}
