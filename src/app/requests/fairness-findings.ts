import { analyseFairness, type Copy, type FairnessFindings } from "../../analysis/fairness/fairness.js";
import { isControl } from "../../domain/agent.js";
import { groupBy } from "../../domain/group-by.js";
import { flagsOf } from "../../fairness/flags.js";
import { NEARLY_IDENTICAL, similarityTo } from "../../fairness/similarity.js";
import { cutoffOf } from "../../models/cutoffs.js";
import type { Project } from "../../project/project.js";
import { Catalogue } from "../../requests/catalogue.js";
import { type CurrentTrial, resultsOf } from "../../results/store-results.js";
import type { Store } from "../../store/store.js";

/** What could make the rates of these trials, all of one variant, mislead. */
export function fairnessFindings(
  { store, config }: Project,
  trials: CurrentTrial[],
  variant: string,
): FairnessFindings {
  const own = trials.filter(({ trial }) => !isControl(trial.agent.harness));
  const requestFor = new Catalogue(store).composer(variant);
  const flagged = store.tasks.all().flatMap((task) => {
    const request = task.dropped ? undefined : requestFor(task);
    const flags = typeof request === "object" ? flagsOf(store.fairness.get(task.id), request.text) : [];
    return flags.length > 0 ? { task: task.id, flags } : [];
  });
  const cutoffs = new Map<string, string | null>();
  for (const [agent, its] of groupBy(own, ({ system }) => system)) {
    const models = its.flatMap(({ trial }) => trial.agent.model ?? trial.usage.models);
    if (models.length > 0) cutoffs.set(agent, latestCutoff(new Set(models), config.cutoffs));
  }
  return analyseFairness({
    results: resultsOf(trials),
    flagged,
    isPublic: config.public ?? null,
    cutoffs,
    copies: own.flatMap((trial) => copyIn(trial, store)),
  });
}

/** Null if any model's is unknown. */
function latestCutoff(models: Set<string>, overrides: Record<string, string>): string | null {
  const cutoffs = [...models].map((model) => cutoffOf(model, overrides));
  return cutoffs.includes(null) ? null : (cutoffs.sort().at(-1) ?? null);
}

function copyIn({ trial, task, system }: CurrentTrial, store: Store): Copy[] {
  const fairness = store.fairness.get(task.id);
  const { patch } = trial;
  const similarity =
    fairness && patch ? similarityTo(fairness, () => store.patches.get(patch).toString()) : null;
  if (similarity === null || similarity < NEARLY_IDENTICAL) return [];
  return [{ agent: system, task: task.id, attempt: trial.key.attempt, similarity }];
}
