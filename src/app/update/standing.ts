import type { PriorScore } from "../../analysis/decision/prior.js";
import { type Agent, isControl } from "../../domain/agent.js";
import { InputError } from "../../domain/errors.js";
import { ORIGINAL } from "../../domain/request.js";
import type { Results } from "../../domain/results.js";
import { isPlain } from "../../domain/trial.js";
import type { AgentStanding, UpdateRecord } from "../../domain/update.js";
import type { Project } from "../../project/project.js";
import type { Report } from "../../report/findings.js";
import { reportOn } from "../../report/on-project.js";
import { agentNames } from "../../results/agent-names.js";
import { currentTrials, resultsOf } from "../../results/store-results.js";

type Compared = Pick<AgentStanding, "name" | "fingerprint" | "version" | "model">;

interface Terms {
  last: UpdateRecord | undefined;
  /** Those that were compared before stay, though they did not run. */
  withOthers: boolean;
  prior: PriorScore[] | undefined;
}

export interface Standing {
  record: UpdateRecord;
  report: Report;
  /** Those of the report. */
  results: Results;
  /** Every plain trial, earlier releases' too, with each agent named by its fingerprint. */
  byFingerprint: Results;
}

/** The answer as it is now, among the agents that ran. */
export function standingOf(project: Project, ran: Agent[], { last, withOthers, prior }: Terms): Standing {
  const { store } = project;
  const trials = currentTrials(store, ORIGINAL).filter(({ trial }) => !isControl(trial.agent.harness));
  const plain = trials.filter(({ trial }) => isPlain(trial));
  const systems = new Map(trials.map(({ trial, system }) => [trial.agent.fingerprint, system]));
  const names = agentNames(store.trials.all());
  const stored = plain.flatMap(({ trial: { agent } }) =>
    names.get(agent.fingerprint) === agent.name ? comparedOf(agent) : [],
  );
  const compared = distinct([...ran.map(comparedOf), ...(withOthers ? (last?.agents ?? stored) : [])]).filter(
    ({ fingerprint }) => systems.has(fingerprint),
  );
  if (compared.length === 0)
    throw new InputError(
      "No agent has a trial yet, besides any controls.",
      "Name others, or raise --budget.",
    );

  const systemOf = ({ fingerprint }: Compared): string => systems.get(fingerprint) ?? "";
  const { report, results } = reportOn(project, { agents: compared.map(systemOf), request: ORIGINAL }, prior);
  const agents = compared.map((agent): AgentStanding => {
    const { name, fingerprint, version, model } = agent;
    const {
      score = null,
      interval = null,
      cost,
      tasks = 0,
    } = report.systems.find((one) => one.name === systemOf(agent)) ?? {};
    const earlier = last?.agents.find((one) => one.name === name);
    const replaces = earlier?.fingerprint === fingerprint ? earlier.replaces : earlier?.fingerprint;
    return {
      name,
      fingerprint,
      version,
      model,
      score,
      interval,
      cost: cost?.perTask ?? null,
      tasks,
      replaces,
    };
  });
  const { recommendation } = report;
  const leaders = [recommendation?.pick ?? report.pick, ...(recommendation?.level ?? [])];
  const level = compared.filter((agent) => leaders.includes(systemOf(agent)));
  // A tie is no reason to change.
  const pick =
    level.find(({ name }) => name === last?.pick) ?? level.find((agent) => systemOf(agent) === leaders[0]);
  const scored = results.observations.filter(({ resolved }) => resolved !== null);
  return {
    record: {
      at: new Date().toISOString(),
      pick: pick?.name ?? null,
      risk: recommendation
        ? { chanceNearBest: recommendation.chanceNearBest, expectedLoss: recommendation.expectedLoss }
        : null,
      agents,
      tasks: [...new Set(scored.map(({ task }) => task))].sort(),
      regressed: [],
    },
    report,
    results,
    byFingerprint: resultsOf(
      plain.map((current) => ({ ...current, system: current.trial.agent.fingerprint })),
    ),
  };
}

function comparedOf({ name, fingerprint, version, model }: Agent): Compared {
  return { name, fingerprint, version: version ?? null, model: model ?? null };
}

/** The first of each name and of each fingerprint. */
function distinct(agents: Compared[]): Compared[] {
  const kept: Compared[] = [];
  for (const agent of agents)
    if (!kept.some(({ name, fingerprint }) => name === agent.name || fingerprint === agent.fingerprint))
      kept.push(agent);
  return kept;
}
