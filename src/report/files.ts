import { realpathSync, type Stats, statSync } from "node:fs";
import { resolve, sep } from "node:path";
import { InputError } from "../domain/errors.js";
import { type Results, testedPart } from "../domain/results.js";
import { writeOutput } from "../files/write-output.js";
import type { Context } from "../project/context.js";
import type { AnyFindings } from "./findings.js";
import { rerunList, reviewsCsv, summaryCsv, taskList, trialsCsv } from "./render/csv.js";
import type { EvidenceSource } from "./render/html.js";
import { markdownReport } from "./render/markdown.js";
import { outlineOf } from "./sections.js";

export interface ReportFiles {
  /** Write one page that works offline. */
  html?: string | undefined;
  /** Write Markdown, for a pull request or a wiki. */
  markdown?: string | undefined;
  /** Write CSV with a row for each system. */
  csv?: string | undefined;
  /** Write CSV with a row for each trial. */
  trialsCsv?: string | undefined;
  /** Write CSV with a row for each verdict of a reviewer. */
  reviewsCsv?: string | undefined;
}

export interface ListFiles {
  /** Write the tasks to this CSV file, most telling first. */
  exportTasks?: string | undefined;
  /** Write the trials that would test the oracle's headroom to this CSV file. */
  exportRerun?: string | undefined;
}

const FORMATS = ["exportTasks", "exportRerun", "html", "markdown", "csv", "trialsCsv", "reviewsCsv"] as const;

interface Reported {
  title: string;
  findings: AnyFindings;
  /** The trials to list. */
  results: Results;
  /** The files and folders that they were read from. */
  inputs: string[];
  source?: EvidenceSource;
}

/** Writes the files that were asked for, once it is known that none would replace an input. */
export async function writeReportFiles(
  context: Context,
  files: ReportFiles & ListFiles,
  reported: Reported,
): Promise<void> {
  const { title, findings, results, inputs, source } = reported;
  const wanted = FORMATS.flatMap((format) =>
    files[format] === undefined ? [] : { format, file: files[format] },
  );
  if (wanted.length === 0) return;
  checkOutputs(
    context,
    wanted.map(({ file }) => file),
    inputs,
  );
  const outline = outlineOf(findings, title);
  const writers: Record<(typeof FORMATS)[number], () => string | Promise<string[]>> = {
    exportTasks: () => taskList(findings),
    exportRerun: () => rerunList(findings),
    html: async () => (await import("./render/html.js")).htmlReport(outline, findings, results, source),
    markdown: () => markdownReport(outline),
    csv: () => summaryCsv(findings),
    reviewsCsv: () => reviewsCsv(findings),
    trialsCsv: () => trialsCsv(testedPart(results)),
  };
  for (const { format, file } of wanted) {
    await writeOutput(resolve(context.directory, file), await writers[format]());
    context.emit({ type: "notice", level: "info", message: `Wrote ${file}` });
  }
}

/** Refuses to write over what was read, under whatever name or link, or to write one file twice. */
export function checkOutputs({ directory }: Context, files: string[], inputs: string[]): void {
  const statOf = (file: string): Stats | undefined =>
    statSync(resolve(directory, file), { throwIfNoEntry: false });
  const real = (file: string): string => realpathSync(resolve(directory, file));
  const read = inputs.map((input) => ({ input, stats: statOf(input) }));
  for (const [at, file] of files.entries()) {
    if (files.slice(0, at).some((other) => resolve(directory, other) === resolve(directory, file)))
      throw new InputError(`${JSON.stringify(file)} is named for two formats.`, "Give each its own file.");
    const written = statOf(file);
    // No reader of a whole folder takes its results from the kinds of file that we write.
    const isInput = ({ input, stats }: (typeof read)[number]): boolean =>
      stats?.isDirectory()
        ? real(file).startsWith(real(input) + sep) && !/\.(html|md|csv)$/i.test(file)
        : stats?.ino === written?.ino && stats?.dev === written?.dev;
    if (written?.isFile() && read.some(isInput))
      throw new InputError(
        `${JSON.stringify(file)} holds results that were just read, so nothing was written.`,
        "Name another file for the output.",
      );
  }
}
