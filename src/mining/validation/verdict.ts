import { z } from "zod";
import { Reason } from "../../domain/rejection.js";
import { Task } from "../../domain/task.js";
import { MiningSettings } from "../settings.js";

/** All that validating a change takes. Plain JSON with no host path or key, so it can travel. */
export const CommitSpec = Task.pick({
  id: true,
  base: true,
  commit: true,
  date: true,
  title: true,
  request: true,
  requestSource: true,
  type: true,
  gradedBy: true,
}).extend({ settings: MiningSettings });
export type CommitSpec = z.infer<typeof CommitSpec>;

export const Validation = z.union([
  z.object({ task: Task }),
  z.object({ reason: Reason, detail: z.string(), log: z.string() }),
]);
export type Validation = z.infer<typeof Validation>;

/** Ends a validation. It is a verdict on the commit, where any other error is a fault and decides nothing. */
export class Rejected extends Error {
  constructor(
    readonly reason: Reason,
    detail: string,
    readonly log = "",
  ) {
    super(detail);
  }
}
