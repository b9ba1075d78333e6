import { evidenceOfGain } from "../../stats/anytime-test.js";
import { ALPHA } from "../../stats/distributions.js";
import { differenceInterval, type Interval, meanInterval } from "../../stats/interval.js";
import { mean } from "../../stats/summary.js";
import { pieceDifferences } from "../comparison/design.js";
import { comparePair, overlapOf } from "../comparison/pair.js";
import { at, differences, type Row, type ScoredRow } from "../matrix.js";
import { best, settled } from "../order.js";
import { spendingOf } from "../summary.js";
import { breakEvenOf } from "./recommend.js";
import { worstCase } from "./unscored.js";

/** A system as a purchase. Its value per task is `rate × worth − cost`. */
export interface PricedRow {
  row: ScoredRow;
  rate: number;
  cost: number;
}

/** The worths of a solved task, in US dollars, at which one system has the highest value. */
export interface WorthRange {
  system: string;
  /** The break-even with the range before: the cost gap over the rate gap. */
  from: number;
  /** Null is unbounded. */
  to: number | null;
  /** Where the ends of the rate gap's interval put `from`; a null end is unbounded. Null in the first range. */
  fromInterval: { low: number; high: number | null } | null;
}

/** The pick at the user's own worth. */
export interface Valuation {
  /** US dollars a task, highest first. */
  values: { system: string; value: number }[];
  /** The pick's lead in value over the next. */
  lead: Interval | null;
  /** The interval of that lead is above zero against every other system, and no dropped trial could undo it. */
  established: boolean;
}

/**
 * The systems with a known cost. Each stands where its gaps to the strongest of them put it, on shared
 * tasks, so that none profits from having been scored on easier ones.
 */
export function offersOf(rows: ScoredRow[]): PricedRow[] {
  const priced = rows.filter((row) => spendingOf(row, "cost"));
  const [anchor] = priced;
  const anchorCost = anchor && spendingOf(anchor, "cost");
  if (!anchor || !anchorCost) return [];
  return priced.flatMap((row) => {
    const rateGap = mean(differences(row.rates, anchor.rates));
    const costGap = mean(differences(row.cost, anchor.cost));
    if (rateGap === null || costGap === null) return [];
    return [{ row, rate: settled(anchor.score + rateGap), cost: settled(anchorCost.perTask + costGap) }];
  });
}

/** Cheapest first: the offers that no other beats on both rate and cost. Of equal ones, the first. */
export function frontierOf(offers: PricedRow[]): PricedRow[] {
  const frontier: PricedRow[] = [];
  for (const offer of offers.toSorted((a, b) => a.cost - b.cost || b.rate - a.rate)) {
    if (offer.rate > (frontier.at(-1)?.rate ?? -Infinity)) frontier.push(offer);
  }
  return frontier;
}

/** Walks up the frontier from a worth of zero, each time to the offer that breaks even soonest. */
export function worthRanges(frontier: PricedRow[]): WorthRange[] {
  const ranges: WorthRange[] = [];
  let [current] = frontier;
  let start: Pick<WorthRange, "from" | "fromInterval"> = { from: 0, fromInterval: null };
  while (current) {
    const cheaper = current;
    const dearer = frontier.slice(frontier.indexOf(cheaper) + 1).reverse();
    const next = best(dearer, (offer) => -breakEven(cheaper, offer));
    ranges.push({ system: cheaper.row.name, ...start, to: next ? breakEven(cheaper, next) : null });
    if (next) start = { from: breakEven(cheaper, next), fromInterval: breakEvenInterval(cheaper, next) };
    current = next;
  }
  return ranges;
}

export function valuationOf(
  offers: PricedRow[],
  { worth, rows, everyRow, sparse }: { worth: number; rows: Row[]; everyRow: Row[]; sparse: boolean },
): Valuation {
  const valueFor = ({ rate, cost }: PricedRow): number => settled(rate * worth - cost);
  const ranked = offers.toSorted((a, b) => valueFor(b) - valueFor(a));
  const [pick, ...others] = ranked;
  const leads = pick ? others.map((other) => leadInValue(pick, other, worth)) : [];
  const staysAheadOf = (rival: Row): boolean => {
    if (!pick || rival === pick.row) return true;
    const { droppedTrials, worstGap } = worstCase(pick.row, rival, sparse);
    const costGap = mean(differences(pick.row.cost, rival.cost)) ?? 0;
    return droppedTrials === 0 || worstGap * worth > costGap;
  };
  return {
    values: ranked.map((offer) => ({ system: offer.row.name, value: valueFor(offer) })),
    lead: leads[0] ?? null,
    established:
      leads.length > 0 &&
      offers.length === rows.length &&
      leads.every((lead) => lead !== null && lead.low > 0) &&
      others.every((other) => pick && holdsOverLooks(pick.row, other.row, worth, offers.length)) &&
      everyRow.every(staysAheadOf),
  };
}

function breakEven(cheaper: PricedRow, dearer: PricedRow): number {
  return breakEvenOf(dearer.cost - cheaper.cost, dearer.rate - cheaper.rate);
}

function breakEvenInterval(cheaper: PricedRow, dearer: PricedRow): WorthRange["fromInterval"] {
  const { low, high } = differenceInterval(overlapOf(dearer.row.rates, cheaper.row.rates));
  const costGap = dearer.cost - cheaper.cost;
  return high > 0 ? { low: costGap / high, high: low > 0 ? costGap / low : null } : null;
}

/** Takes the worse end of both the rate gap and the cost gap, and then the better end of both. */
function leadInValue(pick: PricedRow, other: PricedRow, worth: number): Interval | null {
  const rate = comparePair(pick.row, other.row).interval;
  const cost = meanInterval(pieceDifferences(pick.row.cost, other.row.cost, pick.row.design));
  return cost && { low: rate.low * worth - cost.high, high: rate.high * worth - cost.low };
}

/** Any of the offers could have been the pick. Each task's gain is scaled by the most that one could lose. */
function holdsOverLooks(pick: Row, other: Row, worth: number, offers: number): boolean {
  if (!pick.design.growing) return true;
  const valuesOf = ({ rates, cost }: Row): Float64Array =>
    rates.map((rate, column) => rate * worth - at(cost, column));
  const mostLost =
    worth + differences(pick.cost, other.cost).reduce((most, extra) => Math.max(most, extra), 0);
  const gains = pieceDifferences(valuesOf(pick), valuesOf(other), pick.design).map((gain) => gain / mostLost);
  return evidenceOfGain(gains) >= offers / ALPHA;
}
