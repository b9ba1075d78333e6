import { z } from "zod";
import { digest } from "./digest.js";
import { LONGEST_NOTE, REASONS, VERDICTS, type Verdict } from "./verdict.js";

/** What a reviewer says of one patch. */
export const Judgement = z.object({
  verdict: z.enum(VERDICTS),
  reason: z.enum(REASONS).optional(),
  note: z.string().max(LONGEST_NOTE).optional(),
  /** Active time only. */
  seconds: z.number().nonnegative(),
  /** The reviewer knew the change, so the verdict was not blind. */
  recognised: z.boolean(),
});
export type Judgement = z.infer<typeof Judgement>;

/** What a reviewer has put down before the verdict. */
export const Draft = Judgement.omit({ verdict: true });
export type Draft = z.infer<typeof Draft>;

/** Where a reviewer left off: the change that was before them, and their drafts, each under its `changeId`. */
export const Bookmark = z.object({
  reviewer: z.string(),
  open: z.string().optional(),
  drafts: z.record(z.string(), Draft),
});
export type Bookmark = z.infer<typeof Bookmark>;

/** A patch for a task. Whoever wrote it, and however many did, it is reviewed as one change. */
export const TaskPatch = z.object({ task: z.string(), patch: z.string() });
export type TaskPatch = z.infer<typeof TaskPatch>;

/** A change that is put before a reviewer. */
const Draw = TaskPatch.extend({
  /** The submission in whose sample it came up, or null where a person picked it. */
  drawnFor: z.string().nullable(),
});
export type Draw = z.infer<typeof Draw>;

export const Review = z.object({
  ...Draw.shape,
  ...Judgement.shape,
  reviewer: z.string(),
  reviewedAt: z.string(),
});
export type Review = z.infer<typeof Review>;

/** What a model said of a change. */
export const Opinion = TaskPatch.extend({
  verdict: z.enum(VERDICTS),
  reasons: z.array(z.string()),
  model: z.string(),
});
export type Opinion = z.infer<typeof Opinion>;

/** The newest file that was imported from one reviewer's browser, and the time of each verdict in it. */
const Returned = z.object({
  reviewer: z.string(),
  browser: z.string(),
  savedAt: z.string(),
  reviewedAt: z.record(z.string(), z.string()),
});

/** The changes that were sent to a colleague. The file that they get knows each by its `changeId` alone. */
export const Bundle = z.object({
  id: z.string(),
  draws: z.array(Draw),
  returned: z.array(Returned).optional(),
});
export type Bundle = z.infer<typeof Bundle>;

/** An author's first attempt at a task: what the merge rate is a share of. */
export interface Submission {
  /** The trial's id, or another for the human's fix. */
  id: string;
  /** The agent's name, or null for the human. */
  agent: string | null;
  task: string;
  patch: string;
  stratum: "passed" | "failed" | "untested" | "empty";
  /** Shared by the tasks that come from one piece of work. */
  work?: string | undefined;
  /** The kinds of concern that it raised. */
  concerns?: string[] | undefined;
  /** What a model said of it. That only sorts patches for sampling. */
  judged?: Verdict | undefined;
  /** US dollars, or null where it is unknown. */
  cost: number | null;
  /** A race bought it, so how many tasks its author was given depended on test results. */
  raced: boolean;
}

export function changeId({ task, patch }: TaskPatch): string {
  return digest([task, patch]);
}

export function reviewId(change: TaskPatch, reviewer: string): string {
  return `${changeId(change)}/${reviewer}`;
}

/** Tells a reviewer's verdicts on one change apart. */
export function verdictId(review: Review): string {
  return `${reviewId(review, review.reviewer)}/${review.reviewedAt}`;
}
