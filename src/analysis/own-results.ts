import type { Experiment } from "../domain/experiment.js";
import { narrowed, plainPart, type ResultSystem, type Results, testedPart } from "../domain/results.js";
import type { Supply } from "../domain/task.js";
import { unknownName } from "../domain/unknown-name.js";
import { type AnalysisOptions, figuresOf } from "./analyse.js";
import { type ChosenPick, choosePick, isRaceSurer } from "./decision/pick.js";
import { type ExperimentFigures, experimentFigures, racersFigures } from "./experiments.js";
import { analyseFairness, type FairnessFindings, type FairnessStudy } from "./fairness/fairness.js";
import type { Figures } from "./findings.js";
import { gridOf, type TaskGrid } from "./grid.js";
import { type AgentConcerns, concernsByAgent } from "./merge/concerns.js";
import type { Economics } from "./merge/merge-cost.js";
import { byCodePoint } from "./order.js";
import { analyseVariants, type VariantFindings, type VariantStudy } from "./variants/variants.js";

/** A repository's trials on one variant of the request, whatever their purpose, with what is known around them. */
export interface OwnResults extends Results, Pick<FairnessStudy, "flagged" | "cutoffs"> {
  request: string;
  /** How many tasks the history can give, when that was last counted. */
  supply: Supply | null;
  /** The agent of each trial whose task was dropped, reworded or given another environment since. */
  outdated: string[];
  /** The latest run of each kind that chose its trials on results. */
  experiments: Experiment[];
  /** Null when only plain agents have run, on the original alone. */
  variants: VariantStudy | null;
  /** When the last of these trials finished, in ISO 8601. */
  lastTrialAt?: string | undefined;
  /** The agents are the demo's. */
  demo?: boolean;
}

export interface OwnOptions extends Omit<AnalysisOptions, "noun"> {
  economics: Omit<Economics, "worth">;
  isPublic: boolean | null;
}

/** When, and on which part of the history, the figures were measured. */
export interface Scope {
  demo: boolean;
  lastTrialAt: string | null;
  /** A task's id begins its commit's hash. */
  oldest: { id: string; date: string } | null;
  newest: Scope["oldest"];
  repositories: number;
}

/** Every figure on a repository's own trials. */
export interface OwnFigures extends Figures, ExperimentFigures, ChosenPick {
  /** There is no plain rate, so `systems` are the racers on the tasks that all of them ran. */
  scoresFromRace: boolean;
  /** The variant of the request that the findings are about. */
  request: string;
  supply: Supply | null;
  scope: Scope;
  grid: TaskGrid;
  /** The marks of each agent that has any, such as the model that really ran. */
  marked: Pick<ResultSystem, "name" | "marks">[];
  /** What other wordings of the requests, and the remedies, change. Null where none was run. */
  variants: VariantFindings | null;
  fairness: FairnessFindings;
  concerns: AgentConcerns[];
  /** Stored trials that enter no pass rate. */
  leftOut: {
    /** Their task was dropped, reworded or given another environment since. */
    outdated: number;
    reviewOnly: number;
    chosenOnResults: number;
  };
}

/** The figures, and the part of the results that they are about: `top` cuts the agents of every one alike. */
export function analyseOwn(
  whole: OwnResults,
  options: OwnOptions,
): { figures: OwnFigures; results: OwnResults } {
  const figures = figuresOf(plainPart(whole), { ...options, noun: "agent" });
  const race = experimentFigures(whole).race;
  // A race cannot be told without all who ran in it.
  const results = isRaceSurer(race, figures) ? whole : topOf(whole, figures, options.top);
  return { results, figures: ownFigures(results, figures, options) };
}

export function ofAgents(results: OwnResults, names: string[]): OwnResults {
  const known = results.systems.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw unknownName("agent", unknown, known);
  const isKept = (name: string): boolean => names.includes(name);
  const { variants } = results;
  return {
    ...narrowed(results, ({ system }) => isKept(system)),
    outdated: results.outdated.filter(isKept),
    variants: variants && {
      ...variants,
      agents: variants.agents.filter(isKept),
      variants: variants.variants.filter(({ observations }) =>
        observations.some(({ system }) => isKept(system)),
      ),
      remedies: variants.remedies.filter(({ agent, plain }) => isKept(agent) && isKept(plain)),
    },
  };
}

/** The controls stay, and agents with no pass rate come after those that have one. */
function topOf(results: OwnResults, { systems }: Figures, top: number | undefined): OwnResults {
  const named = (control: boolean): string[] =>
    results.systems.filter((system) => Boolean(system.control) === control).map(({ name }) => name);
  const agents = [...new Set([...systems.map(({ name }) => name), ...named(false).sort(byCodePoint)])];
  return top === undefined || top >= agents.length
    ? results
    : ofAgents(results, [...agents.slice(0, top), ...named(true)]);
}

function ownFigures(results: OwnResults, figures: Figures, options: OwnOptions): OwnFigures {
  const { worth, economics, isPublic } = options;
  const { request, flagged, cutoffs, variants, outdated, observations } = results;
  const [tested, plain] = [testedPart(results), plainPart(results)];
  const experiments = experimentFigures(results);
  const answer = choosePick(results, figures, experiments.race, { ...economics, worth }, options);
  const scoresFromRace = answer.ledByRace && figures.systems.length === 0;
  return {
    ...figures,
    ...experiments,
    ...answer,
    ...(scoresFromRace && experiments.race && racersFigures(results, experiments.race)),
    scoresFromRace,
    request,
    supply: results.supply,
    scope: scopeOf(results),
    marked: results.systems.flatMap(({ name, marks }) => (marks?.length ? { name, marks } : [])),
    grid: gridOf(answer.ledByRace ? tested : plain),
    variants:
      variants && variants.variants.length + variants.remedies.length > 0 ? analyseVariants(variants) : null,
    fairness: analyseFairness({ results: plain, flagged, isPublic, cutoffs }),
    concerns: concernsByAgent(results, plain),
    leftOut: {
      outdated: outdated.length,
      reviewOnly: observations.length - tested.observations.length,
      chosenOnResults: tested.observations.length - plain.observations.length,
    },
  };
}

function scopeOf({ tasks, lastTrialAt, demo = false }: OwnResults): Scope {
  const dated = tasks
    .flatMap(({ id, date }) => (date ? { id, date } : []))
    .sort((a, b) => Date.parse(a.date) - Date.parse(b.date));
  const repositories = new Set(tasks.map(({ repository }) => repository)).size;
  return {
    demo,
    lastTrialAt: lastTrialAt ?? null,
    oldest: dated[0] ?? null,
    newest: dated.at(-1) ?? null,
    repositories,
  };
}
