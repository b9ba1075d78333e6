import type { MergeRate } from "../../analysis/merge/merge-rate.js";
import type { ReviewFindings } from "../../analysis/merge/review-findings.js";
import { counted, duration, percent, usd } from "../../domain/figures.js";
import { rateRange } from "../../domain/phrases.js";
import { sheet } from "../outline/outline.js";
import {
  blocks,
  conclusionText,
  legendText,
  paragraph,
  printable,
  type Terminal,
  table,
} from "../terminal.js";
import {
  HUMAN,
  MERGE_RATE_MEANING,
  mergeConclusion,
  provisionalSentence,
  racedSentences,
  reviewerSentences,
  seatSentences,
  testsAsGuide,
} from "./wording.js";

export function mergeRatesText(findings: ReviewFindings, terminal: Terminal): string {
  const { agents, human, reviews } = findings;
  if (reviews === 0) return "";
  const row = (name: string, merges: MergeRate, price?: number | null): string[] => [
    printable(name),
    percent(merges.rate, 0),
    rateRange(merges.interval),
    `${merges.sampled} of ${merges.patches}`,
    duration(merges.medianReviewSeconds),
    typeof price === "number" ? usd(price) : "",
  ];
  const { columns, rows } = sheet(
    ["author", "merge rate", "95% interval", "reviewed", "review time", "$/clean merge"],
    [
      ...agents.map((agent) => row(agent.name, agent, agent.cost?.perCleanMerge)),
      ...(human ? [row(HUMAN, human)] : []),
    ],
  );
  const notes = [
    MERGE_RATE_MEANING,
    ...racedSentences(findings),
    ...testsAsGuide(findings),
    ...reviewerSentences(findings),
    ...seatSentences(findings),
  ];
  return `${table(columns, rows, terminal)}\n${legendText(notes, terminal)}`;
}

/** What `review` prints when it ends. */
export function reviewText(findings: ReviewFindings & { added: number }, terminal: Terminal): string {
  return blocks(
    `Stored ${counted(findings.added, "verdict")}.`,
    findings.decision && conclusionText(mergeConclusion(findings), terminal),
    mergeRatesText(findings, terminal),
    !findings.decision && findings.reviews > 0 && paragraph(provisionalSentence(findings), terminal),
  );
}

export function bundleText({ file, patches }: { file: string; patches: number }, terminal: Terminal): string {
  const advice =
    "It holds their requests and the files that they change, so send it only to someone who may read this code. Store the file that they return with `mergerate review import FILE`.";
  return `Wrote ${counted(patches, "patch", "patches")} to ${printable(file)}\n${paragraph(advice, terminal)}`;
}
