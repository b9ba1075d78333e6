import { basename } from "node:path";
import type { PriorScore } from "../analysis/decision/prior.js";
import { analyseOwn, ofAgents } from "../analysis/own-results.js";
import { InputError } from "../domain/errors.js";
import { narrowed, type Results } from "../domain/results.js";
import { isPlainPurpose } from "../domain/trial.js";
import { storedLiveFindings } from "../live/findings.js";
import type { CommonOptions } from "../project/context.js";
import { openProject } from "../project/open.js";
import { membersOf, type Project, rootOf } from "../project/project.js";
import { type Report, reportOf } from "../report/findings.js";
import { joinResults } from "../results/join.js";
import { priorOf, priorPaths } from "./read-prior.js";
import { type ReportFiles, writeReportFiles } from "./report-files.js";

export interface ReportOptions {
  /** The variant of the request. The default is `original`, or the last one run where that never was. */
  request?: string | undefined;
  /** Compare these agents alone. */
  agents?: string[] | undefined;
  /** Compare only this many of the highest scores. */
  top?: number | undefined;
  /** What a solved task is worth, in US dollars, in place of the configured `worth`. */
  worth?: number | undefined;
  /** Choose a core set of this many tasks, for the next release. */
  core?: number | undefined;
}

export interface ReportFileOptions extends ReportFiles {
  /** Put the agents' transcripts into the HTML. */
  transcripts?: boolean | undefined;
  /** Results or a table of scores that the pick starts from, in place of the configured `prior`. */
  prior?: string | undefined;
}

/** What this repository's trials do and do not establish. */
export async function report(
  options: CommonOptions & ReportOptions & ReportFileOptions = {},
): Promise<Report> {
  if (options.transcripts && options.html === undefined)
    throw new InputError("Transcripts go into the HTML report alone.", "Add --html FILE.");
  using project = await openProject(options);
  const { report: findings, results } = reportOn(project, options, await priorOf(project, options.prior));
  await writeReportFiles(project, options, {
    title: basename(rootOf(project)),
    findings,
    results: findings.ledByRace ? results : narrowed(results, ({ purpose }) => isPlainPurpose(purpose)),
    inputs: [project, ...membersOf(project)]
      .map(({ store }) => store.folder)
      .concat(priorPaths(project, options.prior)),
    source: { project, transcripts: options.transcripts === true },
  });
  return findings;
}

/** The report, and the results that it is about. */
export function reportOn(
  project: Project,
  options: ReportOptions = {},
  prior?: PriorScore[],
): { report: Report; results: Results } {
  const { store, config } = project;
  const whole = joinResults(project, options.request);
  if (whole.observations.length + whole.outdated.length === 0 && store.trials.all().length === 0)
    throw new InputError("There are no trials to report on yet.", "Run `mergerate run --agent NAME` first.");
  const { reviewerRate, seatPrice, tasksPerSeat } = config;
  const { figures, results } = analyseOwn(options.agents?.length ? ofAgents(whole, options.agents) : whole, {
    top: options.top,
    core: options.core,
    prior,
    tasksPerMonth: config.tasksPerMonth,
    worth: options.worth ?? config.worth,
    economics: { reviewerRate, seatPrice, tasksPerSeat },
    isPublic: isPublic(project),
  });
  return { report: reportOf(figures, results, liveSummary(project)), results };
}

/** True if any repository is, and unknown if that is not said of one. */
function isPublic(project: Project): boolean | null {
  const each = membersOf(project).map(({ config }) => config.public);
  return each.includes(true) || (each.includes(undefined) ? null : false);
}

function liveSummary({ store, config }: Project): Report["live"] {
  const stored = storedLiveFindings(store, config.liveAgents);
  if (!stored) return null;
  const { pullRequests: _, ...summary } = stored;
  return summary;
}
