import { basename, resolve } from "node:path";
import type { AnalysisOptions } from "../analysis/analyse.js";
import { listed } from "../domain/phrases.js";
import { priorFiles, readPrior } from "../exchange/read-prior.js";
import type { ReadResults } from "../exchange/read-results.js";
import { readSources, type SourceOptions } from "../exchange/read-sources.js";
import { type CommonOptions, contextOf } from "../project/context.js";
import { type ListFiles, type ReportFiles, writeReportFiles } from "../report/files.js";
import { analyse, type Findings } from "../report/findings.js";
import { labelled } from "../report/labels.js";
import { noticesOf } from "../report/notices.js";

export interface AuditOptions
  extends SourceOptions,
    ReportFiles,
    ListFiles,
    Omit<AnalysisOptions, "noun" | "prior"> {
  /** Results or a table of scores that the pick starts from. */
  prior?: string | undefined;
}

export type Audit = Findings & Pick<ReadResults, "sources" | "notices">;

/** What a leaderboard, another harness's logs or a spreadsheet does and does not establish. */
export async function audit(options: CommonOptions & AuditOptions): Promise<Audit> {
  const context = contextOf(options);
  const results = await readSources(context, options);
  const { sources, systems } = results;
  const figures = analyse(results, { ...options, prior: await readPrior(options.prior, context.directory) });
  const notices = [...results.notices, ...noticesOf(labelled(figures, systems), [])];
  const findings = { ...figures, sources, notices };
  const title = listed(options.sources.map((source) => basename(resolve(context.directory, source))));
  await writeReportFiles(context, options, {
    title,
    findings,
    results,
    inputs: sources.map(({ path }) => path).concat(priorFiles(options.prior, context.directory)),
  });
  return findings;
}
