import type { Recommendation } from "../analysis/decision/recommend.js";
import type { TaskGrid } from "../analysis/grid.js";
import { percent } from "../domain/figures.js";
import { rateRange } from "../domain/phrases.js";
import type { Notice } from "../formats/notice.js";
import type { Interval } from "../stats/interval.js";
import type { ChartData, Whisker } from "../ui/charts/chart-data.js";
import type { TextColumn } from "./terminal.js";

export interface Sheet {
  columns: TextColumn[];
  rows: string[][];
  /** What the columns mean. */
  legend?: string | undefined;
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
  grid?: TaskGrid | undefined;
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
  /** The one next step. */
  next?: string;
}

/** What the words for a recommendation need besides it. A page keeps this, to word another one. */
export interface Grounds {
  /** What was measured, such as "the tests of 12 tasks". */
  measured: string;
  /** For one pick, the rivals that it is not shown to beat, and whether nothing else casts doubt either. */
  proof: {
    pick: string;
    established: boolean;
    inDoubt: string[];
    /** Its lead over the closest rival, where that is a whole number of the tasks that they share. */
    ahead?: { of: string; by: number; tasks: number } | undefined;
  } | null;
  provisional: boolean;
  /** Points that hold whichever is picked. */
  cautions: string[];
  /** A step that comes before buying more, such as finishing a race. */
  first: string | null;
  /** The tasks so far, and the most that the history can give, in all and in each repository. Null for other people's results. */
  own: { tasks: number; mostTasks: number | null; mostOfEach: (number | null)[] | undefined } | null;
  /** Each agent's own tiles. */
  figures: { name: string; figures: Headline["figures"] }[];
}

export const DEMO_LABEL =
  "This is a demo: the tests are real, but the agents are scripted and their costs invented.";

/** What goes with the headline on the first screen, and at the top of a page. */
export interface Summary {
  demo: boolean;
  table: Sheet;
  /** What a leaderboard's order does not establish. */
  order: string | null;
  /** Dates and commits. */
  facts: string[];
  /** In the table's order: US dollars a task, and the model, effort and version. */
  agents: { name: string; cost: number | null; setUp: string[] }[];
  /** What a page needs to choose again. */
  choice: { recommendation: Recommendation; grounds: Grounds } | null;
  tasksPerMonth: number;
  /** Null unless an agent is priced by the seat. */
  tasksPerSeat: number | null;
}

/** A report's words, tables and charts in order. Each medium only gives it a form, so all say the same. */
export interface Outline {
  title: string;
  subtitle: string;
  headline: Headline;
  summary?: Summary;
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
