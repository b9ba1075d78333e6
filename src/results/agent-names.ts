import type { Agent } from "../domain/agent.js";
import type { Trial } from "../domain/trial.js";

const SHORT_FINGERPRINT = 6;

/**
 * What reports call each agent, by fingerprint. A renamed agent takes its latest name. Where a name has stood
 * for several agents, as after an upgrade, the latest to run keeps it and the others become `name@fingerprint`.
 */
export function agentNames(trials: Trial[]): Map<string, string> {
  const names = new Map<string, string>();
  const taken = new Set<string>();
  const newestFirst = trials
    .toSorted((a, b) => Date.parse(a.finishedAt) - Date.parse(b.finishedAt))
    .reverse();
  for (const { agent } of newestFirst) {
    if (names.has(agent.fingerprint)) continue;
    names.set(agent.fingerprint, taken.has(agent.name) ? fullName(agent) : agent.name);
    taken.add(agent.name);
  }
  return names;
}

export function fullName({ name, fingerprint }: Agent): string {
  return `${name}@${fingerprint.slice(0, SHORT_FINGERPRINT)}`;
}
