import { type Background, type ReviewFindings, reviewFindings } from "../analysis/merge/review-findings.js";
import { byCodePoint } from "../analysis/order.js";
import { isControl } from "../domain/agent.js";
import { digest } from "../domain/digest.js";
import { groupBy } from "../domain/group-by.js";
import type { Change, Submission } from "../domain/review.js";
import { isPlain } from "../domain/trial.js";
import type { Project } from "../project/project.js";
import type { CurrentTrial } from "../results/store-results.js";
import { EMPTY_PATCH } from "../store/patches.js";
import type { Store } from "../store/store.js";

const STRATA = { resolved: "passed", unresolved: "failed", error: "untested" } as const;

/**
 * Each agent's first attempt at each task that left a patch, and the human's fixes beside them. The order is a
 * hash's, which is as good as random and the same in every sitting.
 */
export function submissionsOf(trials: CurrentTrial[], store: Store): Submission[] {
  const agents = attemptsByCell(trials).flatMap((attempts) => attempts.flatMap(agentSubmission).slice(0, 1));
  const lots = new Map(agents.map(({ task }) => [task, digest(task)]));
  const fixes = store.baselines.all().filter(({ task }) => lots.has(task));
  return [...agents, ...fixes.map(humanSubmission)].sort((a, b) =>
    byCodePoint(lots.get(a.task) ?? "", lots.get(b.task) ?? ""),
  );
}

export function reviewFindingsOf(
  trials: CurrentTrial[],
  { store, config }: Project,
  { worth, favourite }: { worth: number | undefined; favourite: Background["favourite"] },
): ReviewFindings {
  const { reviewerRate, seatPrice, tasksPerSeat } = config;
  const economics = { worth, reviewerRate, seatPrice, tasksPerSeat };
  const dropped = attemptsByCell(trials)
    .filter((attempts) => attempts.every(({ trial }) => trial.patch === null))
    .flatMap((attempts) => attempts.slice(0, 1))
    .map(({ system, task }) => ({ agent: system, task: task.id }));
  return reviewFindings(submissionsOf(trials, store), store.reviews.all(), economics, { dropped, favourite });
}

/** Each agent's attempts at each task, in order. */
function attemptsByCell(trials: CurrentTrial[]): CurrentTrial[][] {
  const inOrder = trials.filter(isFairSample).sort((a, b) => a.trial.key.attempt - b.trial.key.attempt);
  return [...groupBy(inOrder, ({ task, system }) => JSON.stringify([task.id, system])).values()];
}

/** A race takes its tasks in random order. A rerun or a core set chooses them on results. */
function isFairSample({ trial }: CurrentTrial): boolean {
  return !isControl(trial.agent.harness) && (isPlain(trial) || trial.provenance.purpose === "race");
}

/** None after an error. */
function agentSubmission({ trial, task, system, grading }: CurrentTrial): Submission[] {
  const { id, patch, usage } = trial;
  if (patch === null) return [];
  const stratum = patch === EMPTY_PATCH ? "empty" : STRATA[grading?.outcome ?? "error"];
  return [{ id, agent: system, task: task.id, patch, stratum, cost: usage.cost, raced: !isPlain(trial) }];
}

function humanSubmission(fix: Change): Submission {
  return { ...fix, id: `human/${fix.task}`, agent: null, stratum: "untested", cost: null, raced: false };
}
