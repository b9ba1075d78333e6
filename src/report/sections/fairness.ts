import type { Exposure } from "../../analysis/fairness/contamination.js";
import type { FairnessFindings } from "../../analysis/fairness/fairness.js";
import { counted, percent } from "../../domain/figures.js";
import { groupBy } from "../../domain/group-by.js";
import { gapRange, listed, sentences, signedPoints } from "../../domain/phrases.js";
import type { AnyFindings } from "../findings.js";
import { remark, type Section } from "../outline.js";

/** What a reader should know of the tasks themselves. */
export function fairnessSections({ fairness: findings }: Partial<AnyFindings>): Section[] {
  if (!findings) return [];
  return [
    ...remark("fairness", "Fairness", fairness(findings)),
    ...remark("contamination", "Contamination", contamination(findings)),
  ];
}

function fairness({ flagged, withoutFlagged, unsolved }: FairnessFindings): string[] {
  const run = flagged.filter((task) => task.run).length;
  const rates = withoutFlagged.flatMap(({ agent, rate }) =>
    rate === null ? [] : `${agent} ${percent(rate, 0)}`,
  );
  return sentences(
    flagged.length > run &&
      `Not run, as unfair: ${counted(flagged.length - run, "task")}. \`mergerate tasks\` says why, and what to change.`,
    run > 0 && `The rates above include ${counted(run, "unfair task")}.`,
    rates.length > 0 && `On the fair tasks alone: ${listed(rates, rates.length)}.`,
    unsolved.length > 0 &&
      `No agent solved ${listed(unsolved)}. Check with \`mergerate tasks show\` that the request says enough; a result never excludes a task.`,
  );
}

function contamination({ isPublic, exposure, unknownCutoffs, copies }: FairnessFindings): string[] {
  const exposed = exposure.filter(({ older }) => older.length > 0);
  const copied = [...groupBy(copies, ({ agent }) => agent)].map(
    ([agent, own]) =>
      `${agent} wrote nearly the human's own lines for ${listed([...new Set(own.map(({ task }) => task))])}.`,
  );
  if (isPublic === null) {
    const whose = listed(exposed.map(({ agent }) => agent));
    return [
      ...sentences(
        exposed.length > 0 &&
          `If this repository is public, ${whose} may have seen some fixes in training. Set \`public\` in mergerate.yaml to true for the figures, or to false.`,
      ),
      ...copied,
    ];
  }
  return [
    ...exposed.map(exposureSentence),
    ...sentences(
      unknownCutoffs.length > 0 &&
        `No training cutoff is known for ${listed(unknownCutoffs)}; set one under \`cutoffs\`.`,
    ),
    ...copied,
  ];
}

function exposureSentence({ agent, cutoff, before, after, gap }: Exposure): string {
  if (!gap)
    return `Every task of ${agent} is older than its training cutoff (${cutoff}), so it may have seen the fixes.`;
  const caution = gap.low > 0 ? " It may have seen those fixes, or they may be easier." : "";
  return `${agent} solves ${percent(before.rate, 0)} of ${counted(before.tasks, "task")} from before its training cutoff (${cutoff}), and ${percent(after.rate, 0)} of ${after.tasks} from after (${signedPoints(gap.value)} points, ${gapRange(gap)}).${caution}`;
}
