import { groupBy } from "../domain/group-by.js";
import { type Request, requestHash } from "../domain/request.js";
import { type Review, reviewId } from "../domain/review.js";
import { environmentOf, type Task } from "../domain/task.js";
import { type Trial, type TrialKey, trialId, trialKey } from "../domain/trial.js";
import type { Store } from "../store/store.js";

/** A trial that was bought for a task's twin, which is the same change under another hash. */
export interface TwinTrial {
  trial: Trial;
  twin: Task;
  /** The twin's, which the agent was given. */
  request: Request;
  /** The attempt at the task itself that it counts as. */
  countsAs: TrialKey;
}

/** Each takes the first attempt that its agent has not made at the task itself, so that none is lost or bought again. */
export function twinTrials(
  tasks: Task[],
  trials: Trial[],
  requestFor: (task: Task) => Request | string,
): TwinTrial[] {
  const twins = tasks.filter(({ sameAs }) => sameAs !== undefined);
  if (twins.length === 0) return [];
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const byTask = groupBy(trials, ({ key }) => key.task);
  const taken = new Set(trials.map(({ id }) => id));
  return twins.flatMap((twin) => {
    const task = byId.get(twin.sameAs ?? "");
    if (!task || task.dropped) return [];
    const [own, request] = [requestFor(task), requestFor(twin)];
    if (typeof own === "string" || typeof request === "string") return [];
    if (task.requestSource === "edited" && own.text !== request.text) return [];
    const isCurrent = ({ key, agent, patch }: Trial): boolean =>
      patch !== null &&
      key.environment === environmentOf(twin) &&
      key.requestHash === requestHash(request, agent);
    return (byTask.get(twin.id) ?? []).filter(isCurrent).map((trial) => {
      const countsAs = trialKey({ task, request: own, agent: trial.agent, attempt: 1 });
      while (taken.has(trialId(countsAs))) countsAs.attempt++;
      taken.add(trialId(countsAs));
      return { trial, twin, request, countsAs };
    });
  });
}

/** Every review, with those of a twin's patches under the task that it is the same as. */
export function reviewsIn(store: Store): Review[] {
  const reviews = store.reviews.all();
  const ids = [...new Set(reviews.map(({ task }) => task))];
  const sameAs = new Map(ids.map((id) => [id, store.tasks.get(id)?.sameAs]));
  const named = reviews.map((review) => ({ ...review, task: sameAs.get(review.task) ?? review.task }));
  // A reviewer who saw the same patch under both has one say.
  return [...new Map(named.map((review) => [reviewId(review, review.reviewer), review])).values()];
}
