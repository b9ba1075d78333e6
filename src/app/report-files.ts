import { resolve } from "node:path";
import type { Findings } from "../analysis/findings.js";
import { InputError } from "../domain/errors.js";
import type { Results } from "../domain/results.js";
import { writeOutput } from "../files/write-output.js";
import type { Context } from "../project/context.js";
import type { Evidence } from "../report/html/page-data.js";
import type { Report } from "../report/report.js";

export interface ReportFiles {
  /** Write one page that works offline. */
  html?: string | undefined;
  /** Write Markdown, for a pull request or a wiki. */
  markdown?: string | undefined;
  /** Write CSV with a row for each system. */
  csv?: string | undefined;
  /** Write CSV with a row for each trial. */
  trialsCsv?: string | undefined;
}

const FORMATS = ["html", "markdown", "csv", "trialsCsv"] as const;

type Subject = { title: string; results: Results } & (
  | { findings: Findings }
  | { report: Report; evidence: () => Evidence }
);

/** Writes the files that were asked for, and loads nothing where there are none. */
export async function writeReportFiles(
  context: Context,
  files: ReportFiles,
  subject: Subject,
): Promise<void> {
  const wanted = FORMATS.flatMap((format) => {
    const file = files[format];
    return file === undefined ? [] : [{ format, file, path: resolve(context.directory, file) }];
  });
  if (wanted.length === 0) return;
  const twice = wanted.find((one) => wanted.some((other) => other !== one && other.path === one.path));
  if (twice)
    throw new InputError(
      `${JSON.stringify(twice.file)} is named for two formats.`,
      "Give each its own file.",
    );
  const writers = await writersFor(subject);
  for (const { format, file } of wanted) await writeNamedFile(context, file, await writers[format]());
}

/** Writes a file that the user named, and says so. */
export async function writeNamedFile(context: Context, file: string, content: string): Promise<void> {
  await writeOutput(resolve(context.directory, file), content);
  context.emit({ type: "notice", level: "info", message: `Wrote ${file}` });
}

async function writersFor(
  subject: Subject,
): Promise<Record<keyof ReportFiles, () => string | Promise<string>>> {
  const { auditOutline, reportOutline } = await import("../report/outline/build.js");
  const { htmlReport } = await import("../report/html/html.js");
  const { markdownReport } = await import("../report/markdown.js");
  const { summaryCsv, trialsCsv } = await import("../report/csv.js");
  const { title, results } = subject;
  const ours = "report" in subject ? subject : undefined;
  const findings = "report" in subject ? subject.report : subject.findings;
  const outline = ours ? reportOutline(title, ours.report, results) : auditOutline(title, findings, results);
  return {
    html: () => htmlReport(outline, findings, results, ours?.evidence() ?? null),
    markdown: () => markdownReport(outline),
    csv: () => summaryCsv(findings, ours?.report.review),
    trialsCsv: () => trialsCsv(results, ours?.evidence().attempts),
  };
}
