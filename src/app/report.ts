import { basename } from "node:path";
import { analyse } from "../analysis/analyse.js";
import type { Findings } from "../analysis/findings.js";
import { gridOf } from "../analysis/grid.js";
import type { RaceFindings } from "../analysis/racing/race-findings.js";
import { raceSentences } from "../analysis/wording/experiments.js";
import { InputError } from "../domain/errors.js";
import { ORIGINAL } from "../domain/request.js";
import { isPlain } from "../domain/trial.js";
import { unknownName } from "../domain/unknown-name.js";
import { storedLiveFindings } from "../live/findings.js";
import type { CommonOptions } from "../project/context.js";
import { openProject, type Project } from "../project/project.js";
import type { Report } from "../report/report.js";
import { type CurrentTrial, currentTrials, resultsOf } from "../results/store-results.js";
import type { Store } from "../store/store.js";
import { evidenceOf } from "./evidence.js";
import { experimentFindings, raceFigures } from "./experiments/findings.js";
import { storedExperiments } from "./experiments/stored.js";
import { type ReportFiles, writeReportFiles } from "./report-files.js";
import { fairnessFindings } from "./requests/fairness-findings.js";
import { variantFindings } from "./requests/variant-findings.js";
import { reviewFindingsOf } from "./submissions.js";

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
}

/** What this repository's trials do and do not establish. */
export async function report(
  options: CommonOptions & ReportOptions & ReportFileOptions = {},
): Promise<Report> {
  if (options.transcripts && options.html === undefined)
    throw new InputError("Transcripts go into the HTML report alone.", "Add --html FILE.");
  using project = await openProject(options);
  const findings = reportOn(project, options);
  await writeFiles(project, findings, options);
  const { race, request, ledByRace, systems } = findings;
  if (!race || !ledByRace || systems.length > 0) return findings;
  const trials = currentTrials(project.store, request);
  return {
    ...findings,
    ...raceFigures(race, storedExperiments(project.store, request, trials), trials),
    scoresFromRace: true,
  };
}

/** Writes the HTML, Markdown and CSV files that were asked for. */
async function writeFiles(
  project: Project,
  findings: Report,
  options: ReportOptions & ReportFileOptions,
): Promise<void> {
  const { store, repository } = project;
  const trials = ofAgents(currentTrials(store, findings.request), options.agents).filter(({ trial }) =>
    isPlain(trial),
  );
  await writeReportFiles(project, options, {
    title: basename(repository.root),
    results: resultsOf(trials),
    report: findings,
    evidence: () => evidenceOf(trials, store, options.transcripts === true),
  });
}

export function reportOn(project: Project, options: ReportOptions = {}): Report {
  const { store, config } = project;
  const stored = store.trials.all();
  if (stored.length === 0)
    throw new InputError("There are no trials to report on yet.", "Run `mergerate run --agent NAME` first.");

  const request = options.request ?? defaultVariant(store);
  const current = currentTrials(store, request);
  const chosen = ofAgents(current, options.agents);
  const plain = chosen.filter(({ trial }) => isPlain(trial));
  const results = resultsOf(plain);
  const currentIds = new Set(current.map(({ trial }) => trial.id));
  const worth = options.worth ?? config.worth;
  const findings = analyse(results, { top: options.top, core: options.core, worth, noun: "agent" });
  const experiments = experimentFindings(storedExperiments(store, request, chosen), chosen);
  const { race } = experiments;
  const ledByRace = race !== undefined && saysMore(race, findings);
  const { decision } = findings;
  const favourite = ledByRace ? race.pick : (decision.pick ?? decision.leader);
  const pickOnTests = ledByRace ? unlessLevel(race) : decision.pick;
  const review = reviewFindingsOf(chosen, project, { worth, favourite });
  return {
    ...findings,
    ...experiments,
    ledByRace,
    scoresFromRace: false,
    conclusion: ledByRace ? raceSentences(race) : findings.conclusion,
    pick: review.decision ? unlessLevel(review.decision) : pickOnTests,
    provisional: review.decision === null && (review.agents.length > 0 || ledByRace),
    review,
    live: liveSummary(project),
    request,
    grid: gridOf(ledByRace ? resultsOf(chosen) : results),
    variants: variantFindings(store, options.agents),
    fairness: fairnessFindings(project, plain, request),
    leftOut: {
      outdated: stored.filter(({ id, variant }) => variant === request && !currentIds.has(id)).length,
      reviewOnly: chosen.filter(({ task }) => task.gradedBy === "review").length,
      chosenOnResults: chosen.filter(({ task, trial }) => task.gradedBy === "tests" && !isPlain(trial))
        .length,
    },
  };
}

/** A name never breaks a tie. */
function unlessLevel({ pick, level }: { pick: string | null; level: string[] }): string | null {
  return level.length === 0 ? pick : null;
}

/** The race judged more tasks than the plain lead rests on, or it preferred an agent with few plain trials to that leader. */
function saysMore(race: RaceFindings, { decision, systems }: Findings): boolean {
  const pickTasks = systems.find(({ name }) => name === race.pick)?.tasks ?? 0;
  const racedLeader = race.finished && race.agents.some(({ name }) => name === decision.leader);
  return race.tasks > (decision.lead?.tasks ?? 0) || (racedLeader && race.tasks > pickTasks);
}

function liveSummary({ store, config }: Project): Report["live"] {
  const stored = storedLiveFindings(store, config.liveAgents);
  if (!stored) return null;
  const { pullRequests: _, ...summary } = stored;
  return summary;
}

export function defaultVariant(store: Store): string {
  const variants = store.trials.all().map(({ variant }) => variant);
  return variants.includes(ORIGINAL) ? ORIGINAL : (variants.at(-1) ?? ORIGINAL);
}

function ofAgents(trials: CurrentTrial[], agents: string[] | undefined): CurrentTrial[] {
  if (!agents?.length) return trials;
  const known = [...new Set(trials.map(({ system }) => system))];
  const unknown = agents.find((name) => !known.includes(name));
  if (unknown !== undefined) throw unknownName("agent", unknown, known);
  return trials.filter(({ system }) => agents.includes(system));
}
