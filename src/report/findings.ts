import { type AnalysisOptions, figuresOf } from "../analysis/analyse.js";
import type { ExperimentFigures } from "../analysis/experiments.js";
import type { Figures } from "../analysis/findings.js";
import type { OwnFigures } from "../analysis/own-results.js";
import type { RepositoryFindings } from "../analysis/repositories.js";
import type { HistoryPoint } from "../analysis/updates/history.js";
import { sentences } from "../domain/phrases.js";
import type { Results } from "../domain/results.js";
import type { Notice } from "../formats/notice.js";
import type { LiveFindings } from "../live/findings.js";
import { labelled } from "./labels.js";
import { noticesOf } from "./notices.js";
import { conclusionOf } from "./sections/conclusion.js";
import { type HeadlineFigures, headlineOf } from "./sections/headline.js";
import { raceSentences } from "./sections/race.js";

/** What a set of results does and does not establish. */
export interface Findings extends Figures {
  /** The pick, its risk and the next step, a point an entry. The first stands alone as a headline. */
  answer: string[];
  /** What the tests establish, in the same form. */
  conclusion: string[];
}

/** What an experiment has shown. */
export interface ExperimentFindings extends Omit<ExperimentFigures, "coreRun"> {
  /** The agents' fresh attempts at a core set, against each other. */
  coreRun?: Pick<Findings, "tasks" | "conclusion" | "pairs" | "shortlist">;
}

/** The findings on this repository's own trials. `conclusion` is what the tests say. */
export interface Report extends Findings, Omit<OwnFigures, "coreRun">, ExperimentFindings {
  /** How real pull requests fared, as `live` last stored it. */
  live: Omit<LiveFindings, "pullRequests"> | null;
  /** Each one's part, in a folder that lists repositories. */
  repositories?: RepositoryFindings[];
  /** What each `update` left, oldest first. Absent before the first. */
  history?: HistoryPoint[];
  notices: Notice[];
}

/** What a section is written from: any findings, and the rest of a report where the trials are our own. */
export type AnyFindings = Findings & Pick<Report, "notices"> & Partial<Report>;

/** Pure: the same results give the same findings, in whatever order they are listed. */
export function analyse(results: Results, options: AnalysisOptions = {}): Findings {
  const figures = figuresOf(results, options);
  return withAnswer({ conclusion: conclusionOf(labelled(figures, results.systems)), ...figures }, results);
}

export function experimentFindings({ coreRun, ...others }: ExperimentFigures): ExperimentFindings {
  if (!coreRun) return others;
  const { tasks, pairs, shortlist, systems } = coreRun;
  return {
    ...others,
    coreRun: { tasks, conclusion: conclusionOf(labelled(coreRun, systems)), pairs, shortlist },
  };
}

/** Puts words to the figures. `results` are those that they are about. */
export function reportOf(figures: OwnFigures, results: Results, live: Report["live"]): Report {
  const { coreRun, ...rest } = figures;
  const shown = labelled(figures, results.systems);
  return withAnswer(
    {
      conclusion: shown.ledByRace && shown.race ? raceSentences(shown.race) : conclusionOf(shown),
      ...rest,
      ...experimentFindings({ coreRun }),
      live,
      notices: noticesOf(shown, labelled(results.observations, results.systems)),
    },
    results,
  );
}

function withAnswer<Found extends HeadlineFigures>(
  found: Found,
  { systems }: Results,
): Found & Pick<Findings, "answer"> {
  const { title, text, next } = headlineOf(labelled(found, systems));
  return { answer: sentences(title, ...text, next), ...found };
}
