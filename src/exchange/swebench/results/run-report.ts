import { basename, dirname } from "node:path";
import { z } from "zod";
import { InputError } from "../../../domain/errors.js";
import { counted } from "../../../domain/figures.js";
import { hasKeys, shaped } from "../../../formats/files/json.js";
import { Source } from "../../../formats/files/source.js";
import { info, type Notice, warning } from "../../../formats/notice.js";
import type { ResultsReader } from "../../../formats/results/reader.js";
import { emptyVerdict, type ReadOutcome } from "../../../formats/results/verdict.js";
import { quoted } from "../../../formats/wording.js";

const Ids = z.array(z.string()).default([]);

const Report = z.looseObject({
  resolved_ids: Ids,
  unresolved_ids: Ids,
  empty_patch_ids: Ids,
  error_ids: Ids,
  infra_failure_ids: Ids,
  ambiguous_failure_ids: Ids,
  incomplete_ids: Ids,
  failure_reasons: z.record(z.string(), z.string()).default({}),
});
type Report = z.infer<typeof Report>;

/** The summary that SWE-bench's harness writes at the end of a run. */
export const swebenchRunReport: ResultsReader = {
  format: "SWE-bench run report",

  async recognises(source) {
    return hasKeys(await source.json(), "resolved_ids", "unresolved_ids");
  },

  async read(source) {
    const report = shaped(Report, await source.json(), source.name);
    const trials = [...verdictsOf(report, source.name)].map(([task, verdict]) => ({
      task,
      place: source.name,
      ...verdict,
    }));
    const notices = checkCounts(report, source.name);
    if (report.incomplete_ids.length > 0) {
      const message = `${source.name}: left out ${counted(report.incomplete_ids.length, "instance")} with no prediction, which a leaderboard would count as failed.`;
      notices.push(info(message));
    }
    return {
      entries: [{ system: { name: nameOf(source) }, file: source.name, trials, reportsAt: source.path }],
      notices,
    };
  },
};

/** Later lists refine earlier ones: an infrastructure failure also stands among the unresolved or the errors. */
function verdictsOf(report: Report, file: string): Map<string, ReadOutcome> {
  const verdicts = new Map<string, ReadOutcome>();
  const reasons = new Map(Object.entries(report.failure_reasons));
  for (const id of report.error_ids) verdicts.set(id, emptyVerdict(reasons.get(id) ?? "evaluation error"));
  for (const id of [...report.unresolved_ids, ...report.empty_patch_ids, ...report.ambiguous_failure_ids]) {
    verdicts.set(id, { resolved: false });
  }
  for (const id of report.resolved_ids) {
    if (verdicts.get(id)?.resolved === false) {
      throw new InputError(
        `${file}: ${quoted(id)} is both in resolved_ids and among the failures.`,
        "Run the evaluation again.",
      );
    }
    verdicts.set(id, { resolved: true });
  }
  for (const id of report.infra_failure_ids.filter((one) => !verdicts.get(one)?.resolved)) {
    verdicts.set(id, { resolved: null, cause: reasons.get(id) ?? "infrastructure failure" });
  }
  return verdicts;
}

function checkCounts(report: Report, file: string): Notice[] {
  return Object.entries(report).flatMap(([key, ids]): Notice[] => {
    const countKey = key.replace(/_ids$/, "_instances");
    const claimed = report[countKey];
    if (typeof claimed !== "number" || !Array.isArray(ids)) return [];
    const listed = new Set(ids).size;
    if (claimed === listed) return [];
    return [warning(`${file}: ${countKey} is ${claimed}, but ${key} lists ${listed}. The list was used.`)];
  });
}

/** MODEL.RUN.json, or results.json in the run's folder beside one named for the model. */
function nameOf(source: Source): string {
  const name = source.stem;
  if (!["results", "report"].includes(name)) return name;
  const run = dirname(source.path);
  const models = Source.open(run)
    .children()
    .filter(({ isFolder }) => isFolder);
  const [model] = models;
  return model && models.length === 1 ? `${basename(model.path)}.${basename(run)}` : basename(run);
}
