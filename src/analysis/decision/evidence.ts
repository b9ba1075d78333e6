import { mean, sum } from "../../stats/summary.js";
import { byPiece } from "../comparison/design.js";
import { at, type PerTask, type Row } from "../matrix.js";
import { settled } from "../order.js";
import { spendingOf, usualAttempts } from "../summary.js";
import type { Evidence } from "./recommend.js";

/** Five tasks' worth of a usual spread, so that a few tasks on which all agree promise nothing. */
const ASSUMED = { tasks: 5, spread: 0.125 };
const MOST_ROUNDS = 100;

/**
 * What pass rates say of these rows. One that no chain of shared tasks links to the first is left out.
 * `weights` gives each column of the matrix its share of the team's work, on any scale.
 */
export function testEvidence(all: Row[], weights?: ArrayLike<number>): Evidence {
  const rows = linked(all);
  const { pieces } = rows[0]?.design ?? {};
  const pooled = (values: PerTask): PerTask => (pieces ? byPiece(values, pieces, weights).means : values);
  const rates = rows.map((row) => pooled(row.rates));
  const costs = rows.map((row) => pooled(row.cost));
  const shares = byPiece(new Float64Array(rows[0]?.rates.length ?? 0), pieces, weights).weights;
  const present = shares.map((_, column) => sum(rates.map((own) => Number(!Number.isNaN(at(own, column))))));
  const columns = [...shares.keys()].filter((column) => at(present, column) > 1 && at(shares, column) > 0);
  const [skills, prices] = [fitted(rates, columns, shares), fitted(costs, columns, shares)];
  const sizeOf = (some: number[]): number =>
    sum(some.map((column) => at(shares, column))) ** 2 / sum(some.map((column) => at(shares, column) ** 2)) ||
    0;
  const size = sizeOf(columns);
  /** A mean over pieces, in which the assumed ones have a figure of `assumed`. */
  const averaged = (some: number[], figure: (column: number) => number, assumed = 0): number => {
    const squares = sum(some.map((column) => at(shares, column) ** 2));
    const seen = sum(some.map((column) => figure(column) * at(shares, column) ** 2)) / squares || 0;
    return (seen * size + assumed * ASSUMED.tasks) / (size + ASSUMED.tasks);
  };

  const moments = new Map(columns.map((column) => [column, spreadAt(column, rates, costs, prices)]));
  const spreadIn = (part: keyof Evidence["spread"], assumed = 0): number =>
    averaged(columns, (column) => moments.get(column)?.[part] ?? 0, assumed);
  const own = rates.map((values) => columns.filter((column) => !Number.isNaN(at(values, column))));
  // What averaging attempts has taken out of the spread of single ones.
  const luck = rates.map((values, place) =>
    averaged(own[place] ?? [], (column) => at(values, column) * (1 - at(values, column))),
  );
  const single = spreadIn("rate", ASSUMED.spread) + (mean(luck) ?? 0);
  const least = averaged(columns, () => 0, ASSUMED.spread);
  const systems = rows.map((row, place) => {
    const mine = own[place] ?? [];
    // A task tells less of where one stands when fewer of the others were given it.
    const company = (mean(mine.map((column) => 1 - 1 / at(present, column))) ?? 0) / (1 - 1 / rows.length);
    const price = at(prices, place);
    return {
      name: row.name,
      rate: settled(at(skills, place)),
      cost: spendingOf(row, "cost") && !Number.isNaN(price) ? Math.max(0, settled(price)) : null,
      tasks: row.scored.filter((attempts) => attempts > 0).length,
      attempts: usualAttempts(row),
      size: settled((sizeOf(mine) * company * single) / Math.max(least, single - at(luck, place))),
    };
  });
  return {
    reviewed: false,
    systems: systems.filter((system) => system.size > 0),
    spread: { rate: settled(single), cost: settled(spreadIn("cost")), both: settled(spreadIn("both")) },
  };
}

function linked(rows: Row[]): Row[] {
  const reached = new Set(rows.slice(0, 1));
  for (const row of reached) {
    for (const other of rows) {
      if (
        !reached.has(other) &&
        row.scored.some((count, column) => count > 0 && at(other.scored, column) > 0)
      )
        reached.add(other);
    }
  }
  return rows.filter((row) => reached.has(row));
}

/** Each row's level once every task's difficulty is allowed for, by least squares. On a full grid it is its mean. */
function fitted(rows: PerTask[], columns: number[], shares: PerTask): number[] {
  const difficulty = new Float64Array(shares.length);
  let levels: number[] = [];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const next = rows.map((values) => {
      let [total, weight] = [0, 0];
      for (const column of columns) {
        const value = at(values, column) - at(difficulty, column);
        if (Number.isNaN(value)) continue;
        total += value * at(shares, column);
        weight += at(shares, column);
      }
      return total / weight;
    });
    if (round > 0 && !next.some((level, place) => Math.abs(level - at(levels, place)) > 1e-12)) break;
    levels = next;
    for (const column of columns) {
      const rests = rows.map((values, place) => at(values, column) - at(next, place));
      difficulty[column] = mean(rests.filter((rest) => !Number.isNaN(rest))) ?? 0;
    }
  }
  return levels;
}

/** A steady gap in price is no noise, so costs count by how far they lie from the agent's own. */
function spreadAt(column: number, rates: PerTask[], costs: PerTask[], prices: number[]): Evidence["spread"] {
  const cells = rates
    .map((values, place) => ({
      rate: at(values, column),
      cost: at(costs[place] ?? [], column) - at(prices, place) || 0,
    }))
    .filter(({ rate }) => !Number.isNaN(rate));
  const covariance = (a: "rate" | "cost", b: "rate" | "cost"): number => {
    const total = (figure: (cell: (typeof cells)[number]) => number): number => sum(cells.map(figure));
    const apart = (total((cell) => cell[a]) * total((cell) => cell[b])) / cells.length;
    return (total((cell) => cell[a] * cell[b]) - apart) / (cells.length - 1);
  };
  return {
    rate: covariance("rate", "rate"),
    cost: covariance("cost", "cost"),
    both: covariance("rate", "cost"),
  };
}

/** A rate that was estimated from reviews. */
export interface ReviewedRate {
  name: string;
  rate: number;
  variance: number;
  reviews: number;
  unreviewed?: number;
  /** US dollars a task, review included. */
  cost: number | null;
  costVariance: number;
}

/** That of a coin. Merge rates are compared unpaired, so no task's difficulty cancels. */
const VERDICT_SPREAD = 0.25;

/** What merge rates say. */
export function reviewEvidence(agents: ReviewedRate[]): Evidence {
  const sizeOf = ({ variance }: ReviewedRate): number => VERDICT_SPREAD / variance;
  return {
    reviewed: true,
    systems: agents.map((agent) => {
      const { name, rate, cost, reviews, unreviewed } = agent;
      return { name, rate, cost, tasks: reviews, attempts: 1, size: sizeOf(agent), unreviewed };
    }),
    spread: {
      rate: VERDICT_SPREAD,
      cost: mean(agents.map((agent) => agent.costVariance * sizeOf(agent))) ?? 0,
      both: 0,
    },
  };
}
