import { ALPHA } from "../../stats/distributions.js";
import { comparePair, type Pair, tallyOf } from "../comparison/pair.js";
import type { Standings } from "../comparison/standings.js";
import type { Row, ScoredRow } from "../matrix.js";
import { best, settled } from "../order.js";
import { type Basis, favouredOf } from "./pick.js";
import { type Settling, settlingOf } from "./settling.js";
import { type SpendingGap, spendingGaps } from "./spending-gaps.js";
import { type Threat, threatsTo } from "./unscored.js";
import { frontierOf, offersOf, type Valuation, valuationOf, type WorthRange, worthRanges } from "./worth.js";

export type Verdict =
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
  verdict: Verdict;
  /** Ahead on pass rate, whether or not that is established. */
  leader: string | null;
  /** The leader, where the verdict is `winner`. */
  winner: string | null;
  /** The one to use. Null where that depends on a worth that was not given, or nothing favours any. */
  pick: string | null;
  /** Where nothing favours one: those that tie for the pick. */
  tied: string[];
  /** Scored on too few of the tasks to lead or be picked. */
  barelyTried: string[];
  basis: Basis;
  /** The leader, as `a`, against the closest rival that is still in doubt, or else the closest of all. */
  lead: Lead | null;
  threats: Threat[];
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

export interface Evidence {
  /** The systems being compared. */
  rows: ScoredRow[];
  /** Those too that were cut or have nothing scored: their dropped trials could still move the lead. */
  everyRow: Row[];
  standings: Standings;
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
  spendingGaps: [],
  settling: null,
  frontier: [],
  worthRanges: [],
  valuation: null,
};

export function decide(evidence: Evidence): Decision {
  const { rows, everyRow, standings, sparse, worth } = evidence;
  const { leader, shortlist, barelyTried } = standings;
  if (!leader) return { ...NO_DECISION, worth: worth ?? null };

  const rivals = rows.filter((row) => row !== leader);
  const contenders = rivals.filter(({ name }) => !barelyTried.includes(name));
  const closest = closestRival(leader, rivals, standings);
  const threats = threatsTo(leader, everyRow, sparse);
  const verdict = verdictOf(rows, shortlist, threats);
  const comparisons = (rows.length * rivals.length) / 2;

  const offers = offersOf([leader, ...contenders]);
  const frontier = frontierOf(offers);
  const basis = offers.length > contenders.length ? "value" : "rate-and-time";
  const valuation =
    worth !== undefined && basis === "value" ? valuationOf(offers, { ...evidence, worth }) : null;
  const comparable = !["one-system", "nothing-solved"].includes(verdict) && closest !== undefined;
  const favoured = comparable ? favouredOf([leader, ...contenders], { basis, frontier, valuation }) : [];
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
    spendingGaps: spendingGaps(leader, rivals),
    settling: closest ? settlingOf(leader, closest, ALPHA / comparisons) : null,
    frontier: frontier.map(({ row }) => row.name),
    worthRanges: worthRanges(frontier),
    worth: worth ?? null,
    valuation,
  };
}

function verdictOf(rows: ScoredRow[], shortlist: string[], threats: Threat[]): Verdict {
  if (rows.length === 1) return "one-system";
  if (rows.every(({ score }) => score === 0)) return "nothing-solved";
  if (shortlist.length > 1) return "not-separable";
  return threats.length > 0 ? "depends-on-unscored" : "winner";
}

function closestRival(leader: ScoredRow, rivals: ScoredRow[], standings: Standings): ScoredRow | undefined {
  const met = rivals
    .map((row) => ({ row, ...tallyOf(leader.rates, row.rates) }))
    .filter(({ count }) => count > 0);
  const inDoubt = met.filter(({ row }) => standings.shortlist.includes(row.name));
  const tried = inDoubt.filter(({ row }) => !standings.barelyTried.includes(row.name));
  const closestOf = (some: typeof met): ScoredRow | undefined =>
    best(some, ({ sum, count }) => -sum / count)?.row;
  return closestOf(tried) ?? closestOf(inDoubt) ?? closestOf(met);
}

function leadOver(leader: ScoredRow, rival: ScoredRow): Lead {
  const tally = tallyOf(leader.rates, rival.rates);
  const { solvedByA, sum, count } = tally;
  const scoreA = settled(solvedByA / count);
  const scoreB = settled((solvedByA - sum) / count);
  return { ...comparePair(leader, rival, tally), scoreA, scoreB };
}
