import { basename, dirname, sep } from "node:path";
import { z } from "zod";
import { isRecord } from "../../../domain/is-record.js";
import { hasKeys, shaped } from "../../../formats/files/json.js";
import type { Source } from "../../../formats/files/source.js";
import type { ReadTrial, ResultsReader } from "../../../formats/results/reader.js";

const Report = z.object({
  resolved: z.boolean(),
  infra_failure: z.boolean().nullish(),
  infra_failure_reason: z.string().nullish(),
});

/** The report.json that SWE-bench's harness writes for each instance. Its path alone says whose it is. */
export const swebenchInstanceReport: ResultsReader = {
  format: "SWE-bench instance report",

  async recognises(source) {
    const reports = await byInstance(source);
    return isRecord(reports) && isReport(Object.values(reports)[0]);
  },

  async read(source) {
    const reports = Object.entries(
      shaped(z.record(z.string(), Report), await byInstance(source), source.name),
    );
    const trials = reports.map(
      ([task, report]): ReadTrial => ({
        task,
        place: source.name,
        ...(report.infra_failure && !report.resolved
          ? { resolved: null, cause: report.infra_failure_reason ?? "infrastructure failure" }
          : { resolved: report.resolved }),
      }),
    );
    const tasks = trials.map(({ task }) => task);
    const name = tasks.length > 1 ? source.stem : nameOf(source.path, tasks);
    return {
      entries: [{ system: { name }, file: source.name, trials, reportsAt: source.path, omitsUngraded: true }],
    };
  },
};

function isReport(value: unknown): boolean {
  return hasKeys(value, "resolved", "patch_successfully_applied");
}

/** The harness keys a report by its instance. The hosted service leaves that to the folder's name. */
async function byInstance(source: Source): Promise<unknown> {
  const document = await source.json();
  return isReport(document) ? { [basename(dirname(source.path))]: document } : document;
}

/** RUN/MODEL/INSTANCE/report.json is named like its run report, and SUBMISSION/logs/INSTANCE/ for the submission. */
function nameOf(path: string, tasks: string[]): string {
  const folder = tasks.includes(basename(dirname(path))) ? dirname(dirname(path)) : dirname(path);
  const [own = "", parent = "", grandparent = ""] = folder.split(sep).reverse();
  if (["run_evaluation", "evaluation"].includes(grandparent)) return `${own}.${parent}`;
  return own === "logs" ? parent : own;
}
