import { gateFindings } from "../analysis/decision/gate.js";
import type { Agent } from "../domain/agent.js";
import { InputError } from "../domain/errors.js";
import { narrowed, plainPart } from "../domain/results.js";
import type { Task } from "../domain/task.js";
import { unknownName } from "../domain/unknown-name.js";
import { warning } from "../formats/notice.js";
import { measureNotices } from "../measures/registry.js";
import type { Project } from "../project/project.js";
import type { Gate } from "../report/gate.js";
import { labelled } from "../report/labels.js";
import { supplyLimit } from "../report/plan.js";
import { agentNames, fullName } from "../results/agent-names.js";
import { joinResults } from "../results/join.js";
import type { CurrentTrial } from "../results/store-results.js";
import { HISTORY } from "../store/store.js";
import { tellRegraded } from "../trials/regrade.js";
import { outdatedIn, regradeIn } from "./run-policy.js";
import { openRunSession, type RunSessionOptions } from "./session.js";

/** The names are read afresh, because a candidate that has run takes over a name that it shares with the baseline. */
export function compareStored(
  project: Project,
  request: string,
  margin: number,
  baseline: Agent,
  candidate: Agent,
): Gate {
  const names = agentNames(project.store.trials.all());
  const nameOf = (agent: Agent): string => names.get(agent.fingerprint) ?? fullName(agent);
  const terms = { margin, baseline: nameOf(baseline), candidate: nameOf(candidate) };
  const results = narrowed(plainPart(joinResults(project, request)), ({ system }) =>
    [terms.baseline, terms.candidate].includes(system),
  );
  const findings = gateFindings(
    { ...results, systems: [{ name: terms.candidate }, ...results.systems] },
    terms,
    countCandidate(project, baseline, candidate),
  );
  const needed = findings.moreTasks === null ? 0 : findings.comparison.tasks + findings.moreTasks;
  const notices = [
    ...measureNotices(labelled(results.observations, results.systems)),
    ...supplyLimit(project.store.supply.get(HISTORY), needed),
  ];
  return { ...findings, notices: notices.map(warning) };
}

/** A pipeline acts on the exit status and reads no warning, so no verdict may rest on a grade by earlier rules. */
export async function regradeFirst(
  project: Project,
  options: Omit<RunSessionOptions, "agents">,
  tasks: Task[],
): Promise<void> {
  if (outdatedIn(project, tasks).length === 0) return;
  await using session = await openRunSession(project, { ...options, agents: ["nothing"] });
  tellRegraded(await regradeIn(session, tasks), project.emit);
}

/** Those that were gated against the baseline, with the edits that have run under the candidate's name since it did. */
function countCandidate({ store }: Project, baseline: Agent, candidate: Agent): number {
  const agents = store.trials
    .all()
    .sort((a, b) => Date.parse(a.finishedAt) - Date.parse(b.finishedAt))
    .map(({ agent }) => agent);
  const since = agents.slice(agents.findIndex(({ fingerprint }) => fingerprint === baseline.fingerprint));
  const edits = since.filter(({ name }) => name === candidate.name).map(({ fingerprint }) => fingerprint);
  return store.transaction(() => {
    const gated = store.gates.get(baseline.fingerprint)?.candidates ?? [];
    const candidates = [...new Set([...gated, ...edits, candidate.fingerprint])].filter(
      (one) => one !== baseline.fingerprint,
    );
    store.gates.put({ baseline: baseline.fingerprint, candidates });
    return candidates.length;
  });
}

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
  options: { baseline: string; candidate: string } & Omit<RunSessionOptions, "agents">,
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
