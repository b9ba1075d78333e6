import type { Draft, Judgement } from "../domain/review.js";
import type { Verdict } from "../domain/verdict.js";
import type { DiffFile } from "../ui/diff/files.js";

/** All that a browser ever learns of a patch. Nothing in it depends on the author, the tests' outcome or the cost. */
export interface Card {
  id: string;
  /** Its name, where the queue spans several. */
  repository?: string | undefined;
  request: string;
  files: DiffFile[];
  /** What blinding took out of the files, in sentences. */
  withheld: string[];
}

/** What a reviewer did with a card, which Undo takes back. */
export interface Step {
  id: string;
  did: Verdict | "skip";
}

export interface DeskState {
  /** Null when nothing is left. */
  card: Card | null;
  /** What was put down for the card before a reload, a restart, a skip or an undo. */
  draft?: Draft | undefined;
  reviewed: number;
  left: number;
  last?: Step | undefined;
  /** Half the width of the widest merge-rate interval, once every agent has a rate. A bundle cannot know it. */
  margin?: number | undefined;
}

export type Action =
  | { type: "judge"; id: string; judgement: Judgement }
  | { type: "skip"; id: string }
  /** With an id, only if that card's step is still the last, which another tab can change. */
  | { type: "undo"; id?: string | undefined }
  | { type: "finish" };

/** What the page is opened with. */
export type ReviewPageData =
  | { mode: "served"; reviewer: string; beyondLimit: number; forecast?: string | undefined }
  | { mode: "bundle"; bundle: string; cards: Card[] };

/** The file that a colleague returns. */
export interface VerdictFile {
  bundle: string;
  reviewer: string;
  /** Tells one reviewer's browsers apart. Bundles that 0.1.0 wrote give neither this nor the time. */
  browser?: string | undefined;
  savedAt?: string | undefined;
  verdicts: (Judgement & { id: string; reviewedAt: string })[];
}
