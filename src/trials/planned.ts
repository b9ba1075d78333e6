import { z } from "zod";
import { grantsOf, roughTrialCost } from "../agents/catalog.js";
import type { AgentHost } from "../agents/host.js";
import { Agent } from "../domain/agent.js";
import { digest } from "../domain/digest.js";
import type { Request } from "../domain/request.js";
import type { Task } from "../domain/task.js";
import { type Trial, trialId, trialKey } from "../domain/trial.js";
import type { TwinTrial } from "../project/twin-trials.js";
import { type Cell, cellName } from "./policy.js";

const Names = z.array(z.string());

/** An agent as the machine that will run it sees it. */
export const PlannedAgent = z.object({
  agent: Agent,
  /** US dollars for a trial of assumed size, or null where that cannot be told. */
  roughCost: z.number().nullable(),
  grants: z.object({ hosts: Names, variables: Names, paths: Names }),
});
export type PlannedAgent = z.infer<typeof PlannedAgent>;

export async function plannedAgent(agent: Agent, host: AgentHost): Promise<PlannedAgent> {
  return { agent, roughCost: roughTrialCost(agent, host), grants: await grantsOf(agent, host) };
}

/** A control, or a command on a machine that has no key. */
export function callsNoModel({ grants }: PlannedAgent): boolean {
  return grants.hosts.length === 0;
}

/**
 * Two names with the same settings in one run ask how far chance alone separates them, so each needs trials of its
 * own. The name that already has trials keeps the fingerprint, or else the first in the alphabet does.
 */
export function separateTwins(plannedAgents: PlannedAgent[], stored: Trial[]): PlannedAgent[] {
  const nameOf = new Map(stored.map(({ agent }) => [agent.fingerprint, agent.name]));
  return plannedAgents.map((planned) => {
    const { name, fingerprint } = planned.agent;
    const twins = plannedAgents
      .filter(({ agent }) => agent.fingerprint === fingerprint)
      .map(({ agent }) => agent.name);
    const owner = twins.find((twin) => twin === nameOf.get(fingerprint)) ?? twins.sort()[0];
    const own = digest([fingerprint, name]);
    if (name === owner && !nameOf.has(own)) return planned;
    return { ...planned, agent: { ...planned.agent, fingerprint: own } };
  });
}

export interface ChosenTask {
  task: Task;
  requests: Request[];
  /** Those of its attempts that were bought for a twin. */
  ofTwins?: TwinTrial[] | undefined;
}

/** A cell with what its names stand for. */
export interface PlannedTrial {
  id: string;
  task: Task;
  request: Request;
  agent: Agent;
  attempt: number;
}

/** The trials that a run may buy. Two variants with the same text are two cells and one trial. */
export class PlannedTrials {
  readonly all: PlannedTrial[];
  private readonly byCell = new Map<string, PlannedTrial>();

  constructor(cells: Cell[], tasks: ChosenTask[], agents: Agent[]) {
    const byId = new Map(tasks.map((chosen) => [chosen.task.id, chosen]));
    for (const cell of cells) {
      const chosen = byId.get(cell.task);
      const request = chosen?.requests.find(({ variant }) => variant === cell.variant);
      const agent = agents.find(({ name }) => name === cell.agent);
      if (!chosen || !request || !agent) throw new Error(`The run does not hold ${cellName(cell)}.`);
      const parts = { task: chosen.task, request, agent, attempt: cell.attempt };
      const id = trialId(trialKey(parts));
      const bought = chosen.ofTwins?.find(({ countsAs }) => trialId(countsAs) === id);
      const ofTwin = bought && {
        id: bought.trial.id,
        task: bought.twin,
        request: bought.request,
        attempt: bought.trial.key.attempt,
      };
      this.byCell.set(cellName(cell), { id, ...parts, ...ofTwin });
    }
    this.all = [...new Map([...this.byCell.values()].map((trial) => [trial.id, trial])).values()];
  }

  at(cell: Cell): PlannedTrial {
    const trial = this.byCell.get(cellName(cell));
    if (!trial) throw new Error(`The policy asked for ${cellName(cell)}, which is not among its cells.`);
    return trial;
  }
}
