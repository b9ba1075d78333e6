import { InputError } from "../../domain/errors.js";
import { isRecord } from "../../domain/is-record.js";
import type { Source } from "../../formats/files/source.js";
import { warning } from "../../formats/notice.js";
import { chooseAmong } from "../../formats/results/choice.js";
import type { Entry, ReadTrial, ResultsReader } from "../../formats/results/reader.js";
import { known } from "../../formats/results/reader.js";
import { isPartial, partialCreditNotices, totalCost } from "../../formats/results/scores.js";
import { emptyVerdict, parseVerdict } from "../../formats/results/verdict.js";
import { quoted } from "../../formats/wording.js";
import { type InspectSample, isLog, type Log, readLog } from "./log.js";

const LETTERS = new Map([
  ["C", 1],
  ["P", 0.5],
  ["I", 0],
  ["N", 0],
]);
const LONGEST_CAUSE = 120;

/** One evaluation of one model. */
export const inspectLog: ResultsReader = {
  format: "Inspect log",

  recognises: isLog,

  async read(source, options) {
    const log = await readLog(source);
    const values = log.samples.map(valuesOf);
    const offered = [...new Set(values.flatMap((named) => [...named.keys()]))];
    const scorer = chooseAmong({ kind: "scorer", place: source.name, offered, wanted: options.scorer });
    if (scorer === undefined)
      return { notices: [warning(`${source.name} holds no scored sample, and was left out.`)] };
    const scored = log.samples.map((sample, at) => {
      const place = `${source.name}, sample ${quoted(sample.id)}, epoch ${sample.epoch}`;
      const score = scoreOf(values[at]?.get(scorer), place);
      return { score, trial: trialOf(log, sample, score, place) };
    });
    const scores = scored.map(({ score }) => score);
    const trials = scored.map(({ trial }) => trial);
    const notices = partialCreditNotices(source.name, scores);
    if (log.status !== "success") {
      notices.push(
        warning(`${source.name} has the status ${quoted(log.status)}, so samples may be missing.`),
      );
    }
    const whole = scores.every((score) => score !== undefined && !isPartial(score));
    return {
      entries: [{ ...entryOf(log, source), trials, claim: whole ? claimOf(log, scorer, source) : undefined }],
      notices,
    };
  },
};

/** A scorer that gives several values offers each as "scorer.key". */
function valuesOf({ scores, invalidation }: InspectSample): Map<string, unknown> {
  const values = new Map<string, unknown>();
  if (invalidation) return values;
  for (const [name, { value }] of Object.entries(scores ?? {})) {
    if (isRecord(value))
      for (const [key, inner] of Object.entries(value)) values.set(`${name}.${key}`, inner);
    else values.set(name, value);
  }
  return values;
}

function scoreOf(value: unknown, place: string): number | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  if (typeof value === "string") {
    const verdict = LETTERS.get(value) ?? parseVerdict(value)?.resolved;
    if (verdict === null) return undefined;
    const score = Number(verdict ?? value);
    if (Number.isFinite(score)) return score;
  }
  throw new InputError(
    `${place}: the score ${quoted(value)} is not a verdict.`,
    "Choose another scorer with --scorer.",
  );
}

function trialOf(log: Log, sample: InspectSample, score: number | undefined, place: string): ReadTrial {
  const cause = sample.limit
    ? `${sample.limit} limit`
    : sample.error?.split("\n")[0]?.slice(0, LONGEST_CAUSE);
  const withdrawn = sample.invalidation || sample.limit === "operator";
  const empty = withdrawn ? { resolved: null, cause: "withdrawn by the operator" } : emptyVerdict(cause);
  return {
    task: sample.id,
    suite: log.eval.task,
    // A retry keeps the task_id, so the samples that it carries over count once.
    attempt: `${log.eval.task_id ?? log.eval.created} ${sample.epoch}`,
    place,
    ...(score === undefined ? empty : { resolved: score >= 1 }),
    ...known({
      cost: totalCost(Object.values(sample.model_usage ?? {}).map((usage) => usage.total_cost)),
      seconds: sample.total_time,
    }),
  };
}

function entryOf({ eval: run }: Log, source: Source): Omit<Entry, "trials"> {
  const settings = [run.task_args, run.solver_args, run.model_generate_config].map((one) => one ?? {});
  return {
    system: {
      name: run.solver ? `${run.solver} + ${run.model}` : run.model,
      ...known({ model: run.model, harness: run.solver, date: run.created?.slice(0, 10) }),
    },
    file: source.name,
    setup: { settings: JSON.stringify(settings), path: source.path },
  };
}

function claimOf(log: Log, scorer: string, source: Source): Entry["claim"] {
  const score = log.results?.scores?.find(
    ({ name, reducer }) => name === scorer && (reducer ?? "mean") === "mean",
  );
  const rate = score?.metrics.accuracy?.value;
  return typeof rate === "number" ? { rate, tolerance: 0.0005, place: source.name } : undefined;
}
