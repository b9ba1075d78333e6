import type { Grid } from "../analysis/grid.js";
import { percent } from "../domain/figures.js";
import { rateRange } from "../domain/phrases.js";
import type { Notice } from "../formats/notice.js";
import type { Interval } from "../stats/interval.js";
import type { ChartData, Whisker } from "../ui/charts/chart-data.js";
import type { Column } from "./terminal.js";

export interface Sheet {
  columns: Column[];
  rows: string[][];
  /** What the columns mean. */
  legend?: string;
  /** The terminal shows this many rows, without --all. The default is all of them. */
  mostRows?: number;
}

export interface Section {
  id: string;
  title: string;
  /** Paragraphs of plain text. */
  text?: string[];
  /** How to read the chart or the matrix, which only a page has. */
  hint?: string;
  chart?: ChartData | undefined;
  tables?: Sheet[];
  /** Every system against every task, which each medium draws in its own way. */
  grid?: Grid | undefined;
  /** The tables only spell out the chart, so a page folds them and the terminal leaves them out. */
  folded?: boolean;
  /** Finer points, which follow the chart and the tables. */
  notes?: string[];
}

/** The decision, with which a report opens. */
export interface Headline {
  title: string;
  figures: { label: string; value: string; note: string }[];
  /** How sure it is, in a word or two each. */
  badges: { text: string; tone: "good" | "middling" }[];
  text: string[];
}

/** A report's words, tables and charts in order. Each medium only gives it a form, so all say the same. */
export interface Outline {
  title: string;
  subtitle: string;
  headline: Headline;
  /** What was left out, cut, capped or excused. */
  notices: Notice[];
  sections: Section[];
}

/** A table whose first `words` columns are text, and whose others are figures. One that is always empty is left out. */
export function sheet(titles: string[], rows: string[][], words = 1): Sheet {
  const kept = [...titles.keys()].filter((at) => rows.some((row) => row[at]));
  return {
    columns: kept.map((at) => ({ title: titles[at] ?? "", align: at < words ? "left" : "right" })),
    rows: rows.map((row) => kept.map((at) => row[at] ?? "")),
  };
}

/** Cuts a sentence into plain words and the commands or settings that it quotes in backticks. */
export function withCommands<Words, Command>(
  sentence: string,
  words: (text: string) => Words,
  command: (text: string) => Command,
): (Words | Command)[] {
  return sentence.split(/`([\w .:-]+)`/).map((part, at) => (at % 2 === 0 ? words(part) : command(part)));
}

/** "62% (41% to 80%)". */
export function rateWithRange(rate: number | null, interval: Interval | null): string {
  return rate === null || interval === null ? "unknown" : `${percent(rate, 0)} (${rateRange(interval)})`;
}

export function rateWhisker(
  name: string,
  value: number | null,
  interval: Interval | null,
  digits = 0,
): Whisker {
  return { name, value, ...(interval ?? { low: 0, high: 1 }), label: percent(value, digits) };
}

/** A section that has words alone, or none where there is nothing to say. */
export function remark(id: string, title: string, notes: string[]): Section[] {
  return notes.length > 0 ? [{ id, title, notes }] : [];
}
