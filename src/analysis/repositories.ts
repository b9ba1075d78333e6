import { groupBy } from "../domain/group-by.js";
import type { Results, ResultTask } from "../domain/results.js";
import { ALPHA } from "../stats/distributions.js";
import type { Interval } from "../stats/interval.js";
import { mean, sum } from "../stats/summary.js";
import { comparePair, type Pair } from "./comparison/pair.js";
import { testEvidence } from "./decision/evidence.js";
import { type Evidence, type Prior, pickAndRisk, type SystemEvidence } from "./decision/recommend.js";
import { isScored, matrixOf, type Row } from "./matrix.js";
import { best } from "./order.js";
import { summarise } from "./summary.js";

export interface ListedRepository {
  name: string;
  path: string;
  /** Its share of the team's work, on any scale. Null where none is given. */
  weight: number | null;
  /** Why it could not be opened. */
  problem: string | null;
}

export interface RepositoryFindings extends ListedRepository {
  /** Those with a scored trial. */
  tasks: number;
  /** On its own tasks alone, best first. */
  rates: { name: string; score: number; interval: Interval | null; tasks: number; cost: number | null }[];
  /** The agent to use here: the one for all repositories, unless there is an `exception`. */
  pick: string | null;
  /** That the pick is within 5 points of the best here. */
  chanceNearBest: number | null;
  /** The best guess from its own tasks with the other repositories' as a prior. It is no advice to differ. */
  likeliest: string | null;
  /** The comparison by which its own tasks show another agent, `a`, to be better here. */
  exception: Pair | null;
}

export interface PooledTerms {
  /** The pick for all repositories. Without one, none has a pick of its own. */
  pick: string | null;
  worth?: number | undefined;
  /** The pick rests on reviews, which no pass rate overrules. */
  isReviewed?: boolean | undefined;
}

/** As how many tasks the other repositories count at most, since they are not this one. */
const BORROWED_TASKS = 60;

/** Each task's weight, such that a repository's tasks together have its own. Undefined where none is given. */
export function taskWeights(
  tasks: ResultTask[],
  listed: ListedRepository[],
): ((task: ResultTask) => number) | undefined {
  if (listed.every(({ weight }) => weight === null)) return undefined;
  const own = groupBy(tasks, ({ repository }) => repository);
  const each = new Map(
    listed.map(({ name, weight }) => [name, (weight ?? 1) / (own.get(name)?.length ?? 1)]),
  );
  return ({ repository = "" }) => each.get(repository) ?? 0;
}

/** Each repository's own rates, and the agent to use there. See docs/methods.md. */
export function analyseRepositories(
  results: Results,
  listed: ListedRepository[],
  terms: PooledTerms,
): RepositoryFindings[] {
  const { pick: overall, worth, isReviewed } = terms;
  const pooled = testEvidence(matrixOf(results).rows.filter(isScored));
  const parts = partsOf(results, listed);
  // Every rival in every repository is a chance of a false exception, in one direction.
  const chances = sum(parts.map(({ rows }) => Math.max(0, rows.length - 1)));
  const levelled = parts.map(({ evidence }) => levelledTo(pooled, evidence));
  return parts.map(({ repository, rows, evidence }, place) => {
    const prior = priorFrom(levelled.filter((_, other) => other !== place));
    const exception = isReviewed ? null : exceptionIn(rows, evidence, chances, terms);
    const pick = exception?.a ?? overall;
    const isJudged = evidence.systems.length > 1 && evidence.systems.some(({ name }) => name === pick);
    return {
      ...repository,
      tasks: [...(rows[0]?.scored.keys() ?? [])].filter((at) => rows.some(({ scored }) => scored[at])).length,
      rates: rows.map((row) => {
        const { name, interval, tasks, cost } = summarise(row);
        return { name, score: row.score ?? 0, interval, tasks, cost: cost?.perTask ?? null };
      }),
      pick,
      chanceNearBest:
        isJudged && !isReviewed
          ? pickAndRisk(evidence, { worth, pick, prior: exception ? undefined : prior }).chanceNearBest
          : null,
      likeliest:
        overall !== null && evidence.systems.length > 1
          ? pickAndRisk(evidence, { worth, prior }).pick
          : overall,
      exception,
    };
  });
}

function exceptionIn(
  rows: Row[],
  evidence: Evidence,
  chances: number,
  { pick, worth }: PooledTerms,
): Pair | null {
  const usual = rows.find(({ name }) => name === pick);
  if (!usual) return null;
  const shown = rows
    .filter((row) => row !== usual && isWorthMore(row.name, pick, evidence, worth))
    .map((rival) => comparePair(rival, usual))
    .filter(({ gap, p }) => (gap ?? 0) > 0 && (p / 2) * chances < ALPHA);
  return best(shown, ({ gap }) => gap ?? 0) ?? null;
}

function partsOf(
  results: Results,
  listed: ListedRepository[],
): { repository: ListedRepository; rows: Row[]; evidence: Evidence }[] {
  const homes = new Map(results.tasks.map(({ id, repository }) => [id, repository]));
  const tasks = groupBy(results.tasks, ({ repository }) => repository);
  const observations = groupBy(results.observations, ({ task }) => homes.get(task));
  return listed.map((repository) => {
    const { name } = repository;
    const own = { ...results, tasks: tasks.get(name) ?? [], observations: observations.get(name) ?? [] };
    const rows = matrixOf(own).rows.filter(isScored);
    return { repository, rows, evidence: testEvidence(rows) };
  });
}

/** Takes out how hard a repository is, going by the agents that ran there. */
function levelledTo(pooled: Evidence, { systems }: Evidence): SystemEvidence[] {
  const usual = new Map(pooled.systems.map(({ name, rate }) => [name, rate]));
  const ease = mean(systems.map(({ name, rate }) => rate - (usual.get(name) ?? rate))) ?? 0;
  return systems.map((system) => ({ ...system, rate: system.rate - ease }));
}

function priorFrom(others: SystemEvidence[][]): Prior | undefined {
  const agents = [...groupBy(others.flat(), ({ name }) => name)].map(([name, own]) => {
    const size = sum(own.map((one) => one.size));
    return { name, size, score: sum(own.map((one) => one.rate * one.size)) / size };
  });
  const weight = Math.min(BORROWED_TASKS, mean(agents.map(({ size }) => size)) ?? 0);
  return agents.length > 1 ? { scores: agents, weight } : undefined;
}

/** Where a solved task has a worth, solving more must also pay for itself. */
function isWorthMore(rival: string, usual: string | null, { systems }: Evidence, worth?: number): boolean {
  const meritOf = (agent: string | null): number => {
    const { rate = 0, cost = null } = systems.find(({ name }) => name === agent) ?? {};
    return rate - (cost ?? Number.NaN) / (worth ?? Number.NaN);
  };
  return !(meritOf(rival) <= meritOf(usual));
}
