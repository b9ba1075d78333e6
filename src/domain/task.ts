import { z } from "zod";
import { environmentId, Recipe } from "./recipe.js";

export const ChangeType = z.enum(["bug", "feature"]);
export type ChangeType = z.infer<typeof ChangeType>;

export const Task = z.object({
  id: z.string(),
  /** Full hashes. `commit` holds the human's fix and the hidden tests. */
  base: z.string(),
  commit: z.string(),
  /** The history's commits that make the task, newest first, where those are not just `commit`. */
  commits: z.array(z.string()).optional(),
  /** When the change landed, in ISO 8601. */
  date: z.string(),
  title: z.string(),
  /** The `original` request. */
  request: z.string(),
  /** A ticket's key, an issue's `#N`, or `edited`. Absent where the request is the commit's own text. */
  requestSource: z.string().optional(),
  /** The new names that the hidden tests call. It follows every variant of the request, `original` too. */
  interfaceNote: z.string().optional(),
  /** A review-only task has no hidden tests, and people grade it. */
  gradedBy: z.enum(["tests", "review"]),
  /** Why a task that has tests is graded by review all the same. */
  untested: z.string().optional(),
  /** Names that the fix brings in and that a dependency defines. The interface note leaves them out. */
  dependencyNames: z.array(z.string()).optional(),
  /** The changed paths, split between the fix and its tests. */
  fixFiles: z.array(z.string()),
  testFiles: z.array(z.string()),
  /** Lines that the fix adds or removes. */
  fixLines: z.number().int(),
  type: ChangeType.optional(),
  package: z.string().optional(),
  recipe: Recipe,
  failToPass: z.array(z.string()),
  passToPass: z.array(z.string()),
  /** Those of `passToPass` that are made from the product's own files, as doctests are. They may go, but not fail. */
  generated: z.array(z.string()).optional(),
  /** Tests that decide nothing: they vary, fail with the human's fix, or are named after it or after the clock. */
  flaky: z.array(z.string()),
  /**
   * While it is `pending`, `passToPass` holds only what the hidden tests' own suites run. The project's other tests are
   * added when the task is first run or exported. Absent for a task of the first release, which is then validated again.
   */
  baseline: z.enum(["pending", "taken"]).optional(),
  /** The parts of the project's test command that could not be required, each with its reason. */
  unguarded: z.array(z.string()).optional(),
  /** The settings, and the reading of the project, under which it was validated. Its baseline is taken under them. */
  minedWith: z.record(z.string(), z.unknown()).optional(),
  /** The environment that its trials are keyed by, once the recipe has changed from the one that they began with. */
  environment: z.string().optional(),
  /** The conditions of its last validation. Under others, the human's fix is checked again. */
  validatedOn: z.string(),
  /** A dropped task keeps its trials, and stays out of runs and reports. */
  dropped: z.boolean().optional(),
  /** It is dropped only because it is older than `maxTaskAgeDays`. This is never stored. */
  agedOut: z.boolean().optional(),
  /** The task that is the same change. This one is dropped, and its trials count as further attempts at that. */
  sameAs: z.string().optional(),
});
export type Task = z.infer<typeof Task>;

export function environmentOf(task: Pick<Task, "environment" | "recipe">): string {
  return task.environment ?? environmentId(task.recipe);
}

/** A commit whose files the store holds. Its parents may be gone. */
export const KeptCommit = z.object({ id: z.string(), parents: z.array(z.string()) });
export type KeptCommit = z.infer<typeof KeptCommit>;

/** What a task's change is known by, whatever its hash. */
export const Identity = z.object({
  task: z.string(),
  /** Two changes that share one of these are the same. */
  marks: z.array(z.string()),
  /** Every commit that it holds, and those that they were cherry-picked from. */
  commits: z.array(z.string()),
  /** A digest of its lines without their paths. */
  lines: z.string().optional(),
  /** What ties it to other changes: the tickets that it names, and digests of the lines that its fix adds and removes. */
  traces: z
    .object({ tickets: z.array(z.string()), wrote: z.array(z.string()), rewrote: z.array(z.string()) })
    .optional(),
});
export type Identity = z.infer<typeof Identity>;

/** How many tasks a history can give. */
export const Supply = z.object({
  /** Its changes that have both code and tests. */
  candidates: z.number().int(),
  /** Those of them that are neither tasks nor rejected. */
  untried: z.number().int(),
  /** The tested tasks that there would be if every untried candidate became one. */
  mostTasks: z.number().int(),
  /** In a folder, the same for each of its repositories. */
  mostOfEach: z.array(z.number().int()).optional(),
});
export type Supply = z.infer<typeof Supply>;

/**
 * The `--limit` at which `mine` has so many tasks in all. It counts in each repository, so the others make up for
 * one that runs out. `mostOfEach` is what each can give, or null where that is not known.
 */
export function limitFor(tasks: number, mostOfEach: (number | null)[] = [null]): number {
  const shortestFirst = mostOfEach.map((most) => most ?? tasks).sort((a, b) => a - b);
  let [left, limit] = [tasks, tasks];
  for (const [at, most] of shortestFirst.entries()) {
    limit = Math.ceil(left / (shortestFirst.length - at));
    if (limit <= most) break;
    left -= most;
  }
  return limit;
}

/** Whatever their ids and wording. Counted twice, one change would make a verdict look surer than it is. */
export function isSameChange(one: Task, other: Task): boolean {
  const deciding = ({ failToPass }: Task): string => failToPass.toSorted().join("\0");
  return one.base === other.base && one.failToPass.length > 0 && deciding(one) === deciding(other);
}
