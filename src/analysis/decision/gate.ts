import { digest } from "../../domain/digest.js";
import { InputError } from "../../domain/errors.js";
import type { Results, ResultTask } from "../../domain/results.js";
import { unknownName } from "../../domain/unknown-name.js";
import { evidenceOfGain } from "../../stats/anytime-test.js";
import { ALPHA } from "../../stats/distributions.js";
import type { Interval } from "../../stats/interval.js";
import { tasksNeeded } from "../../stats/power.js";
import { pieceDifferences } from "../comparison/design.js";
import { comparePair, type Pair } from "../comparison/pair.js";
import { at, matrixOf, type Row } from "../matrix.js";
import { type SystemSummary, summarise } from "../summary.js";
import { experimentLike } from "./settling.js";
import { worstCase } from "./unscored.js";

export interface GateTerms {
  baseline: string;
  candidate: string;
  /** The largest loss in pass rate that is acceptable, as a fraction. */
  margin: number;
}

export interface GateFindings {
  /** `pass`: shown to lose less than the margin. `fail`: shown to lose more. */
  verdict: "pass" | "fail" | "undecided";
  margin: number;
  baseline: SystemSummary;
  candidate: SystemSummary;
  /** The candidate as `a`. Its interval is the gate's own, which is wider than the usual by half a task. */
  comparison: Pair;
  /** The interval would decide, but dropped trials could undo that. */
  heldByUnscored: boolean;
  /** Tasks on which the candidate did worse, and better, less those held back. */
  lost: string[];
  won: string[];
  /** Where undecided: the further tasks that would likely decide it, if the gap seen is real. */
  moreTasks: number | null;
  /** The candidates that have been set against this baseline, this one included. The more, the more is asked of it. */
  candidates: number;
  /** On the tasks that `lost` and `won` never name. From the second candidate on they must agree. Null for files. */
  heldBack: Pick<Pair, "tasks" | "gap" | "p"> | null;
  /** A gain is shown, allowing for all of that. */
  gainEstablished: boolean;
}

export function checkMargin(margin: number): void {
  if (margin >= 0 && margin < 1) return;
  throw new InputError(`The margin cannot be ${margin}.`, "Give a fraction from 0 to below 1, such as 0.05.");
}

/** A test of non-inferiority: absence of a proven loss is not enough to pass. */
export function gateFindings(results: Results, terms: GateTerms, candidates = 1): GateFindings {
  const { margin } = terms;
  checkMargin(margin);
  const { rows, tasks } = matrixOf(results);
  const baseline = rowNamed(rows, terms.baseline);
  const candidate = rowNamed(rows, terms.candidate);
  if (baseline === candidate)
    throw new InputError(
      `${JSON.stringify(terms.baseline)} is both baseline and candidate.`,
      "Name two different ones.",
    );

  const pair = comparePair(candidate, baseline);
  const interval = widened(pair);
  const hidden = tasks.map((task) => results.growing === true && isHeldBack(task));
  const onHidden = (row: Row): Row => ({
    ...row,
    rates: row.rates.map((rate, column) => (hidden[column] ? rate : Number.NaN)),
    design: { pieces: row.design.pieces },
  });
  const confirming = comparePair(onHidden(candidate), onHidden(baseline));
  const isTuned = candidates > 1;
  const seen = verdictOn(interval, margin);
  const holds =
    !results.growing ||
    holdsOverLooks(
      seen,
      pieceDifferences(candidate.rates, baseline.rates, candidate.design),
      margin,
      candidates,
    );
  const isConfirmed = seen !== "pass" || !isTuned || (confirming.gap ?? -1) > -margin;
  const onScored = holds && isConfirmed ? seen : "undecided";
  const sparse = results.sparse === true;
  const couldUndoPass = onScored === "pass" && worstCase(candidate, baseline, sparse).worstGap <= -margin;
  const couldUndoFail = onScored === "fail" && worstCase(baseline, candidate, sparse).worstGap <= margin;
  const heldByUnscored = couldUndoPass || couldUndoFail;
  const tasksWhere = (ahead: Row, behind: Row): string[] =>
    tasks
      .filter((_, column) => !hidden[column] && at(ahead.rates, column) > at(behind.rates, column))
      .map(({ id }) => id);
  return {
    verdict: heldByUnscored ? "undecided" : onScored,
    margin,
    baseline: summarise(baseline),
    candidate: summarise(candidate),
    comparison: { ...pair, interval },
    heldByUnscored,
    lost: tasksWhere(baseline, candidate),
    won: tasksWhere(candidate, baseline),
    moreTasks: onScored === "undecided" ? moreTasksFor(candidate, baseline, pair, margin, candidates) : null,
    candidates,
    heldBack: results.growing ? { tasks: confirming.tasks, gap: confirming.gap, p: confirming.p } : null,
    gainEstablished:
      isGain(pair, ALPHA / candidates ** 2) && (!isTuned || isGain(confirming, confirmingLevel(candidates))),
  };
}

/** Two-sided. Over the second candidate and all after it, the levels for a gain add up to 5%. */
function confirmingLevel(candidates: number): number {
  return (2 * ALPHA) / (candidates * (candidates - 1));
}

function isGain({ gap, p }: Pair, level: number): boolean {
  return (gap ?? 0) > 0 && p < level;
}

/** A bet that the gap lies on the verdict's side of the margin. The k-th candidate must win k² times as much. */
function holdsOverLooks(
  verdict: GateFindings["verdict"],
  gaps: number[],
  margin: number,
  candidates: number,
): boolean {
  if (verdict === "fail")
    return evidenceOfGain(gaps.map((gap) => -(gap + margin) / (1 + margin))) >= 1 / ALPHA;
  return evidenceOfGain(gaps.map((gap) => (gap + margin) / (1 - margin))) >= candidates ** 2 / ALPHA;
}

function verdictOn({ low, high }: Interval, margin: number): GateFindings["verdict"] {
  if (low > -margin) return "pass";
  return high < -margin ? "fail" : "undecided";
}

function rowNamed(rows: Row[], name: string): Row {
  const row = rows.find((known) => known.name === name);
  if (row) return row;
  throw unknownName(
    "system",
    name,
    rows.map((known) => known.name),
  );
}

/** Without this, a candidate that only ever loses tasks would slip through a little more often than 5%. */
function widened({ interval, tasks }: Pair): Interval {
  const halfTask = 0.5 / tasks;
  return { low: Math.max(-1, interval.low - halfTask), high: Math.min(1, interval.high + halfTask) };
}

function moreTasksFor(
  candidate: Row,
  baseline: Row,
  { gap, tasks }: Pair,
  margin: number,
  candidates: number,
): number | null {
  if (gap === null) return null;
  const needed = tasksNeeded(
    experimentLike(candidate, baseline, ALPHA / candidates ** 2),
    Math.min(1, Math.abs(gap + margin)),
  );
  return needed === null ? null : Math.max(1, needed - tasks);
}

/** One piece of work in this many is held back. */
const ONE_IN = 3;

/**
 * Whether `gate` keeps a task's result to itself, so that no edit can be tuned on it. It goes by a hash, so a task
 * stays on its side as others are added.
 */
export function isHeldBack({ id, work = id }: ResultTask): boolean {
  return Number.parseInt(digest(["held back", work]).slice(0, 8), 16) % ONE_IN === 0;
}
