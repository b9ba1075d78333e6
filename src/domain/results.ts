import type { Review } from "./review.js";
import type { ChangeType } from "./task.js";
import { type Ending, isPlainPurpose, type Provenance } from "./trial.js";

/** A model with a harness, as a leaderboard or our own store names it. */
export interface ResultSystem {
  name: string;
  model?: string;
  harness?: string;
  /** ISO 8601. */
  date?: string;
  /** The source's own metadata marks this entry as the best of several attempts. */
  bestOfSeveral?: boolean;
  /** Shown apart and never ranked. */
  control?: boolean;
  /** The harness's. */
  version?: string;
  /** What the gateway saw in its trials, whatever its settings say. */
  seen?: { models: string[]; efforts: string[]; clients: string[] };
  /** A few words each, said beside the name wherever it appears. */
  marks?: string[];
}

/** A task, with whatever features the source gives. */
export interface ResultTask {
  id: string;
  title?: string;
  repository?: string;
  request?: string;
  /** Lines in the human's fix. */
  size?: number;
  type?: ChangeType;
  package?: string;
  date?: string;
  /** Tasks that share this come from one piece of work, and count as one piece of evidence. */
  work?: string;
  /** It has no hidden tests, so it enters no pass rate. */
  reviewOnly?: boolean;
  /** The human's fix, once it has been put before reviewers. */
  fix?: { patch: string; reviews: Review[] };
}

/** A word or a figure, or a list of words. */
export type Measured = string | number | boolean | string[];

/** One attempt by one system at one task. An absent figure is unknown, never zero. */
export interface Observation {
  system: string;
  task: string;
  /** Counted from 1. */
  attempt: number;
  /** Null is unscored. */
  resolved: boolean | null;
  /** US dollars. */
  cost?: number;
  seconds?: number;
  steps?: number;
  /** Why the attempt is unscored, or the cause that made an empty verdict a failure. */
  cause?: string;

  /** The trial's id. Only our own trials have this, and what follows. */
  id?: string;
  purpose?: Provenance["purpose"];
  ending?: Ending;
  /** What the gateway counted, or null, where `cost` is a share of a seat instead. */
  metered?: number | null;
  /** The patch's digest, or null after an error. */
  patch?: string | null;
  /** It has a patch, on which no grader has spoken. */
  ungraded?: boolean;
  /** Of that patch, in the order in which they were stored. */
  reviews?: Review[];
  /** What `src/measures/` found, by the measure's name. */
  measures?: Record<string, Measured>;
}

/** Systems × tasks × attempts: all that analysis ever sees, whether ours or imported. */
export interface Results {
  systems: ResultSystem[];
  tasks: ResultTask[];
  observations: Observation[];
  /** A cell with no observation was never asked for. Otherwise it counts as a dropped trial. */
  sparse?: boolean;
  /** More may be added and looked at again, as in a store. Claims are then tested so as to hold over every look. */
  growing?: boolean;
}

/** The observations that `keep` accepts, with their systems and tasks alone. */
export function narrowed<Whole extends Results>(
  results: Whole,
  keep: (observation: Observation) => boolean,
): Whole {
  const observations = results.observations.filter(keep);
  const systems = new Set(observations.map(({ system }) => system));
  const tasks = new Set(observations.map(({ task }) => task));
  return {
    ...results,
    systems: results.systems.filter(({ name }) => systems.has(name)),
    tasks: results.tasks.filter(({ id }) => tasks.has(id)),
    observations,
  };
}

/** Without the review-only tasks. */
export function testedPart(results: Results): Results {
  const untested = new Set(results.tasks.filter(({ reviewOnly }) => reviewOnly).map(({ id }) => id));
  return narrowed(results, ({ task }) => !untested.has(task));
}

/** What may enter a plain pass rate. */
export function plainPart(results: Results): Results {
  return narrowed(testedPart(results), ({ purpose }) => isPlainPurpose(purpose));
}
