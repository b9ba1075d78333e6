import type { Flag } from "../../domain/fairness.js";
import { groupBy } from "../../domain/group-by.js";
import type { Results } from "../../domain/results.js";
import { armOf } from "../variants/contrast.js";
import { type Exposure, exposureOf, type Rate, rateOn } from "./contamination.js";

export interface CopiedFix {
  agent: string;
  task: string;
  attempt: number;
  /** The share of added lines that the two patches have in common. */
  similarity: number;
}

export interface FairnessStudy {
  results: Results;
  /** Every unfair task, whether or not it was run. */
  flagged: { task: string; flags: Flag[] }[];
  /** Null where nobody has said. */
  isPublic: boolean | null;
  /** By agent, for those that call a model. Null is unknown. */
  cutoffs: Map<string, string | null>;
}

export interface FairnessFindings extends Pick<FairnessStudy, "isPublic"> {
  copies: CopiedFix[];
  flagged: (FairnessStudy["flagged"][number] & { run: boolean })[];
  /** Each agent's rate on the fair tasks alone, where unfair ones were run. */
  withoutFlagged: (Rate & { agent: string })[];
  /** Worth a look. They count like any other task. */
  unsolved: string[];
  /** Empty for a private repository. */
  exposure: Exposure[];
  unknownCutoffs: string[];
}

const NEARLY_IDENTICAL = 0.9;
/** One failure says little about a task. */
const FEWEST_FAILURES = 2;

export function unsolvedTasks({ systems, observations }: Results): string[] {
  const agents = new Set(systems.flatMap(({ name, control }) => (control ? [] : name)));
  const scored = observations.filter(({ system, resolved }) => agents.has(system) && resolved !== null);
  return [...groupBy(scored, ({ task }) => task)]
    .filter(([, trials]) => trials.length >= FEWEST_FAILURES && trials.every(({ resolved }) => !resolved))
    .map(([task]) => task)
    .sort();
}

export function analyseFairness({ results, flagged, isPublic, cutoffs }: FairnessStudy): FairnessFindings {
  const arms = results.systems.flatMap(({ name, control }) =>
    control ? [] : { agent: name, arm: armOf(results.observations, name) },
  );
  const marked = flagged.map((one) => ({ ...one, run: arms.some(({ arm }) => arm.has(one.task)) }));
  const fair = results.tasks.map(({ id }) => id).filter((id) => !flagged.some(({ task }) => task === id));
  const exposed = isPublic === false ? [] : arms;
  return {
    isPublic,
    copies: results.observations.flatMap(({ system: agent, task, attempt, measures }) => {
      const similarity = Number(measures?.similarity);
      const isCopy = similarity >= NEARLY_IDENTICAL && arms.some((one) => one.agent === agent);
      return isCopy ? { agent, task, attempt, similarity } : [];
    }),
    flagged: marked,
    withoutFlagged: marked.some(({ run }) => run)
      ? arms.map(({ agent, arm }) => ({ agent, ...rateOn(arm, fair) }))
      : [],
    unsolved: unsolvedTasks(results),
    exposure: exposed.flatMap(({ agent, arm }) => {
      const cutoff = cutoffs.get(agent);
      return cutoff ? exposureOf(agent, cutoff, arm, results.tasks) : [];
    }),
    unknownCutoffs: exposed.flatMap(({ agent }) => (cutoffs.get(agent) === null ? agent : [])),
  };
}
