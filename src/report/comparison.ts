import type { MineResult } from "../mining/summary.js";
import type { RunResult } from "../trials/summary.js";
import type { Report } from "./findings.js";
import { renderMining } from "./mining/mine.js";
import { outlineText } from "./render/text.js";
import { runSentences } from "./run.js";
import { outlineOf } from "./sections.js";
import { blocks, paragraph, type Terminal } from "./terminal.js";

const NEXT =
  "For a sharper verdict, run `mergerate` again with a higher --limit; stored trials are not bought again.";

export function comparisonText(
  { mining, run, report }: { mining: MineResult; run: RunResult | null; report: Report | null },
  terminal: Terminal,
): string {
  if (!run) return renderMining(mining, terminal);
  const account = runSentences(run, terminal);
  if (!report) return account;
  const historyHasMore = mining.stoppedBy === "limit";
  return blocks(
    `\n${account}`,
    outlineText(outlineOf(report), terminal),
    historyHasMore && paragraph(NEXT, terminal),
  );
}
