import type { GridCell, TaskGrid } from "../../analysis/grid.js";
import { counted } from "../../domain/figures.js";
import { DEMO_LABEL, type Outline, type Section, type Sheet, sheet, withCommands } from "../outline.js";

/** Keeps the whole within what a comment on a pull request may hold. */
const MOST_ROWS = 20;
const WORD_JOINER = "\u2060";

/** GitHub-flavoured. The decision and the first table are open, and the other sections are folded. */
export function markdownReport({ title, subtitle, headline, summary, notices, sections }: Outline): string {
  const [first, ...others] = sections.filter(body);
  const parts = [
    `## ${literal(headline.title)}`,
    [
      ...headline.badges.map(({ text }) => `**${text}**`),
      literal(title),
      subtitle,
      ...(summary?.facts ?? []).map(literal),
    ]
      .filter(Boolean)
      .join(" · "),
    summary?.demo && `> ${DEMO_LABEL}`,
    list(headline.text),
    summary?.order && prose(summary.order),
    headline.next && `**Next:** ${prose(headline.next)}`,
    notices.map(({ message }) => `> ${prose(message)}`).join("\n>\n"),
    ...(first ? [`### ${first.title}`, body(first)] : []),
    ...others.map(
      (section) => `<details>\n<summary>${section.title}</summary>\n\n${body(section)}\n\n</details>`,
    ),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function body({ text = [], tables = [], grid, notes = [] }: Section): string {
  const filled = [...tables, ...(grid ? [gridSheet(grid)] : [])].filter(({ rows }) => rows.length > 0);
  return [...text.map(prose), ...filled.flatMap(tableOf), list(notes)].filter(Boolean).join("\n\n");
}

function gridSheet({ systems, rows }: TaskGrid): Sheet {
  const cellOf = (cell: GridCell | null): string => {
    if (!cell) return "not run";
    return cell.scored === 0 ? "no verdict" : `${cell.passes} of ${cell.scored}`;
  };
  return sheet(
    ["Task", ...systems],
    rows.map(({ task, title, cells }) => [title ? `${task} ${title}` : task, ...cells.map(cellOf)]),
  );
}

function list(sentences: string[]): string {
  return sentences.map((sentence) => `- ${prose(sentence)}`).join("\n");
}

function tableOf({ columns, rows, legend }: Sheet): string[] {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  const lines = [
    line(columns.map(({ title }) => literal(title))),
    line(columns.map(({ align }) => (align === "right" ? "--:" : ":--"))),
    ...rows.slice(0, MOST_ROWS).map((row) => line(row.map(literal))),
  ];
  const more = rows.length > MOST_ROWS ? [`And ${counted(rows.length - MOST_ROWS, "more row")}.`] : [];
  return [lines.join("\n"), ...more, ...(legend ? [prose(legend)] : [])];
}

function prose(sentence: string): string {
  return withCommands(sentence, literal, (command) => `\`${command}\``).join("");
}

/** Text that stays text: no markup, no formula, and no mention or issue link that would notify someone. */
function literal(text: string): string {
  return text
    .replace(/[\p{Cc}]+/gu, " ")
    .replace(/[\\`*_[\]<>|~&$#]/g, "\\$&")
    .replace(/(?<![\w])@(?=\w)|#(?=\d)/g, `$&${WORD_JOINER}`);
}
