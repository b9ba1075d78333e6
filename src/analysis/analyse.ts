import { InputError } from "../domain/errors.js";
import { counted } from "../domain/figures.js";
import type { Results } from "../domain/results.js";
import { median } from "../stats/summary.js";
import { adjacentPairs } from "./audit/adjacent.js";
import { countAgreement, nestingOf, retiringOf, spreadOf } from "./audit/agreement.js";
import { coreSetOf } from "./audit/core-set.js";
import { harnessRanges, trendsOf } from "./audit/harnesses.js";
import { rankTasks } from "./audit/task-ranking.js";
import { breakdownsOf } from "./breakdown.js";
import { effectsOf } from "./comparison/effects.js";
import { asFamily } from "./comparison/family.js";
import { comparePair, overlapOf } from "./comparison/pair.js";
import { barelyTriedAmong, isFew, standingsOf } from "./comparison/standings.js";
import { decide } from "./decision/decide.js";
import { type RecommendOptions, recommendOnTests } from "./decision/on-tests.js";
import { USUAL_TASKS_PER_MONTH } from "./decision/recommend.js";
import type { Figures } from "./findings.js";
import { at, isScored, matrixOf, type Row } from "./matrix.js";
import { pairsOf } from "./order.js";
import { learnRouter } from "./routing/learned-router.js";
import { oracleOf } from "./routing/oracle.js";
import { rerunPlanOf } from "./routing/rerun.js";
import { summarise } from "./summary.js";

export interface AnalysisOptions extends RecommendOptions {
  /** Compare only this many of the highest scores. The default is all. */
  top?: number | undefined;
  /** How far new discordant tasks are assumed to lean one way. The default, 0.2, is a 60 to 40 split. */
  imbalance?: number | undefined;
  /** Choose a core set of this many tasks, for the next release. */
  core?: number | undefined;
  /** What the sentences call the things compared. The default is "system". */
  noun?: Figures["noun"] | undefined;
}

/** Every two systems are compared, so the work grows with the square of their number. */
const MOST_SYSTEMS = 500;
const MOST_BROKEN_DOWN = 5;
const SEED = 1;

/** Pure: the same results give the same findings, in whatever order they are listed. */
export function figuresOf(results: Results, options: AnalysisOptions = {}): Figures {
  const { top, worth, core, imbalance = 0.2, noun = "system" } = options;
  const matrix = matrixOf(results);
  checkOptions(options, Math.min(matrix.rows.length, top ?? Infinity));
  // Each would add comparisons that cannot come out, and so make every other harder to establish.
  const apart = barelyTriedAmong(matrix.rows.filter(isScored));
  const ranked = matrix.rows.filter((row) => !apart.includes(row));
  const chosen = [...ranked, ...apart].slice(0, top);
  const everyScored = ranked.filter(isScored);
  const rows = everyScored.filter((row) => chosen.includes(row));
  // One that was given many tasks and lost them to errors could still be the best.
  const everyRow = [...ranked, ...apart.filter((row) => !isFew(tasksGiven(row), matrix.tasks.length))];
  const barelyTried = chosen.filter((row) => apart.includes(row)).map(({ name }) => name);
  const columns = [...matrix.tasks.keys()].filter((column) =>
    chosen.some((row) => at(row.scored, column) + at(row.unscored, column) > 0),
  );

  const compared = pairsOf(rows).map(([a, b]) => ({ a, b, overlap: overlapOf(a.rates, b.rates) }));
  const pairs = asFamily(compared.map(({ a, b, overlap }) => comparePair(a, b, overlap)));
  const standings = standingsOf(rows, pairs);
  const adjacent = adjacentPairs(rows, imbalance);
  const decision = decide({ rows, everyRow, standings, barelyTried, sparse: results.sparse === true, worth });
  const leaderFirst = rows.toSorted(
    (a, b) => Number(b === standings.leader) - Number(a === standings.leader),
  );
  return {
    noun,
    tasks: columns.length,
    pieces: new Set(columns.map((column) => chosen[0]?.design.pieces?.[column] ?? column)).size,
    systems: chosen.map((row) => ({ ...summarise(row), ranks: standings.ranks.get(row.name) ?? null })),
    totalSystems: matrix.rows.length,
    controls: matrix.controls.map(summarise),
    recommendation: recommendOnTests(leaderFirst, matrix.tasks, decision.pick ?? decision.tied[0], options),
    tasksPerMonth: options.tasksPerMonth ?? USUAL_TASKS_PER_MONTH,
    decision,
    shortlist: standings.shortlist,
    ...countAgreement(
      chosen.filter(isScored).filter((row) => everyRow.includes(row)),
      columns,
    ),
    spread: spreadOf(rows.map(({ score }) => score)),
    adjacent,
    medianMultiplier: median(adjacent.flatMap((pair) => pair.multiplier ?? [])),
    medianMultiplier80: median(adjacent.flatMap((pair) => pair.multiplier80 ?? [])),
    imbalance,
    nesting: nestingOf(compared.map(({ overlap }) => overlap)),
    retiring: retiringOf(rows, columns),
    oracle: oracleOf(rows, matrix.tasks),
    router: learnRouter(rows, matrix.tasks, SEED),
    rerunPlan: rerunPlanOf(rows, matrix.tasks),
    effects: effectsOf(rows),
    harnessRanges: harnessRanges(everyScored),
    trends: trendsOf(everyScored),
    core: core === undefined ? null : coreSetOf(rows, matrix.tasks, { columns, size: core, seed: SEED }),
    taskRanking: rankTasks(matrix.tasks, columns, rows, everyScored),
    breakdowns: breakdownsOf(matrix.tasks, rows.slice(0, MOST_BROKEN_DOWN)),
    pairs,
  };
}

function tasksGiven({ observations }: Row): number {
  return new Set(observations.map(({ task }) => task)).size;
}

function checkOptions({ top, core, worth, imbalance }: AnalysisOptions, systems: number): void {
  for (const [name, count] of Object.entries({ top, core })) {
    if (count !== undefined && !(Number.isInteger(count) && count > 0))
      throw new InputError(`The option ${name} cannot be ${count}.`, "Give a whole number above 0.");
  }
  if (worth !== undefined && !(Number.isFinite(worth) && worth > 0))
    throw new InputError(`A solved task cannot be worth ${worth}.`, "Give US dollars above 0.");
  if (imbalance !== undefined && !(imbalance > 0 && imbalance <= 1))
    throw new InputError(`The imbalance cannot be ${imbalance}.`, "Give a fraction above 0, such as 0.2.");
  if (systems > MOST_SYSTEMS) {
    throw new InputError(
      `There are ${counted(systems, "system")}, and at most ${MOST_SYSTEMS} can be compared at once.`,
      `Add --top ${MOST_SYSTEMS}, or a smaller number.`,
    );
  }
}
