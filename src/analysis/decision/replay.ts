import { type Random, shuffled } from "../../stats/random.js";
import { mean } from "../../stats/summary.js";
import { at, type ScoredRow } from "../matrix.js";
import { settled } from "../order.js";
import { spendingOf } from "../summary.js";
import { testEvidence } from "./evidence.js";
import { NEAR, type PickAndRisk, type PickTerms, pickAndRisk } from "./recommend.js";

type Risk = Omit<PickAndRisk, "pick">;

/** What one recommendation said, and how its pick really stood. */
export interface Replay {
  said: Risk;
  loss: number;
}

/** Means over many replays. */
export interface SaidAndReal {
  said: Risk;
  real: Risk;
  /** The chance of being near the best, within each third of the stated chances, lowest first. */
  thirds: { said: number; real: number }[];
}

export interface ReplayTerms extends Pick<PickTerms, "worth" | "prior"> {
  draw: number;
  tasks: number;
  repeats: number;
  resample?: boolean | undefined;
  /** Draw one of the attempts at each task. The default is to take them all. */
  once?: boolean | undefined;
  /** Whether a drawn system, by its place in the draw, is given the task at a position. The default is always. */
  isGiven?: (place: number, position: number) => boolean;
}

/** Picks among some of the rows on some of the tasks, and holds the pick against their scores on all. */
export function replayPicks(pool: ScoredRow[], terms: ReplayTerms, random: Random): Replay[] {
  const { draw, tasks, worth = Infinity, isGiven = () => true } = terms;
  const columns = [...(pool[0]?.rates.keys() ?? [])];
  const merits = new Map(
    pool.map((row) => [row.name, row.score - (spendingOf(row, "cost")?.perTask ?? 0) / worth]),
  );
  return Array.from({ length: terms.repeats }).flatMap(() => {
    const drawn = shuffled(pool, random).slice(0, draw);
    const order = terms.resample
      ? Array.from({ length: tasks }, () => Math.floor(random() * columns.length))
      : shuffled(columns, random).slice(0, tasks);
    const rows = drawn.map((row, place) => {
      const cut = (values: ArrayLike<number>, absent = Number.NaN): number[] =>
        order.map((column, position) => (isGiven(place, position) ? at(values, column) : absent));
      const [rates, cost] = [Float64Array.from(cut(row.rates)), Float64Array.from(cut(row.cost))];
      return {
        ...row,
        rates,
        cost,
        scored: Uint32Array.from(cut(row.scored, 0)),
        observations: [],
        design: {},
      };
    });
    const evidence = testEvidence(terms.once ? rows.map((row) => triedOnce(row, random)) : rows);
    if (evidence.systems.length < 2) return [];
    const { pick, ...said } = pickAndRisk(evidence, terms);
    const highest = Math.max(...evidence.systems.map(({ name }) => merits.get(name) ?? 0));
    return { said, loss: settled(highest - (merits.get(pick) ?? 0)) };
  });
}

function triedOnce(row: ScoredRow, random: Random): ScoredRow {
  const rates = row.rates.map((rate) => (Number.isNaN(rate) ? rate : Number(random() < rate)));
  return { ...row, rates, scored: row.scored.map((attempts) => Math.min(1, attempts)) };
}

export function saidAndReal(replays: Replay[]): SaidAndReal {
  const average = (some: Replay[], figure: (replay: Replay) => number): number => mean(some.map(figure)) ?? 0;
  const near = (some: Replay[]): SaidAndReal["thirds"][number] => ({
    said: average(some, ({ said }) => said.chanceNearBest),
    real: average(some, ({ loss }) => Number(loss <= NEAR)),
  });
  const sorted = replays.toSorted((a, b) => a.said.chanceNearBest - b.said.chanceNearBest);
  const third = sorted.length / 3;
  return {
    said: {
      expectedLoss: average(replays, ({ said }) => said.expectedLoss),
      chanceBest: average(replays, ({ said }) => said.chanceBest),
      chanceNearBest: near(replays).said,
    },
    real: {
      expectedLoss: average(replays, ({ loss }) => loss),
      chanceBest: average(replays, ({ loss }) => Number(loss === 0)),
      chanceNearBest: near(replays).real,
    },
    thirds: third < 1 ? [] : [0, 1, 2].map((part) => near(sorted.slice(part * third, (part + 1) * third))),
  };
}
