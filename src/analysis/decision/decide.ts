import { ALPHA } from "../../stats/distributions.js";
import { mean } from "../../stats/summary.js";
import { comparePair, overlapOf, type Pair } from "../comparison/pair.js";
import type { Standings } from "../comparison/standings.js";
import { differences, type Row, type ScoredRow } from "../matrix.js";
import { best, settled } from "../order.js";
import { type Expense, spendingOf } from "../summary.js";
import { cappedRivals } from "./caps.js";
import { type Settling, settlingOf } from "./settling.js";
import { type SpendingGap, spendingGaps } from "./spending-gaps.js";
import { type Threat, threatsTo } from "./unscored.js";
import {
  frontierOf,
  offersOf,
  type PricedRow,
  type Valuation,
  valuationOf,
  type WorthRange,
  worthRanges,
} from "./worth.js";

export type Separability =
  /** The leader is shown better than every other, and stays ahead whatever the dropped trials were. */
  | "winner"
  /** It is shown better than every other, but the dropped trials could undo that. */
  | "depends-on-unscored"
  | "not-separable"
  | "one-system"
  | "nothing-solved"
  | "nothing-scored";

export interface Lead extends Pair {
  /** Each side's pass rate on the tasks scored for both. */
  scoreA: number;
  scoreB: number;
}

export interface Decision {
  verdict: Separability;
  /** Ahead on pass rate, whether or not that is established. */
  leader: string | null;
  /** The leader, where the verdict is `winner`. */
  winner: string | null;
  /** The one to use. Null where that depends on a worth that was not given, or nothing favours any. */
  pick: string | null;
  /** Where nothing favours one: those that tie for the pick. */
  tied: string[];
  /** Scored on too few of the tasks to be ranked. They enter no comparison. */
  barelyTried: string[];
  basis: Basis;
  /** The leader, as `a`, against the closest rival that is still in doubt, or else the closest of all. */
  lead: Lead | null;
  threats: Threat[];
  /** Those that could take the pick if the trials that a cap stopped had gone on to pass. */
  heldByCaps: string[];
  spendingGaps: SpendingGap[];
  /** For the rival in `lead`. */
  settling: Settling | null;
  /** Among the systems with a known cost, cheapest first: those that none beats on both rate and cost. */
  frontier: string[];
  worthRanges: WorthRange[];
  /** What the user says a solved task is worth, in US dollars. */
  worth: number | null;
  valuation: Valuation | null;
}

interface DecisionInputs {
  /** The systems being compared. */
  rows: ScoredRow[];
  /** Those too that were cut or have nothing scored: their dropped trials could still move the lead. */
  everyRow: Row[];
  standings: Standings;
  barelyTried: string[];
  sparse: boolean;
  worth: number | undefined;
}

const NO_DECISION: Omit<Decision, "worth"> = {
  verdict: "nothing-scored",
  leader: null,
  winner: null,
  pick: null,
  tied: [],
  barelyTried: [],
  basis: "rate-and-time",
  lead: null,
  threats: [],
  heldByCaps: [],
  spendingGaps: [],
  settling: null,
  frontier: [],
  worthRanges: [],
  valuation: null,
};

export function decide(inputs: DecisionInputs): Decision {
  const { rows, everyRow, standings, barelyTried, sparse, worth } = inputs;
  const { leader, shortlist } = standings;
  if (!leader) return { ...NO_DECISION, worth: worth ?? null };

  const rivals = rows.filter((row) => row !== leader);
  const closest = closestRival(leader, rivals, standings);
  const threats = threatsTo(leader, everyRow, sparse);
  const verdict = verdictOf(rows, shortlist, threats);
  const comparisons = (rows.length * rivals.length) / 2;

  const offers = offersOf([leader, ...rivals]);
  const frontier = frontierOf(offers);
  const basis = offers.length > rivals.length ? "value" : "rate-and-time";
  const valuation =
    worth !== undefined && basis === "value" ? valuationOf(offers, { ...inputs, worth }) : null;
  const comparable = !["one-system", "nothing-solved"].includes(verdict) && closest !== undefined;
  const favoured = comparable ? favouredOf([leader, ...rivals], { basis, frontier, valuation }) : [];
  return {
    verdict,
    leader: leader.name,
    winner: verdict === "winner" ? leader.name : null,
    pick: favoured.length === 1 ? (favoured[0] ?? null) : null,
    tied: favoured.length > 1 ? favoured : [],
    barelyTried,
    basis,
    lead: closest ? leadOver(leader, closest) : null,
    threats,
    heldByCaps: cappedRivals(rows, favoured.length > 0 ? favoured : [leader.name], worth),
    spendingGaps: spendingGaps(leader, rivals),
    settling: closest ? settlingOf(leader, closest, ALPHA / comparisons) : null,
    frontier: frontier.flatMap((point) =>
      offers
        .filter(({ rate, cost }) => rate === point.rate && cost === point.cost)
        .map(({ row }) => row.name),
    ),
    worthRanges: worthRanges(frontier),
    worth: worth ?? null,
    valuation,
  };
}

function verdictOf(rows: ScoredRow[], shortlist: string[], threats: Threat[]): Separability {
  if (rows.length === 1) return "one-system";
  if (rows.every(({ score }) => score === 0)) return "nothing-solved";
  if (shortlist.length > 1) return "not-separable";
  return threats.length > 0 ? "depends-on-unscored" : "winner";
}

function closestRival(leader: ScoredRow, rivals: ScoredRow[], standings: Standings): ScoredRow | undefined {
  const met = rivals
    .map((row) => ({ row, ...overlapOf(leader.rates, row.rates) }))
    .filter(({ count }) => count > 0);
  const inDoubt = met.filter(({ row }) => standings.shortlist.includes(row.name));
  const closestOf = (some: typeof met): ScoredRow | undefined =>
    best(some, ({ sum, count }) => -sum / count)?.row;
  return closestOf(inDoubt) ?? closestOf(met);
}

function leadOver(leader: ScoredRow, rival: ScoredRow): Lead {
  const overlap = overlapOf(leader.rates, rival.rates);
  const { solvedByA, sum, count } = overlap;
  const scoreA = settled(solvedByA / count);
  const scoreB = settled((solvedByA - sum) / count);
  return { ...comparePair(leader, rival, overlap), scoreA, scoreB };
}

/** `value` needs every system's cost. */
export type Basis = "value" | "rate-and-time";

interface Grounds {
  basis: Basis;
  frontier: PricedRow[];
  valuation: Valuation | null;
}

/** The one to use, several that tie, or none where that depends on the worth. `rows` begin with the leader. */
function favouredOf(rows: ScoredRow[], { basis, frontier, valuation }: Grounds): string[] {
  if (basis === "rate-and-time") return thriftiestEquals(rows[0], rows, ["seconds"]);
  const values = valuation?.values ?? [];
  const highest = values.filter(({ value }) => value === values[0]?.value).map(({ system }) => system);
  if (highest.length === 1 || frontier.length > 1) return highest;
  return thriftiestEquals(frontier[0]?.row, rows, ["cost", "seconds"]);
}

/** Of those that tie with `first` on shared tasks, the ones that spend least by each measure in turn. */
function thriftiestEquals(first: ScoredRow | undefined, rows: ScoredRow[], measures: Expense[]): string[] {
  if (!first) return [];
  let tied = rows.filter((row) => {
    const { count, sum } = overlapOf(first.rates, row.rates);
    return count > 0 && sum === 0;
  });
  for (const measure of measures) {
    const extras = tied.map((row) => extraSpending(row, first, measure));
    if (!extras.every((extra) => extra !== null)) continue;
    const least = Math.min(...extras);
    tied = tied.filter((_, position) => extras[position] === least);
  }
  return tied.map(({ name }) => name);
}

/** On the tasks that the two share. Null where it is unknown. */
function extraSpending(row: ScoredRow, other: ScoredRow, measure: Expense): number | null {
  const extra = spendingOf(row, measure) && mean(differences(row[measure], other[measure]));
  return extra === null ? null : settled(extra);
}
