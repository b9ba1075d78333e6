import type { AdjacentPair } from "./audit/adjacent.js";
import type { Nesting, Rescoring } from "./audit/agreement.js";
import type { CoreSet } from "./audit/core-set.js";
import type { HarnessRange, Trend } from "./audit/harnesses.js";
import type { RankedTask } from "./audit/task-ranking.js";
import type { Breakdown } from "./breakdown.js";
import type { Effect } from "./comparison/effects.js";
import type { Corrected } from "./comparison/family.js";
import type { Pair } from "./comparison/pair.js";
import type { RankRange } from "./comparison/standings.js";
import type { Decision } from "./decision/decide.js";
import type { Recommendation } from "./decision/recommend.js";
import type { LearnedRouter } from "./routing/learned-router.js";
import type { Oracle } from "./routing/oracle.js";
import type { RerunPlan } from "./routing/rerun.js";
import type { SystemSummary } from "./summary.js";

export interface RankedSystem extends SystemSummary {
  /** The ranks that no established difference rules out. Null for one that is not ranked. */
  ranks: RankRange | null;
}

/** Every figure, as plain JSON. Rates and differences are fractions, and null is unknown. See docs/methods.md. */
export interface Figures {
  /** What the sentences call the things compared. */
  noun: "system" | "agent";
  /** Tasks that any of `systems` attempted. */
  tasks: number;
  /** The pieces of work that those come from. */
  pieces: number;
  /** By score, then by name, with the barely tried last, and cut to `top`. */
  systems: RankedSystem[];
  /** How many there were before the cut. */
  totalSystems: number;
  /** Never ranked, and part of no other figure. */
  controls: SystemSummary[];
  /** Which to use, and how safe that is. Null where there is nothing to choose from. */
  recommendation: Recommendation | null;
  /** The volume that it and a month's cost presume. */
  tasksPerMonth: number;
  /** What the tests establish. */
  decision: Decision;
  /** The leader, then every system that is not shown worse than it. */
  shortlist: string[];

  solvedByAll: number;
  solvedByNone: number;
  discordant: number;
  /** Tasks on which those scored agree, but some system has no score. */
  undetermined: number;
  /** The best score minus the worst. */
  spread: number | null;

  adjacent: AdjacentPair[];
  /** Over the adjacent pairs with a gap, for 50% and for 80% power. */
  medianMultiplier: number | null;
  medianMultiplier80: number | null;
  /** What `adjacent[].newTasks` assumes. */
  imbalance: number;
  nesting: Nesting;
  retiring: Rescoring[];

  oracle: Oracle;
  router: LearnedRouter | null;
  rerunPlan: RerunPlan | null;

  effects: Effect[];
  /** These two take in the systems cut by `top` as well. */
  harnessRanges: HarnessRange[];
  trends: Trend[];

  /** Null unless one was asked for. */
  core: CoreSet | null;
  /** Most telling first. */
  taskRanking: RankedTask[];
  /** The first five systems within each kind of task. None of these gaps is tested. */
  breakdowns: Breakdown[];
  /** Every two ranked systems, as one family of claims. */
  pairs: (Pair & Corrected)[];
}
