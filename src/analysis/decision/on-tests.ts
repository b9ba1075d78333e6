import type { ResultTask } from "../../domain/results.js";
import type { ScoredRow } from "../matrix.js";
import { testEvidence } from "./evidence.js";
import { type PriorScore, priorFor } from "./prior.js";
import { type Recommendation, recommend } from "./recommend.js";

export interface RecommendOptions {
  /** What a solved task is worth, in US dollars. With it, the pick is on value. */
  worth?: number | undefined;
  /** Scores from elsewhere. They move the recommendation, and no test or interval. */
  prior?: PriorScore[] | undefined;
  /** How much each task counts in the recommendation, on any scale. The default is 1. */
  weights?: ((task: ResultTask) => number) | undefined;
  /** The tasks that the team gives an agent in a month. The default is 200. */
  tasksPerMonth?: number | undefined;
}

/** `pick` is what the tests' own rules chose, which weigh every task alike. `tasks` are the matrix's. */
export function recommendOnTests(
  rows: ScoredRow[],
  tasks: ResultTask[],
  pick: string | null | undefined,
  { worth, prior, weights, tasksPerMonth }: RecommendOptions,
): Recommendation | null {
  if (rows.every(({ score }) => score === 0)) return null;
  const shares = weights && tasks.map(weights);
  return recommend(testEvidence(rows, shares), {
    worth,
    tasksPerMonth,
    pick: new Set(shares).size > 1 ? null : pick,
    prior: priorFor(
      rows.map(({ system }) => system),
      prior,
    ),
  });
}
