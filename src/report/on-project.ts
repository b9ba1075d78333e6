import { basename } from "node:path";
import type { PriorScore } from "../analysis/decision/prior.js";
import { analyseOwn, ofAgents } from "../analysis/own-results.js";
import { analyseRepositories, type ListedRepository, taskWeights } from "../analysis/repositories.js";
import { historyOf } from "../analysis/updates/history.js";
import { InputError } from "../domain/errors.js";
import { narrowed, plainPart, type Results, testedPart } from "../domain/results.js";
import { isPlainPurpose } from "../domain/trial.js";
import { priorPaths } from "../exchange/read-prior.js";
import { pooledLiveFindings, storedLiveFindings } from "../live/findings.js";
import { type Folder, isFolder, membersOf, nameOf, type Project, rootOf } from "../project/project.js";
import { joinResults } from "../results/join.js";
import { type ReportFiles, writeReportFiles } from "./files.js";
import { type Report, reportOf } from "./findings.js";
import { labelled } from "./labels.js";
import { repositoryNotices } from "./sections/repositories.js";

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

export function writeOwnReport(
  project: Project,
  options: ReportFileOptions,
  findings: Report,
  results: Results,
): Promise<void> {
  return writeReportFiles(project, options, {
    title: basename(rootOf(project)),
    findings,
    results: findings.ledByRace ? results : narrowed(results, ({ purpose }) => isPlainPurpose(purpose)),
    inputs: inputsOf(project, options.prior),
    source: { project, transcripts: options.transcripts === true },
  });
}

/** What no output may be written over. */
export function inputsOf(project: Project, prior?: string): string[] {
  return [
    ...[project, ...membersOf(project)].map(({ store }) => store.folder),
    ...priorPaths(project, prior),
  ];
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
  const listed = isFolder(project) ? listedIn(project) : undefined;
  const { figures, results } = analyseOwn(options.agents?.length ? ofAgents(whole, options.agents) : whole, {
    top: options.top,
    core: options.core,
    prior,
    tasksPerMonth: config.tasksPerMonth,
    worth: options.worth ?? config.worth,
    economics: { reviewerRate, seatPrice, tasksPerSeat },
    isPublic: isPublic(project),
    weights: listed && taskWeights(testedPart(whole).tasks, listed),
  });
  const report = reportOf(figures, results, liveSummary(project));
  const history = historyOf(store.updatesInOrder());
  if (history.length > 0) report.history = history;
  return { report: listed ? withRepositories(report, results, listed) : report, results };
}

function listedIn({ members, absent }: Folder): ListedRepository[] {
  const present = members.map((member) => ({
    name: nameOf(member),
    path: member.repository.root,
    weight: member.inFolder?.weight ?? null,
    problem: null,
  }));
  return [...present, ...absent.map((one) => ({ ...one, weight: one.weight ?? null }))];
}

function withRepositories(report: Report, results: Results, listed: ListedRepository[]): Report {
  const { recommendation, ledByRace, notices } = report;
  const repositories = analyseRepositories(ledByRace ? testedPart(results) : plainPart(results), listed, {
    pick: recommendation?.pick ?? report.pick,
    worth: recommendation?.worth ?? undefined,
    isReviewed: report.review.decision !== null,
  });
  const said = repositoryNotices(labelled(repositories, results.systems));
  return { ...report, repositories, notices: [...said, ...notices] };
}

/** True if any repository is, and unknown if that is not said of one. */
function isPublic(project: Project): boolean | null {
  const each = membersOf(project).map(({ config }) => config.public);
  return each.includes(true) || (each.includes(undefined) ? null : false);
}

function liveSummary(project: Project): Report["live"] {
  const each = membersOf(project).flatMap(
    ({ store, config }) => storedLiveFindings(store, config.liveAgents) ?? [],
  );
  const stored = isFolder(project) ? pooledLiveFindings(each) : each[0];
  if (!stored) return null;
  const { pullRequests: _, ...summary } = stored;
  return summary;
}
