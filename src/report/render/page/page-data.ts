import type { Review } from "../../../domain/review.js";
import type { Verdict } from "../../../domain/verdict.js";
import type { TrialEvidence } from "../../../results/evidence.js";
import type { DiffFile } from "../../../ui/diff/files.js";
import type { Outline } from "../../outline.js";

/** One of our own trials, as the dialog shows it. */
export interface ShownAttempt
  extends Pick<TrialEvidence, "outcome" | "failure" | "remarks" | "failing" | "output"> {
  system: string;
  attempt: number;
  cost: number | null;
  seconds: number | null;
  /** A key of its task's `patches`, or null after an error. */
  patch: string | null;
  /** Each as `KIND: DETAIL`. */
  concerns: string[];
  /** The one that stands comes first. */
  reviews: Pick<Review, "reviewer" | "verdict" | "reason" | "note" | "seconds">[];
  /** Only where transcripts were asked for. */
  transcript?: string | undefined;
}

/** What the cells of one task open. */
export interface TaskPage {
  request: string;
  /** Null where the repository has lost the task's commits. */
  fix: DiffFile[] | null;
  hiddenTests: DiffFile[] | null;
  attempts: ShownAttempt[];
  patches: Record<string, DiffFile[]>;
}

/** A string is the id of an element that holds one as JSON, gzipped and in base64. */
export type PackedTask = TaskPage | string;

export interface MatrixData {
  /** Only our own tasks have a page to open. */
  tasks: { id: string; title?: string | undefined; page?: PackedTask | undefined }[];
  /** Attempts passed, scored and unscored, and the first one's review, each in the order of `tasks`. */
  systems: {
    name: string;
    passes: number[];
    scored: number[];
    unscored: number[];
    verdicts: (Verdict | null)[];
  }[];
  /** The places in `tasks` of those that have no tests. */
  untested: number[];
}

export interface ReportPageData extends Outline {
  matrix: MatrixData;
}

/** The section in which the page draws the matrix. */
export const MATRIX_SECTION = "tasks";
