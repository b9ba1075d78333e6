import { gradingFinder } from "../domain/grading.js";
import type { Task } from "../domain/task.js";
import { readTranscript } from "../domain/transcript.js";
import { isMeasured } from "../domain/trial.js";
import { unknownName } from "../domain/unknown-name.js";
import type { ShownTrial } from "../report/transcript.js";
import { agentNames } from "../results/agent-names.js";
import { transcriptLog } from "../store/logs.js";
import type { Store } from "../store/store.js";

export interface TranscriptOptions {
  /** Give each trial's transcript. */
  transcripts?: boolean | undefined;
  /** Give this agent's trials alone, with their transcripts. */
  agent?: string | undefined;
}

export function trialsOfTask(
  task: Task,
  store: Store,
  { transcripts, agent }: TranscriptOptions,
): ShownTrial[] {
  const all = store.trials.all();
  const names = agentNames(all);
  const gradingOf = gradingFinder(task, store.gradings);
  const trials = all
    .filter(({ key }) => key.task === task.id)
    .map(({ id, key, variant, ending, detail, notes, usage, seconds, provenance }): ShownTrial => {
      const grading = gradingOf(id);
      return {
        id,
        agent: names.get(key.agentFingerprint) ?? "",
        request: variant,
        attempt: key.attempt,
        outcome: ending === "error" ? ending : (grading?.outcome ?? null),
        ending,
        detail,
        notes,
        usage,
        log: store.logs.path(transcriptLog(id)),
        seconds: isMeasured({ provenance }) ? seconds.agent : null,
      };
    })
    .sort(
      (a, b) => a.agent.localeCompare(b.agent) || a.request.localeCompare(b.request) || a.attempt - b.attempt,
    );
  if (agent === undefined && !transcripts) return trials;

  const chosen = trials.filter((trial) => agent === undefined || trial.agent === agent);
  if (agent !== undefined && chosen.length === 0)
    throw unknownName(`agent for ${task.id}`, agent, [...new Set(trials.map((trial) => trial.agent))]);
  return chosen.map((trial) => ({
    ...trial,
    transcript: readTranscript(store.logs.read(transcriptLog(trial.id)) ?? ""),
  }));
}
