import { concernTexts } from "../domain/concern.js";
import type { Failure } from "../domain/failure.js";
import { gradingFinder, type Outcome } from "../domain/grading.js";
import { sentences } from "../domain/phrases.js";
import type { Task } from "../domain/task.js";
import { readTranscript, type Transcript } from "../domain/transcript.js";
import { isMeasured, type Trial } from "../domain/trial.js";
import { unknownName } from "../domain/unknown-name.js";
import { GitError } from "../git/git.js";
import type { Repository } from "../git/repository.js";
import { failure } from "../measures/failure.js";
import { marksOf, measuresOf } from "../measures/registry.js";
import { gradingLog, transcriptLog } from "../store/logs.js";
import type { Store } from "../store/store.js";
import { agentNames } from "./agent-names.js";

/** What lies behind one trial's outcome. */
export interface TrialEvidence {
  /** Null where no test graded it. */
  outcome: Outcome | null;
  failure: Failure | null;
  /** Why it did not pass, how it ended and the like. */
  remarks: string[];
  /** The required tests that did not pass. */
  failing: string[];
  /** What the tests or the build printed around the first failure. */
  output: string | null;
  /** Null after an error. */
  patch: string | null;
}

/** The two halves of the human's change. Null where the repository has lost its commits. */
export interface HumanPatches {
  fix: string | null;
  hiddenTests: string | null;
}

const LINES_BEFORE = 10;
const LINES_AFTER = 30;
const MOST_NAMES = 20;
const LONGEST_LINE = 400;
/** How runners and compilers begin to explain a failure, the surest first. */
const SIGNS = [
  /^E {2,}\S|AssertionError|AssertionFailedError|ComparisonFailure|panicked at|^\s*--- FAIL|^\s*● .*\S|^\s*not ok|✖ failing/,
  /\berror(\[\w+\]| TS\d+)?:|\w(Error|Exception)\b|\bFAIL(ED|URE)?\b/,
];

export function evidenceReader(task: Task, store: Store): (trial: Trial) => TrialEvidence {
  const gradingOf = gradingFinder(task, store.gradings);
  return (trial) => {
    const grading = trial.patch === null ? undefined : gradingOf(trial.id);
    const { outcome = null, reason, failing = [] } = grading ?? {};
    const log = outcome !== null && outcome !== "resolved" && store.logs.read(gradingLog(trial.id));
    return {
      outcome: trial.patch === null ? "error" : outcome,
      failure: failure.of({ trial, task, grading, store }) ?? null,
      remarks: sentences(trial.detail, reason, ...trial.notes),
      failing,
      output: log ? failurePassage(log, failing) : null,
      patch: trial.patch === null ? null : trial.patch && store.patches.get(trial.patch).toString(),
    };
  };
}

export async function humanPatches(
  { base, commit, fixFiles, testFiles }: Task,
  repository: Repository,
): Promise<HumanPatches> {
  const diff = (paths: string[]): Promise<string | null> =>
    repository.diff(base, commit, paths).then(String, (error: unknown) => {
      if (error instanceof GitError) return null;
      throw error;
    });
  const [fix, hiddenTests] = await Promise.all([diff(fixFiles), diff(testFiles)]);
  return { fix, hiddenTests };
}

export function transcriptOf({ id }: Trial, store: Store): Transcript {
  return readTranscript(store.logs.read(transcriptLog(id)) ?? "");
}

/**
 * The lines of a grading's log around the first sign of a failure, or else its last ones. A sign beside the name of a
 * required test comes first, since tests that decide nothing may fail too.
 */
export function failurePassage(log: string, failing: string[]): string {
  const lines = log
    .trimEnd()
    .split("\n")
    .map((line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line));
  const names = failing.slice(0, MOST_NAMES).map((id) => id.split(" > ").at(-1) ?? id);
  const printed = (line = ""): string => (/^\$ |^\s*(✔|✓|ok )|\b(PASSED|ok)$/.test(line) ? "" : line);
  const isNamed = (at: number): boolean =>
    lines
      .slice(Math.max(0, at - LINES_BEFORE), at + 1)
      .some((line) => names.some((name) => printed(line).includes(name)));
  const signs = SIGNS.flatMap((sign) => [...lines.keys()].filter((at) => sign.test(printed(lines[at]))));
  const found = signs.find(isNamed) ?? signs[0] ?? Infinity;
  const start = Math.max(0, Math.min(found - LINES_BEFORE, lines.length - LINES_BEFORE - LINES_AFTER));
  const end = start + LINES_BEFORE + LINES_AFTER;
  return sentences(start > 0 && "…", ...lines.slice(start, end), end < lines.length && "…").join("\n");
}

export interface TranscriptOptions {
  /** Give each trial's transcript. */
  transcripts?: boolean | undefined;
  /** Give this agent's trials alone, with their patches, what failed and their transcripts, and the human's patches. */
  agent?: string | undefined;
}

export function trialsOfTask(
  task: Task,
  store: Store,
  { transcripts, agent }: TranscriptOptions,
): ShownTrial[] {
  const all = store.trials.all();
  const names = agentNames(all);
  const nameOf = ({ key }: Trial): string => names.get(key.agentFingerprint) ?? "";
  const trials = all.filter(({ key }) => key.task === task.id);
  const named = trials.filter((trial) => agent === undefined || nameOf(trial) === agent);
  // `run` takes a harness alone for a name, and adds its default model.
  const chosen = named.length > 0 ? named : trials.filter((trial) => trial.agent.harness === agent);
  if (agent !== undefined && chosen.length === 0)
    throw unknownName(`agent for ${task.id}`, agent, [...new Set(trials.map(nameOf))]);
  const evidenceOf = evidenceReader(task, store);
  const gradingOf = gradingFinder(task, store.gradings);
  return chosen
    .map((trial): ShownTrial => {
      const { id, key, variant, ending, detail, notes, usage, seconds } = trial;
      const { outcome, failure, ...evidence } = evidenceOf(trial);
      const measures = measuresOf({ trial, task, grading: gradingOf(id), store });
      return {
        id,
        agent: nameOf(trial),
        marks: marksOf([{ measures }]),
        concerns: concernTexts(measures) ?? [],
        request: variant,
        attempt: key.attempt,
        outcome,
        failure,
        ending,
        detail,
        notes,
        usage,
        log: store.logs.path(transcriptLog(id)),
        seconds: isMeasured(trial) ? seconds.agent : null,
        ...(agent !== undefined && { ...evidence, testLog: store.logs.path(gradingLog(id)) }),
        ...((agent !== undefined || transcripts) && { transcript: transcriptOf(trial, store) }),
      };
    })
    .sort(
      (a, b) => a.agent.localeCompare(b.agent) || a.request.localeCompare(b.request) || a.attempt - b.attempt,
    );
}

/** One of a task's trials, as `tasks show` gives it. Its evidence and transcript are there where they were asked for. */
export interface ShownTrial
  extends Pick<Trial, "id" | "ending" | "detail" | "notes" | "usage">,
    Pick<TrialEvidence, "outcome" | "failure">,
    Partial<Omit<TrialEvidence, "outcome" | "failure">> {
  agent: string;
  marks: string[];
  /** What a reviewer is likely to object to, each as `KIND: DETAIL`. */
  concerns: string[];
  request: string;
  attempt: number;
  /** Null for a patch made elsewhere, whose steps are unknown too. */
  seconds: number | null;
  /** The files that hold the whole transcript, and all that the tests printed. */
  log: string;
  testLog?: string;
  transcript?: Transcript | undefined;
}

export interface ShownTrials extends Partial<HumanPatches> {
  trials: ShownTrial[];
}
