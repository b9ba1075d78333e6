import type { MineResult } from "../mining/summary.js";
import type { RunResult } from "../trials/summary.js";
import type { Report } from "./findings.js";
import { miningText } from "./mining/mine.js";
import { firstScreen } from "./render/first-screen.js";
import { runSentences } from "./run.js";
import { outlineOf } from "./sections.js";
import { legendText, type Terminal } from "./terminal.js";

const DETAILS = "`mergerate report --details` has the evidence. Stored trials are never bought again.";

export function comparisonText(
  { mining, run, report }: { mining: MineResult; run: RunResult | null; report: Report | null },
  terminal: Terminal,
): string {
  if (!run) return miningText(mining, terminal);
  const account = runSentences(run, terminal);
  if (!report) return account;
  return firstScreen(outlineOf(report), terminal, `${account}\n${legendText([DETAILS], terminal)}`);
}
