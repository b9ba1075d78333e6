import { InputError } from "../domain/errors.js";
import { priorOf } from "../exchange/read-prior.js";
import type { CommonOptions } from "../project/context.js";
import { openProject } from "../project/open.js";
import type { Report } from "../report/findings.js";
import {
  type ReportFileOptions,
  type ReportOptions,
  reportOn,
  writeOwnReport,
} from "../report/on-project.js";

/** What this repository's trials do and do not establish. */
export async function report(
  options: CommonOptions & ReportOptions & ReportFileOptions = {},
): Promise<Report> {
  if (options.transcripts && options.html === undefined)
    throw new InputError("Transcripts go into the HTML report alone.", "Add --html FILE.");
  using project = await openProject(options);
  const { report: findings, results } = reportOn(project, options, await priorOf(project, options.prior));
  await writeOwnReport(project, options, findings, results);
  return findings;
}
