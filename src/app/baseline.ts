import type { Agent } from "../domain/agent.js";
import { InputError } from "../domain/errors.js";
import { unknownName } from "../domain/unknown-name.js";
import type { Project } from "../project/project.js";
import { fullName } from "../results/agent-names.js";
import type { CurrentTrial } from "../results/store-results.js";
import { openRunSession, type SessionOptions } from "./run-session.js";

/** The stored agent that reports call by this name. */
export function agentCalled(trials: CurrentTrial[], name: string): Agent {
  const found = trials.find(({ system, trial }) => [system, fullName(trial.agent)].includes(name));
  if (found) return found.trial.agent;
  throw unknownAgent("candidate", name, trials);
}

/**
 * The stored agent that a baseline's name stands for, other than the candidate. Among several it is the one that
 * the configuration gives today, and never simply the latest: that may be an edit that failed its own gate, and
 * would let a score slip a margin at a time.
 */
export function baselineOf(
  trials: CurrentTrial[],
  name: string,
  candidate: Agent,
  configured?: Agent,
): Agent {
  const named = agentsNamed(trials, name);
  if (named.length === 0) throw unknownAgent("baseline", name, trials);
  const others = named.filter(({ fingerprint }) => fingerprint !== candidate.fingerprint);
  if (others.length === 0) {
    throw new InputError(
      `The candidate is the same agent as the baseline ${JSON.stringify(name)}: nothing that affects a result differs.`,
      "Change the candidate's model, its version, or the file that its `instructions` name.",
    );
  }
  const baseline =
    others.length === 1
      ? others[0]
      : others.find(({ fingerprint }) => fingerprint === configured?.fingerprint);
  if (baseline) return baseline;
  throw new InputError(
    `The baseline ${JSON.stringify(name)} could be any of ${others.map(fullName).join(", ")}, which first ran in that order.`,
    "Give one in full.",
  );
}

/** What the baseline's name resolves to today, where that is needed to tell stored agents apart. */
export async function configuredBaseline(
  project: Project,
  options: { baseline: string; candidate: string } & Omit<SessionOptions, "agents">,
  trials: CurrentTrial[],
): Promise<Agent | undefined> {
  const { baseline, candidate } = options;
  if (baseline === candidate || agentsNamed(trials, baseline).length < 2) return undefined;
  try {
    await using session = await openRunSession(project, { ...options, agents: [baseline] });
    return session.agents[0];
  } catch (error) {
    // A baseline need not be able to run any more.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function agentsNamed(trials: CurrentTrial[], name: string): Agent[] {
  const agents = trials
    .filter(({ system, trial: { agent } }) => [system, fullName(agent), agent.name].includes(name))
    .map(({ trial }) => trial)
    .sort((a, b) => Date.parse(a.finishedAt) - Date.parse(b.finishedAt))
    .map(({ agent }) => agent);
  return [...new Map(agents.map((agent) => [agent.fingerprint, agent])).values()];
}

function unknownAgent(role: string, name: string, trials: CurrentTrial[]): InputError {
  const { message, next } = unknownName(role, name, [...new Set(trials.map(({ system }) => system))]);
  return new InputError(message, `${next} Its trials are stored by \`mergerate run --agent NAME\`.`);
}
