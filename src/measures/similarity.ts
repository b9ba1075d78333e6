import { similarityTo } from "../fairness/similarity.js";
import type { Measure } from "./measure.js";

/** The share of added lines that the patch and the human's fix have in common. A short fix has none. */
export const similarity: Measure<number> = {
  of({ trial: { patch }, task, store }) {
    const fairness = store.fairness.get(task.id);
    if (!fairness || !patch) return undefined;
    return similarityTo(fairness, () => store.patches.get(patch).toString()) ?? undefined;
  },
};
