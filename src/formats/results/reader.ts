import type { Observation, ResultSystem, ResultTask } from "../../domain/results.js";
import type { Source } from "../files/source.js";
import type { Notice } from "../notice.js";

export type ColumnRole =
  "system" | "task" | "resolved" | "attempt" | "cost" | "seconds" | "model" | "harness" | "date" | "cause";

export interface ReadOptions {
  /** Where relative paths start. */
  directory?: string | undefined;
  /** Names for columns that are not recognised by themselves. */
  columns?: { [Role in ColumnRole]?: string | undefined } | undefined;
  /** The sheet of a workbook, where several could be meant. */
  sheet?: string | undefined;
  /** The Inspect scorer or Harbor reward that decides, where there are several. */
  scorer?: string | undefined;
  /** The split of a SWE-bench leaderboard or checkout. The default is `verified`. */
  split?: string | undefined;
  signal?: AbortSignal | undefined;
}

/** An observation as one file gives it. */
export interface ReadTrial extends Omit<Observation, "system" | "attempt"> {
  /** The file and the place in it, for messages. */
  place: string;
  /** What tells it from the system's other attempts at the task: a number, a seed or an id. */
  attempt?: string | undefined;
  /** The benchmark, which tells equal task ids apart where several are read. */
  suite?: string | undefined;
}

/** One system's trials from one source. */
export interface Entry {
  system: ResultSystem;
  file: string;
  trials: ReadTrial[];
  /** Entries of one name are one system only if their settings agree. Otherwise their paths tell them apart. */
  setup?: { settings: string; path: string };
  /** The source lists solved tasks, so every other task of this split has failed. */
  failsRestOf?: { split: string; size: number | undefined };
  /** Where a harness's reports lie, by which they are matched with the patches that they grade. */
  reportsAt?: string;
  /** The source has no word of a patch that the harness could not grade. */
  omitsUngraded?: boolean;
  /** The share solved by the source's own account, checked once all of its tasks are known. */
  claim?: { rate: number; tolerance: number; place: string } | undefined;
}

/** The patches that one agent handed to a harness. */
export interface Predictions {
  agent: string;
  file: string;
  path: string;
  /** By task. */
  isEmpty: Map<string, boolean>;
}

export interface Reading {
  entries?: Entry[];
  predictions?: Predictions[];
  /** Facts about systems and tasks whose results are in other sources. */
  labels?: ResultSystem[];
  features?: ResultTask[];
  /** A table's column names, against which those that the user gave are checked. */
  columns?: string[];
  notices?: Notice[];
  /** The trials stopped on what they showed, so a claim must hold over every look. */
  growing?: boolean;
}

/** One format of results. A new one is a file in its tool's folder of exchange/, and a line in readers.ts there. */
export interface ResultsReader {
  format: string;
  /** Judges by content. A reader that claims a folder reads all that matters in it. */
  recognises(source: Source, options: ReadOptions): Promise<boolean>;
  read(source: Source, options: ReadOptions): Promise<Reading>;
}

/** A reading, with the file or folder that it is of. */
export type Found = Reading & { path: string };

type Known<Fields> = { [Key in keyof Fields]?: NonNullable<Fields[Key]> };

/** The fields that have a value: in results, an unknown figure is an absent key. */
export function known<Fields extends object>(fields: Fields): Known<Fields> {
  const kept: Known<Fields> = {};
  for (const key in fields) {
    const value = fields[key];
    if (value !== undefined && value !== null) kept[key] = value;
  }
  return kept;
}
