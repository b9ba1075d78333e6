import { groupBy } from "../../domain/group-by.js";
import type { ResultTask } from "../../domain/results.js";
import { ALPHA } from "../../stats/distributions.js";
import { differenceInterval, type Interval, momentsOf } from "../../stats/interval.js";
import { seededRandom, shuffled } from "../../stats/random.js";
import { sum } from "../../stats/summary.js";
import { taskTest } from "../comparison/design.js";
import { at, type ScoredRow, sharedColumns } from "../matrix.js";
import { best, settled } from "../order.js";
import { coverageOf, learnRules } from "./decision-list.js";
import { type FeatureKind, featuresOf } from "./features.js";

/** A router that chooses a system from a task's features, scored only on tasks that it did not learn from. */
export interface LearnedRouter {
  features: FeatureKind[];
  tasks: number;
  /** The best single system, which also takes every task that no rule covers. */
  baseline: string;
  score: number;
  /** Over the baseline. */
  gain: number;
  interval: Interval;
  p: number;
  /** The gain is above zero and the test separates it. */
  helps: boolean;
  /** Learned from all tasks; the first that fits applies. Empty unless the router helps. */
  rules: { kind: FeatureKind; value: string; has: boolean; system: string }[];
}

const FOLDS = 5;
const FEWEST_TASKS = 10;
/** Each further system raises the bar for every rule, and a weak one is rarely worth routing to. */
const MOST_SYSTEMS = 20;

/** Null without features that tell tasks apart, or with too few tasks to hold any out. */
export function learnRouter(rows: ScoredRow[], tasks: ResultTask[], seed: number): LearnedRouter | null {
  const candidates = rows.slice(0, MOST_SYSTEMS);
  const columns = sharedColumns(candidates);
  const solvedBy = ({ rates }: ScoredRow): number => sum(columns.map((column) => at(rates, column)));
  const baseline = best(candidates, solvedBy);
  if (!baseline || candidates.length < 2 || columns.length < FEWEST_TASKS) return null;
  const features = featuresOf(tasks, columns);
  if (features.length === 0) return null;

  const destinations = candidates
    .filter((row) => row !== baseline)
    .map(({ name, rates }) => ({ name, gains: rates.map((rate, task) => rate - at(baseline.rates, task)) }));
  // Tasks of one piece of work share a fold, or a rule would be scored on what it had learned from.
  const { growing } = baseline.design;
  const dealt = shuffled(
    [...groupBy(columns, (column) => tasks[column]?.work ?? tasks[column]?.id).values()],
    seededRandom(seed),
  );
  const routed = Array.from({ length: FOLDS }, (_, fold) => {
    const training = dealt.filter((_, position) => position % FOLDS !== fold).flat();
    const rules = learnRules(features, destinations, training).map((rule) => ({
      ...rule,
      covers: coverageOf(rule),
    }));
    return dealt
      .filter((_, position) => position % FOLDS === fold)
      .flat()
      .map((column) => ({
        task: tasks[column]?.id ?? "",
        gain: rules.find(({ covers }) => covers(column))?.destination.gains[column] ?? 0,
      }));
  }).flat();
  const gains = routed.map(({ gain }) => gain);

  const gain = settled(sum(gains) / columns.length);
  const p = taskTest({ tasks, growing })(
    routed.map(({ task }) => task),
    gains,
    [1, 1],
  );
  const helps = gain > 0 && p < ALPHA;
  return {
    features: [...new Set(features.map(({ kind }) => kind))],
    tasks: columns.length,
    baseline: baseline.name,
    score: solvedBy(baseline) / columns.length + gain,
    gain,
    interval: differenceInterval(momentsOf(gains)),
    p,
    helps,
    rules: (helps ? learnRules(features, destinations, columns) : []).map(
      ({ feature, has, destination }) => ({
        kind: feature.kind,
        value: feature.value,
        has,
        system: destination.name,
      }),
    ),
  };
}
