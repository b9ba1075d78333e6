import type { Doubts } from "../analysis/merge/doubts.js";
import { counted, usd } from "../domain/figures.js";
import { sectionsText } from "./render/text.js";
import { judgeSection, worthALookSection } from "./sections/concerns.js";
import { blocks, paragraph, printable, type Terminal } from "./terminal.js";

interface Judged extends Pick<Doubts, "judge" | "worthALook"> {
  patches: { verdict: string | null; reasons: string[] }[];
  calls: number;
  cost: number | null;
  reviewMinutes: number;
}

/** What `judge` prints. It names no single verdict, which would sway whoever reviews next. */
export function judgeText(judged: Judged, terminal: Terminal): string {
  const { patches, calls, cost, reviewMinutes } = judged;
  const unjudged = patches.filter(({ verdict }) => verdict === null);
  const say = (text: string): string => paragraph(printable(text), terminal);
  const price = cost === null ? "at an unknown cost" : `for ${usd(cost)}`;
  const bought = calls === 0 ? "from stored replies" : `with ${counted(calls, "model call")}, ${price}`;
  return blocks(
    say(
      `Judged ${patches.length - unjudged.length} of ${counted(patches.length, "patch", "patches")}, ${bought}.`,
    ),
    unjudged.length > 0 &&
      say(
        `No reply could be used for ${counted(unjudged.length, "patch", "patches")}, which people review as before. \`--retry\` asks again. The first fault: ${unjudged[0]?.reasons[0]}`,
      ),
    sectionsText(
      [judgeSection, worthALookSection].flatMap((write) => write({ review: judged })),
      terminal,
    ),
    reviewMinutes > 0 &&
      say(
        `Next, \`mergerate review\` measures the merge rate. That is likely to take about ${counted(reviewMinutes, "minute")}.`,
      ),
  );
}
