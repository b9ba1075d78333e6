import { concernKinds } from "../../domain/concern.js";
import { digest } from "../../domain/digest.js";
import { groupBy } from "../../domain/group-by.js";
import type { Observation, Results } from "../../domain/results.js";
import type { Review, Submission } from "../../domain/review.js";
import { EMPTY_PATCH, isPlainPurpose } from "../../domain/trial.js";
import { VERDICTS } from "../../domain/verdict.js";
import { byCodePoint } from "../order.js";

const STRATA = { true: "passed", false: "failed", null: "untested" } as const;

/** What merge rates are estimated from. */
export interface Submitted {
  /**
   * Each agent's first attempt at each task that left a patch, and the human's fixes beside them. The order is a
   * hash's, which is as good as random and the same in every sitting.
   */
  submissions: Submission[];
  reviews: Review[];
  /** The tasks on which every attempt of an agent ended in an error. */
  dropped: { agent: string; task: string }[];
}

export function submissionsOf({ systems, tasks, observations }: Results): Submitted {
  const controls = new Set(systems.filter(({ control }) => control).map(({ name }) => name));
  // A race takes its tasks in random order. A rerun or a core set chooses them on results.
  const sample = observations
    .filter(({ system, purpose }) => !controls.has(system) && (isPlainPurpose(purpose) || purpose === "race"))
    .sort((a, b) => a.attempt - b.attempt);
  const cells = [...groupBy(sample, ({ task, system }) => JSON.stringify([task, system])).values()];
  const firsts = cells.flatMap((attempts) => attempts.find(({ patch }) => patch !== null) ?? []);
  const lots = new Map(firsts.map(({ task }) => [task, digest(task)]));
  const works = new Map(tasks.map(({ id, work }) => [id, work]));
  const fixes = tasks.flatMap(({ id, fix }) => (fix && lots.has(id) ? { task: id, ...fix } : []));
  const reviews = [...firsts, ...fixes].flatMap((one) => one.reviews ?? []);
  return {
    submissions: [
      ...firsts.map((first) => ({ ...agentSubmission(first), work: works.get(first.task) })),
      ...fixes.map(humanSubmission),
    ].sort((a, b) => byCodePoint(lots.get(a.task) ?? "", lots.get(b.task) ?? "")),
    reviews: [...new Set(reviews)],
    dropped: cells
      .filter((attempts) => attempts.every(({ patch }) => patch === null))
      .flatMap((attempts) => attempts.slice(0, 1))
      .map(({ system, task }) => ({ agent: system, task })),
  };
}

function agentSubmission({
  id = "",
  system,
  task,
  patch,
  resolved,
  cost,
  purpose,
  measures,
}: Observation): Submission {
  const tested = STRATA[`${resolved}`];
  const stratum = patch === EMPTY_PATCH ? "empty" : tested;
  return {
    id,
    agent: system,
    task,
    patch: patch ?? "",
    stratum,
    concerns: concernKinds(measures),
    judged: VERDICTS.find((verdict) => verdict === measures?.judge),
    cost: cost ?? null,
    raced: purpose === "race",
  };
}

function humanSubmission({ task, patch }: { task: string; patch: string }): Submission {
  return { task, patch, id: `human/${task}`, agent: null, stratum: "untested", cost: null, raced: false };
}
