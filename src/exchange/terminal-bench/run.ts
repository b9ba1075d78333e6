import { basename, dirname } from "node:path";
import { z } from "zod";
import { hasKeys, shaped } from "../../formats/files/json.js";
import { Source } from "../../formats/files/source.js";
import type { Entry, ReadTrial, ResultsReader } from "../../formats/results/reader.js";
import { known } from "../../formats/results/reader.js";
import { secondsBetween } from "../../formats/results/scores.js";
import { emptyVerdict } from "../../formats/results/verdict.js";

const Trial = z.object({
  id: z.string().nullish(),
  trial_name: z.string(),
  task_id: z.string(),
  is_resolved: z.boolean().nullish(),
  failure_mode: z.string().nullish(),
  trial_started_at: z.string().nullish(),
  agent_started_at: z.string().nullish(),
  agent_ended_at: z.string().nullish(),
});

const Run = z.object({ results: z.array(Trial), accuracy: z.number().nullish() });

const Metadata = z.object({
  agent_name: z.string().nullish(),
  model_name: z.string().nullish(),
  agent_kwargs: z.unknown().optional(),
  dataset_name: z.string().nullish(),
  start_time: z.string().nullish(),
});
type Metadata = z.infer<typeof Metadata>;

const RESULTS = "results.json";
const METADATA = "run_metadata.json";
const CONTROLS = ["oracle", "nop"];
/** The leaderboard keeps the runs of one entry in a folder such as 20250923_droid_gpt-5. */
const SUBMISSION = /^\d{8}_\D/;

/** The folder of a run or of a trial, or the results.json of either. */
export const terminalBench: ResultsReader = {
  format: "Terminal-Bench 1 run",

  async recognises(source) {
    const results = await resultsOf(source)?.json();
    if (isRun(results) || isTrial(results)) return true;
    return hasKeys(await source.find(METADATA)?.json(), "run_id", "agent_name");
  },

  async read(source) {
    const file = resultsOf(source);
    const document = await file?.json();
    const folder = source.isFolder ? source.path : dirname(source.path);
    const run = Source.open(isTrial(document) ? dirname(dirname(folder)) : folder);
    const about = run.find(METADATA);
    const metadata = about ? shaped(Metadata, await about.json(), about.name) : {};
    const entry = { ...systemOf(metadata, run.path), file: (file ?? source).name };
    if (file && !isTrial(document)) {
      const { results, accuracy } = shaped(Run, document, file.name);
      const trials = results.map((trial) => trialOf(trial, metadata, file.name));
      const claim = { rate: accuracy ?? 0, tolerance: 0.0005, place: file.name };
      return { entries: [{ ...entry, trials, claim: typeof accuracy === "number" ? claim : undefined }] };
    }
    const trials: ReadTrial[] = [];
    for (const one of file ? [file] : trialFiles(source))
      trials.push(trialOf(shaped(Trial, await one.json(), one.name), metadata, one.name));
    return { entries: [{ ...entry, trials }] };
  },
};

function resultsOf(source: Source): Source | undefined {
  return source.isFolder ? source.find(RESULTS) : source;
}

function isRun(document: unknown): boolean {
  return hasKeys(document, "results", "n_resolved", "accuracy");
}

function isTrial(document: unknown): boolean {
  return hasKeys(document, "trial_name", "task_id", "is_resolved", "failure_mode", "parser_results");
}

/** A run that was stopped has only TASK/TRIAL/results.json. */
function trialFiles(run: Source): Source[] {
  return run.children().flatMap((task) => task.children().flatMap((trial) => trial.find(RESULTS) ?? []));
}

function systemOf(metadata: Metadata, run: string): Pick<Entry, "system" | "setup"> {
  const { agent_name: harness, model_name: model, agent_kwargs, start_time } = metadata;
  const control = CONTROLS.includes(harness ?? "") || undefined;
  const labels = known({ harness, model, control, date: start_time?.slice(0, 10) });
  const submission = [dirname(run), run].map((path) => basename(path)).find((name) => SUBMISSION.test(name));
  if (submission || !harness) return { system: { name: submission ?? basename(run), ...labels } };
  // An agent that logs no model may have had another in each run, so its runs are never taken for repeats.
  const settings = JSON.stringify([agent_kwargs, model || control ? null : run]);
  return {
    system: { name: model ? `${harness} + ${model}` : harness, ...labels },
    setup: { settings, path: run },
  };
}

function trialOf(trial: z.infer<typeof Trial>, { dataset_name }: Metadata, place: string): ReadTrial {
  const { is_resolved: resolved } = trial;
  return {
    task: trial.task_id,
    suite: dataset_name ?? undefined,
    attempt: `${trial.trial_started_at} ${trial.id} ${trial.trial_name}`,
    place,
    ...(typeof resolved === "boolean" ? { resolved } : emptyVerdict(trial.failure_mode ?? undefined)),
    ...known({ seconds: secondsBetween(trial.agent_started_at, trial.agent_ended_at) }),
  };
}
