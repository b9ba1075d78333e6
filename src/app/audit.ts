import { basename, resolve } from "node:path";
import { type AnalysisOptions, analyse } from "../analysis/analyse.js";
import type { Findings } from "../analysis/findings.js";
import { listed } from "../domain/phrases.js";
import type { ReadResults } from "../exchange/read-results.js";
import { type CommonOptions, type Context, contextOf } from "../project/context.js";
import { readSources, type SourceOptions } from "./read-sources.js";
import { type ReportFiles, writeNamedFile, writeReportFiles } from "./report-files.js";

export interface AuditOptions extends SourceOptions, ReportFiles, Omit<AnalysisOptions, "noun"> {
  /** Write the tasks to this CSV file, most telling first. */
  exportTasks?: string | undefined;
  /** Write the trials that would test the oracle's headroom to this CSV file. */
  exportRerun?: string | undefined;
}

export type Audit = Findings & Pick<ReadResults, "sources" | "notices">;

/** What a leaderboard, another harness's logs or a spreadsheet does and does not establish. */
export async function audit(options: CommonOptions & AuditOptions): Promise<Audit> {
  const context = contextOf(options);
  const results = await readSources(context, options);
  const findings = analyse(results, options);
  await writeLists(context, options, findings);
  const title = listed(options.sources.map((source) => basename(resolve(context.directory, source))));
  await writeReportFiles(context, options, { title, results, findings });
  return { ...findings, sources: results.sources, notices: results.notices };
}

async function writeLists(context: Context, options: AuditOptions, findings: Findings): Promise<void> {
  const { exportTasks, exportRerun } = options;
  if (exportTasks === undefined && exportRerun === undefined) return;
  const { taskList, rerunList } = await import("../report/csv.js");
  if (exportTasks !== undefined) await writeNamedFile(context, exportTasks, taskList(findings));
  if (exportRerun !== undefined) await writeNamedFile(context, exportRerun, rerunList(findings));
}
