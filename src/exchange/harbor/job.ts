import { dirname } from "node:path";
import { z } from "zod";
import { counted } from "../../domain/figures.js";
import { hasKeys, shaped } from "../../formats/files/json.js";
import { Source } from "../../formats/files/source.js";
import { type Notice, warning } from "../../formats/notice.js";
import { chooseAmong } from "../../formats/results/choice.js";
import type { Entry, ReadTrial, ResultsReader } from "../../formats/results/reader.js";
import { known } from "../../formats/results/reader.js";
import { isPartial, partialCreditNotices, secondsBetween, totalCost } from "../../formats/results/scores.js";
import { emptyVerdict, firstLine } from "../../formats/results/verdict.js";

const Spending = z.object({ cost_usd: z.number().nonnegative().nullish() }).nullish();

const TrialResult = z.object({
  task_name: z.string(),
  trial_name: z.string(),
  source: z.string().nullish(),
  started_at: z.string().nullish(),
  config: z
    .object({ job_id: z.string().nullish(), agent: z.object({ kwargs: z.unknown().optional() }).nullish() })
    .nullish(),
  agent_info: z.object({
    name: z.string(),
    version: z.string().nullish(),
    model_info: z.object({ name: z.string() }).nullish(),
  }),
  agent_result: Spending,
  step_results: z.array(z.object({ agent_result: Spending })).nullish(),
  agent_execution: z
    .object({ started_at: z.string().nullish(), finished_at: z.string().nullish() })
    .nullish(),
  verifier_result: z.object({ rewards: z.record(z.string(), z.number().nullable()).nullish() }).nullish(),
  reward_valid: z.boolean().nullish(),
  exception_info: z.object({ exception_type: z.string(), exception_message: z.string().nullish() }).nullish(),
});
type Trial = z.infer<typeof TrialResult> & { file: Source };

const JobResult = z.object({
  n_total_trials: z.number(),
  stats: z
    .object({
      evals: z
        .record(
          z.string(),
          z.object({ metrics: z.array(z.object({ mean: z.number().nullish() })).nullish() }),
        )
        .nullish(),
    })
    .nullish(),
});

const CONTROLS = ["oracle", "nop"];

/** A job's folder or a trial's, or the result.json of either. */
export const harbor: ResultsReader = {
  format: "Harbor job",

  async recognises(source) {
    const result = await (source.isFolder ? source.find("result.json") : source)?.json();
    if (hasKeys(result, "trial_name", "task_name") || hasKeys(result, "n_total_trials", "stats")) return true;
    // A job or a trial that was stopped has only its settings, and logs that are no results.
    const settings = await source.find("config.json")?.json();
    return result === undefined && (hasKeys(settings, "trial_name") || hasKeys(settings, "job_name"));
  },

  async read(source, options) {
    const result = source.isFolder ? source.find("result.json") : source;
    const top = result ?? source;
    const isJob = !hasKeys(await result?.json(), "trial_name");
    const folder = source.isFolder ? source : Source.open(dirname(source.name), options.directory);
    const files = isJob ? folder.children().flatMap((child) => child.find("result.json") ?? []) : [top];
    const trials = await trialsIn(files);
    const offered = [
      ...new Set(trials.flatMap((trial) => Object.keys(trial.verifier_result?.rewards ?? {}))),
    ];
    const scorer = chooseAmong({
      kind: "scorer",
      place: source.name,
      offered,
      wanted: options.scorer,
      usual: "reward",
    });
    const rewards = trials.map((trial) => rewardOf(trial, scorer));
    const entries = entriesOf(trials, rewards, top.name);
    const notices = partialCreditNotices(source.name, rewards);
    if (!result) {
      const message = `${source.name} was stopped before its end, so only its ${counted(trials.length, "finished trial")} count.`;
      notices.push(
        warning(
          trials.length > 0 ? message : `Left out ${source.name}, which was stopped before any result.`,
        ),
      );
    } else if (isJob) {
      const job = shaped(JobResult, await top.json(), top.name);
      notices.push(...checkCount(job.n_total_trials, trials.length, top.name));
      const [entry] = entries;
      // Its mean is a share of solved tasks only for one agent with one reward of 0 or 1.
      if (entry && entries.length === 1 && offered.length === 1 && !rewards.some(isPartial))
        entry.claim = claimOf(job, top.name);
    }
    return { entries, notices };
  },
};

function claimOf({ stats }: z.infer<typeof JobResult>, place: string): Entry["claim"] {
  const [rate, other] = Object.values(stats?.evals ?? {}).map(({ metrics }) => metrics?.[0]?.mean);
  return typeof rate === "number" && other === undefined ? { rate, tolerance: 0.0005, place } : undefined;
}

async function trialsIn(files: Source[]): Promise<Trial[]> {
  const trials: Trial[] = [];
  for (const file of files) trials.push({ ...shaped(TrialResult, await file.json(), file.name), file });
  return trials;
}

function rewardOf(trial: Trial, scorer = ""): number | undefined {
  return trial.reward_valid === false ? undefined : (trial.verifier_result?.rewards?.[scorer] ?? undefined);
}

function entriesOf(trials: Trial[], rewards: (number | undefined)[], file: string): Entry[] {
  const entries = new Map<string, Entry>();
  for (const [at, trial] of trials.entries()) {
    const fresh: Entry = { ...systemOf(trial), file, trials: [] };
    const key = fresh.system.name + fresh.setup?.settings;
    const entry = entries.get(key) ?? fresh;
    entry.trials.push(trialOf(trial, rewards[at]));
    entries.set(key, entry);
  }
  return [...entries.values()];
}

function systemOf({ agent_info: agent, config, started_at, file }: Trial): Pick<Entry, "system" | "setup"> {
  const job = dirname(dirname(file.path));
  const model = agent.model_info?.name;
  const control = CONTROLS.includes(agent.name) || undefined;
  // An agent that logs no model may have run another in each job, so its jobs are never taken for repeats.
  const settings = [agent.version, config?.agent?.kwargs, model || control ? null : (config?.job_id ?? job)];
  return {
    system: {
      name: model ? `${agent.name} + ${model}` : agent.name,
      ...known({ harness: agent.name, model, date: started_at?.slice(0, 10), control }),
    },
    setup: { settings: JSON.stringify(settings), path: job },
  };
}

function trialOf(trial: Trial, reward: number | undefined): ReadTrial {
  const { started_at: start, finished_at: finish } = trial.agent_execution ?? {};
  const stepCosts = trial.step_results?.map((step) => step.agent_result?.cost_usd) ?? [];
  return {
    task: trial.task_name,
    suite: trial.source ?? undefined,
    attempt: `${trial.started_at} ${trial.trial_name}`,
    place: trial.file.name,
    ...(reward === undefined ? verdictOfException(trial) : { resolved: reward >= 1 }),
    ...known({
      cost: trial.agent_result?.cost_usd ?? totalCost(stepCosts),
      seconds: secondsBetween(start, finish),
    }),
  };
}

/** A command that the agent hung ends in a plain RuntimeError, so once the agent has started the message counts too. */
function verdictOfException({
  exception_info: exception,
  agent_execution,
}: Trial): ReturnType<typeof emptyVerdict> {
  const byType = emptyVerdict(exception?.exception_type);
  if (byType.resolved === false || !agent_execution?.started_at || !exception?.exception_message)
    return byType;
  return emptyVerdict(`${exception.exception_type}: ${firstLine(exception.exception_message)}`);
}

function checkCount(claimed: number, found: number, place: string): Notice[] {
  const message = `${place} counts ${counted(claimed, "trial")}, but ${found} of the folders beside it hold a result.json.`;
  return claimed === found ? [] : [warning(message)];
}
