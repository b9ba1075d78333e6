import { changeId } from "../domain/review.js";
import type { Verdict } from "../domain/verdict.js";
import type { Measure } from "./measure.js";

/** What the model that `judge` last asked said of the patch. */
export const judge: Measure<Verdict> = {
  of: ({ trial: { patch }, task, store }) =>
    patch ? store.opinions.get(changeId({ task: task.id, patch }))?.verdict : undefined,
};
