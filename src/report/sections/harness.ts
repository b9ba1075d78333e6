import { DAYS_A_YEAR, type Trend } from "../../analysis/audit/harnesses.js";
import type { Effect } from "../../analysis/comparison/effects.js";
import { counted, points } from "../../domain/figures.js";
import { groupBy } from "../../domain/group-by.js";
import { gapRange, sentences, signedPoints } from "../../domain/phrases.js";
import type { AnyFindings } from "../findings.js";
import { remark, type Section } from "../outline.js";

const MOST_EFFECTS = 4;

export function harnessSection({
  effects,
  harnessRanges: [widest],
  trends: [trend],
  spread,
  noun,
}: AnyFindings): Section[] {
  const byClarity = effects.toSorted((a, b) => a.p - b.p);
  const clearest =
    effects.length <= MOST_EFFECTS
      ? effects
      : [...groupBy(byClarity, ({ factor }) => factor).values()].flatMap((group) => group.slice(0, 1));
  const notes = sentences(
    ...clearest.map(effectSentence),
    widest &&
      `One model, ${widest.model}, ranges over ${points(widest.range)} across ${widest.harnesses} harnesses, beside a spread of ${points(spread ?? 0)} between the ${noun}s compared (observational).`,
    trend && trendSentence(trend),
  );
  return remark("harness", "Harness", notes);
}

function effectSentence({ factor, a, b, gap, interval, established, within }: Effect): string {
  const fixed = `${within.length} ${factor === "harness" ? "models" : "harnesses"}`;
  const gaps = within.map((level) => level.gap ?? 0);
  const mixed = gaps.some((one) => one < 0) && gaps.some((one) => one > 0) ? ", and not ahead in each" : "";
  return `With the same ${fixed}, ${factor} ${a} leads ${b} by ${points(gap ?? 0)} (${gapRange(interval)}; ${established ? "established" : "not established"}${mixed}).`;
}

/** Over the days that the entries span: a rate for a year would blow up a week's difference. */
function trendSentence({ harness, entries, days, perYear }: Trend): string {
  const change = signedPoints((perYear * days) / DAYS_A_YEAR);
  return `Within ${harness}, the line through ${entries.length} dated entries moves by ${change} points in ${counted(days, "day")}.`;
}
