import { reviewsByChange, standingReview } from "../analysis/merge/sample.js";
import { sentences } from "../domain/phrases.js";
import { changeId, type Review } from "../domain/review.js";
import { readTranscript } from "../domain/transcript.js";
import { isMeasured } from "../domain/trial.js";
import type { Attempt, Evidence } from "../report/html/page-data.js";
import { transcriptText } from "../report/transcript.js";
import type { CurrentTrial } from "../results/store-results.js";
import { transcriptLog } from "../store/logs.js";
import type { Store } from "../store/store.js";
import { diffFiles } from "../ui/diff/files.js";

const MOST_LINES_A_PATCH = 3000;

/** The patches, failing tests and reviews behind a report. A transcript can quote anything, so it needs asking for. */
export function evidenceOf(trials: CurrentTrial[], store: Store, withTranscripts: boolean): Evidence {
  const reviews = reviewsByChange(store.reviews.all());
  const patches = new Set(trials.flatMap(({ trial }) => trial.patch ?? []));
  const tasks = new Map(
    trials.map(({ task: { id, title }, request }) => [id, { id, title, request: request.text }]),
  );
  const attemptOf = ({ trial, task, system, grading }: CurrentTrial): Attempt => ({
    system,
    task: task.id,
    attempt: trial.key.attempt,
    outcome: trial.patch === null ? "error" : (grading?.outcome ?? null),
    remarks: sentences(trial.detail, grading?.reason, ...trial.notes),
    failing: grading?.failing ?? [],
    cost: trial.usage.cost,
    seconds: isMeasured(trial) ? trial.seconds.agent : null,
    patch: trial.patch,
    reviews: shown(reviews.get(changeId({ task: task.id, patch: trial.patch ?? "" })) ?? []),
    transcript: withTranscripts
      ? transcriptText(readTranscript(store.logs.read(transcriptLog(trial.id)) ?? ""))
      : undefined,
  });
  return {
    tasks: [...tasks.values()],
    attempts: trials.map(attemptOf).sort((a, b) => a.attempt - b.attempt),
    patches: Object.fromEntries(
      [...patches].map((id) => [id, diffFiles(store.patches.get(id).toString(), MOST_LINES_A_PATCH)]),
    ),
  };
}

function shown(reviews: Review[]): Attempt["reviews"] {
  const standing = standingReview(reviews);
  return reviews
    .toSorted((a, b) => Number(b === standing) - Number(a === standing))
    .map(({ reviewer, verdict, reason, note, seconds }) => ({ reviewer, verdict, reason, note, seconds }));
}
