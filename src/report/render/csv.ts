import { standingReview } from "../../analysis/merge/sample.js";
import { FAILURES } from "../../domain/failure.js";
import type { Results } from "../../domain/results.js";
import { forScripts, forSpreadsheets } from "../../formats/table/write-csv.js";
import { MEASURES } from "../../measures/registry.js";
import type { AnyFindings, Findings } from "../findings.js";

/** A row for each system. Rates are fractions, and a blank is unknown. */
export function summaryCsv({ systems, review, notices, marked = [], concerns }: AnyFindings): string {
  const names = new Set([...systems, ...(review?.agents ?? [])].map(({ name }) => name));
  return forSpreadsheets(
    [...names].map((name) => {
      const system = systems.find((one) => one.name === name);
      const merges = review?.agents.find((one) => one.name === name);
      const reviewed = merges && merges.sampled > merges.empty ? merges : undefined;
      return {
        system: name,
        model: system?.model,
        harness: system?.harness,
        tasks: system?.tasks,
        pass_rate: system?.score,
        pass_rate_low: system?.interval?.low,
        pass_rate_high: system?.interval?.high,
        best_rank: system?.ranks?.best,
        worst_rank: system?.ranks?.worst,
        unscored_trials: system?.unscored.trials,
        cost_per_task: system?.cost?.perTask,
        cost_per_solve: system?.cost?.perSolved,
        seconds_per_task: system?.seconds?.perTask,
        ...(review && {
          reviewed: merges?.sampled,
          merge_rate: merges?.rate,
          merge_rate_low: reviewed?.interval.low,
          merge_rate_high: reviewed?.interval.high,
          median_review_seconds: merges?.medianReviewSeconds,
          cost_per_clean_merge: merges?.cost?.perCleanMerge,
        }),
        ...(review &&
          Object.fromEntries(
            FAILURES.map((cause) => [`failed_${cause.replace("-", "_")}`, system?.failures?.[cause]]),
          )),
        ...(concerns && {
          passes_with_no_concern: concerns.find((one) => one.name === name)?.passesWithNoConcern,
        }),
        marks: marked.find((one) => one.name === name)?.marks?.join("; "),
        notices: notices.map(({ message }) => message).join(" "),
      };
    }),
  );
}

/** A row for each trial, as a plain results table that `audit` reads. Controls are left out. */
export function trialsCsv({ systems, tasks, observations }: Results): string {
  const homes = new Map(tasks.flatMap(({ id, repository }) => (repository ? [[id, repository]] : [])));
  const controls = new Set(systems.filter(({ control }) => control).map(({ name }) => name));
  return forSpreadsheets(
    observations
      .filter(({ system }) => !controls.has(system))
      .map(({ system, task, attempt, resolved, cost, seconds, purpose, ending, reviews = [], measures }) => {
        const review = standingReview(reviews);
        const own = measures && {
          review: review?.verdict,
          review_reason: review?.reason,
          review_seconds: review?.seconds,
          review_note: review?.note,
          purpose,
          ending,
          ...Object.fromEntries(
            Object.keys(MEASURES).map((name) => [name, [measures[name] ?? []].flat().join("; ")]),
          ),
        };
        const home = homes.size > 0 && { repository: homes.get(task) };
        return { system, task, attempt, resolved, cost, seconds, ...own, ...home };
      }),
  );
}

/** A row for each verdict, second opinions and the human's fixes included. */
export function reviewsCsv({ review }: AnyFindings): string {
  const titles = [
    "task",
    "agents",
    "human",
    "reviewer",
    "verdict",
    "reason",
    "note",
    "seconds",
    "recognised",
    "picked",
    "patch",
  ] as const;
  const rows = (review?.verdicts ?? []).map((row) => [
    ...titles.map((title) => [row[title] ?? []].flat().join("; ")),
    row.reviewedAt,
  ]);
  return forSpreadsheets([[...titles, "reviewed_at"], ...rows]);
}

/** The tasks, most telling first: those of the core set, where there is one. */
export function taskList({ taskRanking, core }: Findings): string {
  const kept = new Set(core?.tasks);
  return forScripts(
    ["task", "splits", "solve_rate", "discrimination", "suspect"],
    taskRanking
      .filter(({ id }) => !core || kept.has(id))
      .map((task) => [task.id, task.splits, task.solveRate, task.discrimination, task.suspect]),
  );
}

/** One round of the rerun, a row a trial. */
export function rerunList({ rerunPlan }: Findings): string {
  const trials = rerunPlan?.choices.flatMap(({ task, system }) => [
    [task, system, "chosen"],
    [task, rerunPlan.baseline, "baseline"],
  ]);
  return forScripts(["task", "system", "role"], trials ?? []);
}
