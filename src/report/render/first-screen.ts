import { counted } from "../../domain/figures.js";
import { listed, sentences } from "../../domain/phrases.js";
import { DEMO_LABEL, type Outline } from "../outline.js";
import {
  blocks,
  conclusionText,
  legendText,
  paragraph,
  printable,
  remarkText,
  type Terminal,
  table,
} from "../terminal.js";
import { noticesText, outlineText, type TextOptions } from "./text.js";

const MOST_LINES = 30;
const MOST_ROWS = 8;
const FEWEST_ROWS = 3;

/** The first screen, or everything. */
export function reportText(
  outline: Outline,
  terminal: Terminal,
  layout: TextOptions & { details?: boolean | undefined },
): string {
  if (!layout.details && !layout.all) return firstScreen(outline, terminal);
  return blocks(demoLabel(outline.summary, terminal), outlineText(outline, terminal, layout));
}

function demoLabel(summary: Outline["summary"], terminal: Terminal): string | undefined {
  return summary?.demo ? terminal.colors.yellow(paragraph(DEMO_LABEL, terminal)) : undefined;
}

/**
 * The answer, one table, the warnings and the next step, on one screen. `ending` follows them, and says by default how
 * to see the rest. What does not fit is cut from the table, then from the notices, and then from the finer points.
 */
export function firstScreen(
  { headline, summary, notices }: Outline,
  terminal: Terminal,
  ending?: string,
): string {
  const { columns = [], rows = [], legend } = summary?.table ?? {};
  const byUrgency = notices.toSorted((a, b) => Number(b.level === "warning") - Number(a.level === "warning"));
  const shown = {
    rows: Math.min(rows.length, MOST_ROWS),
    notices: notices.length,
    points: headline.text.length,
  };
  const compose = (): string => {
    const unsaid = notices.length - shown.notices + headline.text.length - shown.points;
    const rest = sentences(
      shown.rows < rows.length && counted(rows.length - shown.rows, "more row"),
      unsaid > 0 && counted(unsaid, "more warning or note", "more warnings and notes"),
    );
    const asking = ending === undefined ? "Add --details for" : "`mergerate report --details` has";
    const details = `${asking} ${listed([...rest, "the evidence"])}.`;
    return blocks(
      demoLabel(summary, terminal),
      conclusionText([headline.title, ...headline.text.slice(0, shown.points)], terminal),
      sentences(
        rows.length > 0 &&
          table(
            columns,
            rows.slice(0, shown.rows).map((row) => row.map(printable)),
            terminal,
          ),
        legend && legendText([legend], terminal),
        summary?.order && paragraph(summary.order, terminal),
      ).join("\n"),
      noticesText(byUrgency.slice(0, shown.notices), terminal),
      sentences(
        headline.next && remarkText("Next", [headline.next], terminal),
        (ending === undefined || rest.length > 0) && legendText([details], terminal),
      ).join("\n"),
      ending,
    );
  };
  for (const [part, fewest] of [
    ["rows", FEWEST_ROWS],
    ["notices", 1],
    ["points", 1],
    ["notices", 0],
  ] as const) {
    while (shown[part] > fewest && compose().split("\n").length > MOST_LINES) shown[part] -= 1;
  }
  return compose();
}
