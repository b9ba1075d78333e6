import type picocolors from "picocolors";
import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { shortNames } from "../ui/short-names.js";

/** What text output may assume. `colors` does nothing in a pipe or under NO_COLOR. */
export interface Terminal {
  width: number;
  colors: ReturnType<typeof picocolors.createColors>;
}

export interface TextColumn {
  title: string;
  align?: "left" | "right";
}

const WIDEST_PROSE = 100;
const NARROWEST_COLUMN = 12;
/** Names such as HARNESS:MODEL look alike when cut shorter. */
const NARROWEST_NAME = 30;
const GAP = "  ";

/** Someone else's text, made harmless: its control characters would otherwise drive the terminal. */
export function printable(text: string): string {
  return text.replace(/\r\n/g, "\n").replace(/[^\P{Cc}\n\t]/gu, "\ufffd");
}

export function paragraph(text: string, terminal: Terminal): string {
  return wrapAnsi(text, Math.min(terminal.width, WIDEST_PROSE));
}

/** A paragraph that may hold someone else's text. */
export function prose(text: string, terminal: Terminal): string {
  return paragraph(printable(text), terminal);
}

export function indented(text: string): string {
  return printable(text).replace(/^(?=.)/gm, "  ");
}

/** The first `words` columns are text, and the others are figures. */
export function alignedColumns(titles: string[], words: number): TextColumn[] {
  return titles.map((title, at) => ({ title, align: at < words ? "left" : "right" }));
}

/** A table of anyone's text, whose first `words` columns are text and whose others are figures. */
export function plainTable(titles: string[], rows: string[][], terminal: Terminal, words = 1): string {
  return table(
    alignedColumns(titles, words),
    rows.map((row) => row.map(printable)),
    terminal,
  );
}

/**
 * Aligned columns. Where they do not fit, the widest left-aligned one is cut short, and where that would leave too
 * little of it, the figures after it go on in a second table.
 */
export function table(columns: TextColumn[], rows: string[][], terminal: Terminal): string {
  const lines = [columns.map(({ title }) => terminal.colors.dim(title)), ...rows];
  const widths = columns.map((_, at) =>
    lines.reduce((most, line) => Math.max(most, stringWidth(line[at] ?? "")), 0),
  );
  const excess = spanOf(widths) - GAP.length - terminal.width;
  const textWidths = widths.map((width, at) => (columns[at]?.align === "right" ? 0 : width));
  const nameWidth = Math.max(...textWidths);
  const nameAt = textWidths.indexOf(nameWidth);

  const excessAfterCut = excess - Math.max(0, nameWidth - NARROWEST_NAME);
  const firstMoved = widths.findLastIndex((_, at) => spanOf(widths.slice(at)) >= excessAfterCut);
  if (excessAfterCut > 0 && nameWidth > 0 && firstMoved > nameAt + 1) {
    const tableOf = (keeps: (at: number) => boolean): string => {
      const kept = <Item>(items: Item[]): Item[] => items.filter((_, at) => keeps(at));
      return table(kept(columns), rows.map(kept), terminal);
    };
    return `${tableOf((at) => at < firstMoved)}\n\n${tableOf((at) => at === nameAt || at >= firstMoved)}`;
  }

  if (excess > 0 && nameWidth > NARROWEST_COLUMN) {
    const room = Math.max(NARROWEST_COLUMN, nameWidth - excess);
    const names = shortNames(
      rows.map((row) => row[nameAt] ?? ""),
      (text) => stringWidth(text) <= room,
    );
    widths[nameAt] = room;
    for (const [at, row] of rows.entries()) lines[at + 1] = row.with(nameAt, names[at] ?? "");
  }
  const cellsOf = (line: string[]): string[] =>
    columns.map((column, at) => cell(line[at] ?? "", widths[at] ?? 0, column));
  return lines.map((line) => cellsOf(line).join(GAP).trimEnd()).join("\n");
}

function spanOf(widths: number[]): number {
  return widths.reduce((sum, width) => sum + width + GAP.length, 0);
}

/** One line of at most `width` columns. */
export function shortened(text: string, width: number): string {
  const oneLine = text.replace(/[\n\t]/g, " ");
  return stringWidth(oneLine) <= width
    ? oneLine
    : `${wrapAnsi(oneLine, width - 1, { hard: true, wordWrap: false, trim: false }).split("\n")[0]}…`;
}

function cell(text: string, width: number, column: TextColumn): string {
  const shown = shortened(text, width);
  const padding = " ".repeat(Math.max(0, width - stringWidth(shown)));
  return column.align === "right" ? padding + shown : shown + padding;
}

/** Those that have something to say, with a blank line between. */
export function blocks(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** The headline in bold, and the other points as a list. */
export function conclusionText([headline = "", ...rest]: string[], terminal: Terminal): string {
  return `${paragraph(terminal.colors.bold(printable(headline)), terminal)}\n${listText(rest, terminal)}`.trimEnd();
}

export function listText(points: string[], terminal: Terminal): string {
  const narrower = { ...terminal, width: Math.min(terminal.width, WIDEST_PROSE) - 2 };
  return points.map((point) => `- ${prose(point, narrower).replaceAll("\n", "\n  ")}`).join("\n");
}

/** A paragraph that opens with its title. */
export function remarkText(title: string, sentences: string[], terminal: Terminal): string {
  return paragraph(`${terminal.colors.bold(`${title}:`)} ${printable(sentences.join(" "))}`, terminal);
}

export function legendText(sentences: string[], terminal: Terminal): string {
  return paragraph(terminal.colors.dim(printable(sentences.join(" "))), terminal);
}
