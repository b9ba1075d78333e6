import { mean, sum } from "../../stats/summary.js";
import { finishedAttempts, passRate, type TrialLookup } from "../lookup.js";
import { Race, type RaceExit, type RaceRules } from "./race.js";

export interface Racer {
  name: string;
  trials: number;
  unscored: number;
  /** US dollars a trial. */
  cost: number | null;
  /** Null for an agent that raced to the end. */
  exit: RaceExit | null;
  /** It and the pick on the judged tasks scored for both. Where it stopped depends on these, so they are no rate. */
  shared: { tasks: number; solved: number; solvedByPick: number };
}

export interface RaceFindings {
  /** `value` with a worth, unless a cost was unknown. */
  basis: "value" | "rate";
  worth: number | null;
  /** False where a budget, errors or an interruption ended the run first. */
  finished: boolean;
  /** The leader so far. Null where nothing is scored. */
  pick: string | null;
  /** Those that ended level with the pick, which then leads by name alone. */
  level: string[];
  /** The tasks judged, of `totalTasks`. */
  tasks: number;
  totalTasks: number;
  /** The e-value that shows an agent worse. */
  threshold: number;
  agents: Racer[];
  trials: number;
  fullTrials: number;
  /** US dollars that the trials not run would have cost, at each agent's own mean. */
  savedCost: number | null;
}

/** Replays a race on its stored trials. */
export function raceFindings(rules: RaceRules, lookup: TrialLookup): RaceFindings {
  const race = new Race(rules);
  race.advance(lookup);
  const agents = rules.agents.map((name) => racerOf(name, race, lookup));
  const trialsEach = rules.tasks.length * rules.attempts;
  const savings = agents.map(({ trials, cost }) => (trialsEach - trials) * (cost ?? Number.NaN));
  return {
    basis: race.worth === undefined ? "rate" : "value",
    worth: rules.worth ?? null,
    finished: race.isOver,
    pick: race.leader ?? null,
    level: race.level,
    tasks: race.judged,
    totalTasks: rules.tasks.length,
    threshold: race.threshold,
    agents,
    trials: sum(agents.map(({ trials }) => trials)),
    fullTrials: trialsEach * agents.length,
    savedCost: Number.isNaN(sum(savings)) ? null : sum(savings),
  };
}

function racerOf(name: string, race: Race, lookup: TrialLookup): Racer {
  const { tasks, attempts } = race.rules;
  const exit = race.exitOf(name) ?? null;
  const pick = race.leader ?? name;
  const rateAt = (task: string, agent: string): number =>
    passRate(finishedAttempts(lookup, task, agent, attempts));
  const shared = tasks
    .slice(0, exit?.after ?? race.judged)
    .filter((task) => !Number.isNaN(rateAt(task, name) + rateAt(task, pick)));
  const trials = tasks.flatMap((task) => finishedAttempts(lookup, task, name, attempts));
  const costs = trials.filter(({ resolved }) => resolved !== null).map(({ cost }) => cost);
  return {
    name,
    trials: trials.length,
    unscored: trials.length - costs.length,
    cost: costs.every((cost) => cost !== null) ? mean(costs) : null,
    exit,
    shared: {
      tasks: shared.length,
      solved: sum(shared.map((task) => rateAt(task, name))),
      solvedByPick: sum(shared.map((task) => rateAt(task, pick))),
    },
  };
}
