import { type Concern, concernText } from "../domain/concern.js";
import { concernsIn } from "./concerns/rules.js";
import type { Measure, MeasuredTrial } from "./measure.js";

/** What a reviewer is likely to object to, each as `KIND: DETAIL`. The list is empty where nothing was found. */
export const concerns: Measure<string[]> = {
  of: (measured) => (measured.trial.patch === null ? undefined : concernsOf(measured).map(concernText)),
};

export function concernsOf({ trial: { patch }, task, grading, store }: MeasuredTrial): Concern[] {
  if (!patch) return [];
  const fix = store.fixes.get(task.id)?.patch;
  const textOf = (id: string | undefined): string => (id ? store.patches.get(id).toString() : "");
  const read = concernsIn(textOf(patch), textOf(fix), task);
  const tampered: Concern[] =
    grading?.tampered && !read.some(({ kind }) => kind === "fits-the-tests")
      ? [{ kind: "fits-the-tests", detail: "makes a test pass that must fail" }]
      : [];
  return [...read, ...tampered, ...(grading?.inspection?.concerns ?? [])];
}
