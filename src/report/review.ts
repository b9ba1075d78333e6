import type { ReviewFindings } from "../analysis/merge/review-findings.js";
import { counted } from "../domain/figures.js";
import { sectionsText } from "./render/text.js";
import { judgeSection, worthALookSection } from "./sections/concerns.js";
import { mergeConclusion, provisionalSentence } from "./sections/merge-conclusion.js";
import { mergeCostSection } from "./sections/merge-cost.js";
import { mergesSection } from "./sections/merges.js";
import { reviewTimeSection } from "./sections/review-time.js";
import { blocks, conclusionText, paragraph, printable, type Terminal } from "./terminal.js";

/** What `review` prints when it ends. */
export function reviewText(
  review: ReviewFindings & { added: number; withdrawn?: number },
  terminal: Terminal,
): string {
  const sections = [
    mergesSection,
    mergeCostSection,
    reviewTimeSection,
    judgeSection,
    worthALookSection,
  ].flatMap((write) => write({ review }));
  return blocks(
    `Stored ${counted(review.added, "verdict")}${review.withdrawn ? `, and removed ${review.withdrawn} that a reviewer took back` : ""}.`,
    review.decision && conclusionText(mergeConclusion(review), terminal),
    sectionsText(sections, terminal),
    !review.decision && review.reviews > 0 && paragraph(provisionalSentence(review), terminal),
  );
}

export function bundleText({ file, patches }: { file: string; patches: number }, terminal: Terminal): string {
  const advice =
    "It holds their requests and the files that they change, so send it only to someone who may read this code. Store the file that they return with `mergerate review import FILE`.";
  return `Wrote ${counted(patches, "patch", "patches")} to ${printable(file)}\n${paragraph(advice, terminal)}`;
}
