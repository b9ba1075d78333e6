import { replayPicks, type SaidAndReal, saidAndReal } from "../analysis/decision/replay.js";
import { type Finished, meanOverScored } from "../analysis/lookup.js";
import { isScored, matrixOf, type Row } from "../analysis/matrix.js";
import { best, byCodePoint } from "../analysis/order.js";
import { spendingOf } from "../analysis/summary.js";
import { InputError } from "../domain/errors.js";
import { counted } from "../domain/figures.js";
import { groupBy } from "../domain/group-by.js";
import { ORIGINAL } from "../domain/request.js";
import type { Results } from "../domain/results.js";
import { type Random, seededRandom, shuffled } from "../stats/random.js";
import { mean, sum } from "../stats/summary.js";
import { RacePolicy } from "./policies/race.js";
import type { Cell, Policy } from "./policy.js";

export interface SimulationTerms {
  /** Systems in each race, drawn from the `top` highest scores. The default is 8, or all where there are fewer. */
  draw?: number | undefined;
  top?: number | undefined;
  repeats: number;
  seed: number;
  /** Tasks in each race. The default is as many as there are. */
  tasks?: number | undefined;
  /** Draw the tasks with replacement, as if each race met a new set. The full grid can then be wrong too. */
  resample?: boolean | undefined;
  /** Race on value, at this many US dollars a solved task. */
  worth?: number | undefined;
  /** False stops an agent only once it is shown worse. */
  futility?: boolean | undefined;
}

export interface SimulatedRace {
  systems: string[];
  pick: string;
  /** What running every system on the same tasks picks. */
  fullPick: string;
  trials: number;
  fullTrials: number;
  /** How far `pick` falls short of `fullPick` by their scores in the file, less costs as a share of any worth. */
  regret: number;
  shownWorse: string[];
}

export interface Simulation {
  runs: SimulatedRace[];
  /** In each race. */
  tasks: number;
  /** Over all races: the share of the full grid's trials that they took. */
  trialShare: number;
  excessRegret: number;
  /** The share of races whose pick is the full grid's, and of those that show that pick worse. */
  agreement: number;
  fullPickShownWorse: number;
  /** What the recommendation said of its picks on a full grid, and how they really stood. */
  picks: SaidAndReal & { draw: number; tasks: number };
}

/** A system's trials by task, and what it is worth by the whole file. */
interface Source {
  name: string;
  attempts: Finished[][];
  merit: number;
}

const USUAL_DRAW = 8;
/** A team's usual comparison. */
const USUAL_PICK = { draw: 3, tasks: 30 };
const UNSCORED: Finished = { resolved: null, cost: null };

/** Replays the policy of `run --race` on known results, one trial at a time. */
export function simulateRaces(results: Results, terms: SimulationTerms): Simulation {
  const { rows, tasks } = matrixOf(results);
  const pool = rows.filter(isScored).slice(0, terms.top);
  const size = terms.tasks ?? tasks.length;
  const draw = terms.draw ?? Math.min(USUAL_DRAW, pool.length);
  checkTerms({ ...terms, draw }, pool, size, tasks.length);

  const sources = pool.map((row): Source => {
    const byTask = groupBy(
      row.observations.toSorted((a, b) => a.attempt - b.attempt),
      ({ task }) => task,
    );
    const attempts = tasks.map(({ id }) =>
      (byTask.get(id) ?? []).map(({ resolved, cost }) => ({ resolved, cost: cost ?? null })),
    );
    const cost = terms.worth === undefined ? 0 : (spendingOf(row, "cost")?.perTask ?? 0) / terms.worth;
    return { name: row.name, attempts, merit: row.score - cost };
  });
  const costCap = results.observations.reduce((most, { cost }) => Math.max(most, cost ?? 0), 0);
  const random = seededRandom(terms.seed);
  const columns = [...tasks.keys()];
  const runs = Array.from({ length: terms.repeats }, () => {
    const drawn = shuffled(sources, random).slice(0, draw);
    const order = terms.resample
      ? Array.from({ length: size }, () => Math.floor(random() * columns.length))
      : shuffled(columns, random).slice(0, size);
    return raceOf(drawn, order, { ...terms, costCap }, random);
  });

  const share = (counts: (run: SimulatedRace) => boolean): number => runs.filter(counts).length / runs.length;
  const picking = {
    draw: terms.draw ?? Math.min(USUAL_PICK.draw, pool.length),
    tasks: terms.tasks ?? Math.min(USUAL_PICK.tasks, size),
  };
  return {
    picks: {
      ...picking,
      ...saidAndReal(replayPicks(pool, { ...terms, ...picking, once: true }, seededRandom(terms.seed))),
    },
    runs,
    tasks: size,
    trialShare: sum(runs.map(({ trials }) => trials)) / sum(runs.map(({ fullTrials }) => fullTrials)),
    excessRegret: mean(runs.map(({ regret }) => regret)) ?? 0,
    agreement: share(({ pick, fullPick }) => pick === fullPick),
    fullPickShownWorse: share(({ shownWorse, fullPick }) => shownWorse.includes(fullPick)),
  };
}

function checkTerms(
  { draw, resample, worth }: SimulationTerms & { draw: number },
  pool: Row[],
  size: number,
  tasks: number,
): void {
  if (draw < 2 || draw > pool.length) {
    throw new InputError(
      `Cannot race ${draw} of ${counted(pool.length, "scored system")}.`,
      "Give a --draw of at least 2, and no more than there are systems within --top.",
    );
  }
  if (size > tasks && !resample)
    throw new InputError(
      `Cannot take ${size} of ${counted(tasks, "task")}.`,
      "Give fewer --tasks, or add --resample.",
    );
  const unpriced = pool.find(({ observations }) =>
    observations.some(({ resolved, cost }) => resolved !== null && cost === undefined),
  );
  if (worth !== undefined && unpriced) {
    throw new InputError(
      `A race on value needs every cost, and ${JSON.stringify(unpriced.name)} lacks some.`,
      "Leave out --worth, or give results with a cost for each trial.",
    );
  }
}

function raceOf(
  drawn: Source[],
  order: number[],
  { worth, costCap, seed, futility = true }: SimulationTerms & { costCap: number },
  random: Random,
): SimulatedRace {
  // Where the file has several attempts, one is drawn, and the race and the full grid both meet that one.
  const oneOf = (attempts: Finished[] = []): Finished =>
    attempts[attempts.length > 1 ? Math.floor(random() * attempts.length) : 0] ?? UNSCORED;
  const grid = new Map(
    drawn.map(({ name, attempts }) => [name, order.map((column) => oneOf(attempts[column]))]),
  );
  const systems = [...grid.keys()];
  const rules = {
    agents: systems,
    tasks: [...order.keys()].map(String),
    attempts: 1,
    worth,
    costCap,
    futility,
  };
  const policy = new RacePolicy(rules, { variant: ORIGINAL, seed, slots: () => 1 });
  const trials = replay(policy, ({ agent, task }) => grid.get(agent)?.[Number(task)] ?? UNSCORED);

  const onGrid = (name: string): number => {
    const value = meanOverScored(
      grid.get(name) ?? [],
      ({ resolved, cost }) => Number(resolved) - (cost ?? 0) / (worth ?? Infinity),
    );
    return Number.isNaN(value) ? -Infinity : value;
  };
  const fullPick = best(systems.toSorted(byCodePoint), onGrid) ?? "";
  const pick = policy.race.leader ?? fullPick;
  const meritOf = (name: string): number => drawn.find((source) => source.name === name)?.merit ?? 0;
  return {
    systems,
    pick,
    fullPick,
    trials,
    fullTrials: systems.length * order.length,
    regret: meritOf(fullPick) - meritOf(pick),
    shownWorse: systems.filter((name) => policy.race.exitOf(name)?.reason === "shown-worse"),
  };
}

/** Gives a policy of one variant and one attempt what it asks for, until it is done. Returns how many trials that took. */
function replay(policy: Policy, resultOf: (cell: Cell) => Finished): number {
  const run = new Map<string, Set<string>>();
  const results = { get: (cell: Cell) => (run.get(cell.agent)?.has(cell.task) ? resultOf(cell) : undefined) };
  for (let move = policy.next(results); move.type === "run"; move = policy.next(results)) {
    for (const round of move.rounds)
      for (const { agent, task } of round) run.set(agent, (run.get(agent) ?? new Set<string>()).add(task));
  }
  return sum([...run.values()].map((tasks) => tasks.size));
}
