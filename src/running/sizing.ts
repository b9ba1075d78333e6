import { roughTrialCost } from "../agents/catalog.js";
import { type AgentHost, agentHost } from "../agents/host.js";
import { HARNESSES } from "../agents/registry.js";
import { defaultModel, settingsOf } from "../agents/settings.js";
import { testEvidence } from "../analysis/decision/evidence.js";
import { type PriorScore, priorFor } from "../analysis/decision/prior.js";
import { matrixOf, type Row } from "../analysis/matrix.js";
import { noiseOf } from "../analysis/sizing/noise.js";
import { type PricedAgent, type Sizing, sizingOf } from "../analysis/sizing/sizing.js";
import { spendingOf } from "../analysis/summary.js";
import type { AgentSettings } from "../domain/agent.js";
import { plainPart } from "../domain/results.js";
import type { Supply } from "../domain/task.js";
import type { Project } from "../project/project.js";
import { joinResults } from "../results/join.js";
import { currentTrials, resultsOf } from "../results/store-results.js";
import { HISTORY } from "../store/store.js";

const USUAL_GAP = 0.1;
/** US dollars a trial, where nothing is known of an agent. */
export const ASSUMED_COST = 1;
const UNKNOWN_AGENTS: PricedAgent[] = [
  { name: "agent 1", cost: ASSUMED_COST, costBasis: "assumed" },
  { name: "agent 2", cost: ASSUMED_COST, costBasis: "assumed" },
];

/** Sizes a comparison of these agents, by this repository's own trials as far as they go. */
export function sizeFor(
  project: Project,
  names: string[],
  {
    tasks,
    budget,
    gap = USUAL_GAP,
    prior,
  }: {
    prior?: PriorScore[] | undefined;
    tasks: number;
    budget: number | undefined;
    gap?: number | undefined;
  },
  supply: Supply | null | undefined = project.store.supply.get(HISTORY),
): Sizing {
  const { rows } = matrixOf(plainPart(joinResults(project)));
  const everyTrial = rowsOfEveryTrial(project);
  const ours = rows.filter(({ name }) => names.includes(name));
  const bestFirst = [...new Set([...ours.map(({ name }) => name), ...names])];
  const host = agentHost(project);
  const { worth, tasksPerMonth } = project.config;
  const agents =
    bestFirst.length > 0 ? bestFirst.map((name) => priced(name, everyTrial, host)) : UNKNOWN_AGENTS;
  return sizingOf({
    agents,
    tasks,
    budget,
    gap,
    supply: supply ?? undefined,
    known: {
      evidence: testEvidence(ours),
      terms: {
        worth,
        tasksPerMonth,
        prior: priorFor(
          ours.map(({ system }) => system),
          prior,
        ),
      },
    },
    noise: noiseOf(ours.length > 1 ? ours : rows),
  });
}

/** A race's trials too: who has run, and at what cost, does not depend on why a trial was chosen. */
export function rowsOfEveryTrial({ store }: Project): Row[] {
  return matrixOf(resultsOf(currentTrials(store))).rows;
}

function priced(name: string, rows: Row[], host: AgentHost): PricedAgent {
  const row = rows.find((known) => known.name === name);
  const measured = row && spendingOf(row, "cost");
  if (measured) return { name, cost: measured.perTask, costBasis: "measured" };
  // An agent that has run may have left the configuration since.
  const { harness, model, provider }: AgentSettings = row?.system ?? settingsOf(name, host);
  const known = HARNESSES.find((one) => one.name === harness);
  const cost = roughTrialCost(
    { harness: harness ?? "", model: model ?? (known && defaultModel(known, host)), provider },
    host,
  );
  return cost === null
    ? { name, cost: ASSUMED_COST, costBasis: "assumed" }
    : { name, cost, costBasis: "estimated" };
}
