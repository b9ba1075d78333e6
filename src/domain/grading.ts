import { z } from "zod";
import { Inspection } from "./concern.js";
import { digest } from "./digest.js";
import type { Task } from "./task.js";

/** Raise this when a change to the grader or a report parser can change an outcome. */
const GRADER_REVISION = 3;
const FIRST_RELEASED = 2;

/** `error` means that our side or the provider provably failed. It is never counted as a zero. */
export const Outcome = z.enum(["resolved", "unresolved", "error"]);
export type Outcome = z.infer<typeof Outcome>;

/** What the grader says of one patch. */
export const Grade = z.object({
  outcome: Outcome,
  /** Why the outcome is not `resolved`. */
  reason: z.string().optional(),
  /** Required tests that were not seen to pass. */
  failing: z.array(z.string()),
  /** Required tests that were not held against the patch, since they failed with the human's fix too. */
  excused: z.array(z.string()).optional(),
  /** Tests and test configuration that the patch changed. Grading ignores those changes; reviewers see them. */
  touchedTests: z.array(z.string()),
  /** The tests were seen to pass, but so was one that must fail, or the report left it out. */
  tampered: z.boolean().optional(),
  /** Of a resolved patch. It has no part in the outcome. */
  inspection: Inspection.optional(),
  seconds: z.number(),
});
export type Grade = z.infer<typeof Grade>;

/** The grade of a patch that a fault of ours kept from being graded. */
export function ungraded(reason: string): Grade & { reason: string } {
  return { outcome: "error", reason, failing: [], touchedTests: [], seconds: 0 };
}

/** A trial's outcome under one version of the grader. */
export const Grading = Grade.extend({ trial: z.string(), grader: z.string() });
export type Grading = z.infer<typeof Grading>;

/** The grader's version for a task: it changes with our code, and with the tests that the task requires. */
export function graderVersion(task: Task): string {
  return `${GRADER_REVISION}-${requirementsOf(task)}`;
}

export function isCurrentRevision(grader: string): boolean {
  return grader.startsWith(`${GRADER_REVISION}-`);
}

/** Returns a function that finds a trial's newest grading. One by an earlier release stands until `run` grades again. */
export function gradingFinder(
  task: Task,
  gradings: { get(id: string): Grading | undefined },
): (trial: string) => Grading | undefined {
  const requirements = requirementsOf(task);
  const versions = Array.from(
    { length: GRADER_REVISION - FIRST_RELEASED + 1 },
    (_, age) => `${GRADER_REVISION - age}-${requirements}`,
  );
  return (trial) => versions.map((version) => gradings.get(gradingId(trial, version))).find(Boolean);
}

function requirementsOf({ recipe, failToPass, passToPass }: Task): string {
  return digest([recipe, failToPass, passToPass]);
}

export function gradingId(trial: string, grader: string): string {
  return `${trial}/${grader}`;
}
