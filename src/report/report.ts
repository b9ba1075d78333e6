import type { FairnessFindings } from "../analysis/fairness/fairness.js";
import type { Findings } from "../analysis/findings.js";
import type { Grid } from "../analysis/grid.js";
import type { ReviewFindings } from "../analysis/merge/review-findings.js";
import type { VariantFindings } from "../analysis/variants/variants.js";
import { fairnessRemarks } from "../analysis/wording/fairness.js";
import { counted } from "../domain/figures.js";
import { listed, sentences } from "../domain/phrases.js";
import { ORIGINAL } from "../domain/request.js";
import type { LiveFindings } from "../live/findings.js";
import { gridText } from "./findings/grid-text.js";
import { type Layout, remarksText, systemsText } from "./findings/text.js";
import { liveConclusion } from "./live.js";
import { mergeRatesText } from "./merges/text.js";
import { mergeConclusion, provisionalSentence } from "./merges/wording.js";
import { variantsText } from "./requests/variants.js";
import { type ExperimentFindings, experimentRemarks } from "./spending/experiments.js";
import type { Terminal } from "./terminal.js";
import { blocks, conclusionText, legendText, remarkText } from "./terminal.js";

/** The findings on this repository's own trials. */
export interface Report extends Findings, ExperimentFindings {
  /** A race says more than the plain rates do, so `conclusion` and `pick` are its own. */
  ledByRace: boolean;
  /** There is no plain rate, so `systems` are the racers on the tasks that all of them ran. */
  scoresFromRace: boolean;
  /** The variant of the request that the findings are about. */
  request: string;
  grid: Grid;
  review: ReviewFindings;
  /** The agent to use: by reviews once there are enough, and until then by tests. */
  pick: string | null;
  /** Too few patches are reviewed, so any pick rests on tests alone. */
  provisional: boolean;
  /** What other wordings of the requests, and the remedies, change. Null where none was run. */
  variants: VariantFindings | null;
  fairness: FairnessFindings;
  /** How real pull requests fared, as `live` last stored it. */
  live: Omit<LiveFindings, "pullRequests"> | null;
  /** Stored trials that enter no pass rate. */
  leftOut: {
    /** Their task was dropped, reworded or given another environment since. */
    outdated: number;
    reviewOnly: number;
    chosenOnResults: number;
  };
}

export function reportText(report: Report, terminal: Terminal, layout: Layout = {}): string {
  const mostTelling = report.taskRanking.map(({ id }) => id);
  const { review, conclusion, provisional } = report;
  const [headline, ...points] = conclusion;
  const onTests = sentences(
    review.decision ? `On tests alone: ${headline}` : headline,
    ...points,
    provisional && provisionalSentence(review),
  );
  const merges = mergeRatesText(review, terminal);
  return blocks(
    review.decision && blocks(conclusionText(mergeConclusion(review), terminal), merges),
    conclusionText(onTests, terminal),
    !report.scoresFromRace && systemsText(report, terminal, layout),
    !review.decision && merges,
    report.live && remarkText("Live (observational)", [liveConclusion(report.live.authors)], terminal),
    gridText(report.grid, mostTelling, terminal, layout),
    remarksText(report, terminal),
    ...experimentRemarks(report).map((remark) => remarkText(remark.title, remark.sentences, terminal)),
    fairnessRemarks(report.fairness)
      .map((remark) => remarkText(remark.title, remark.sentences, terminal))
      .join("\n"),
    report.variants && variantsText(report.variants, terminal),
    legendText(scopeOf(report), terminal),
  );
}

/** Which trials the findings rest on, where that is not simply all of them. */
export function scopeOf({ request, leftOut, systems }: Report): string[] {
  const { outdated, reviewOnly, chosenOnResults } = leftOut;
  const reasons = sentences(
    outdated > 0 && `${counted(outdated, "trial")} of tasks since dropped or changed`,
    reviewOnly > 0 && `${counted(reviewOnly, "trial")} of review-only tasks`,
    chosenOnResults > 0 && `${counted(chosenOnResults, "trial")} chosen on earlier results`,
  );
  const earlier = systems.find(({ name }) => /@[0-9a-f]{6}$/.test(name));
  return sentences(
    request !== ORIGINAL && `These findings are for the request variant "${request}".`,
    earlier && `${earlier.name} is an earlier version or configuration that ran under the same name.`,
    reasons.length > 0 && `Left out of the pass rates: ${listed(reasons)}.`,
  );
}
