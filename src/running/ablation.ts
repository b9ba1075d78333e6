import { agentHost } from "../agents/host.js";
import { COMMAND } from "../agents/registry.js";
import { settingsOf } from "../agents/settings.js";
import { carriedFiles, readInstructions } from "../agents/setup/carry.js";
import { checkSetup } from "../agents/setup/named.js";
import { type AblatedTrial, fewestTasksFor } from "../analysis/ablation.js";
import { InputError } from "../domain/errors.js";
import { counted } from "../domain/figures.js";
import { unknownName } from "../domain/unknown-name.js";
import { memberOf, type Project } from "../project/project.js";
import { piecesOfWork } from "../results/work.js";
import { type SetupSurvey, surveySetups } from "../trials/plan-setup.js";
import type { ChosenTask } from "../trials/planned.js";
import type { RunResult } from "../trials/summary.js";

/** By agent. Older releases did not start the repository's servers and hooks, and their trials record no uses. */
export function scoredTrials(
  { trials }: RunResult,
  parts: string[],
  { store, emit }: Project,
): (agent: string) => AblatedTrial[] {
  const pieces = piecesOfWork(store);
  const all = trials
    .filter(({ outcome }) => outcome === "resolved" || outcome === "unresolved")
    .map((trial) => ({
      ...trial,
      work: pieces.get(trial.task),
      resolved: trial.outcome === "resolved",
      uses: store.trials.get(trial.id)?.uses,
    }));
  const alike = parts.some((part) => /^(mcp|hook):/.test(part)) ? all.filter(({ uses }) => uses) : all;
  if (alike.length < all.length) {
    const message = `${counted(all.length - alike.length, "stored trial")} ran without the repository's servers and hooks, and cannot be compared. \`--attempts 2\` buys others.`;
    emit({ type: "notice", level: "warning", message });
  }
  return (name) => alike.filter(({ agent }) => agent === name);
}

/** Needs no program or key, which may be the workers' alone. */
export async function surveyAgent(
  name: string,
  tasks: ChosenTask[],
  project: Project,
): Promise<SetupSurvey | undefined> {
  const host = agentHost(project);
  const settings = settingsOf(name, host);
  const described = { ...settings, name, harness: settings.harness ?? COMMAND };
  checkSetup(described, host);
  const agent = {
    ...described,
    fingerprint: "",
    instructionsText: readInstructions(name, settings.instructions, host),
    files: await carriedFiles(name, settings, host),
  };
  const trials = tasks.map(({ task }) => ({ agent, task }));
  return (await surveySetups(trials, ({ id }) => memberOf(project, id).repository))[0];
}

/** Each part with the tasks on which the agent has it. */
export function chosenParts(
  agent: string,
  found: SetupSurvey | undefined,
  names: string[] = [],
): Map<string, string[]> {
  const parts = found?.parts ?? new Map<string, string[]>();
  if (parts.size === 0)
    throw new InputError(
      `The agent ${JSON.stringify(agent)} has no instructions, skills, MCP servers or hooks on these tasks.`,
      found?.agent.agentFiles === "today"
        ? "Give it some in mergerate.yaml; docs/guides/setup.md shows how."
        : "If the repository has gained them since, give the agent `agentFiles: today` in mergerate.yaml. docs/guides/setup.md shows how.",
    );
  const unknown = names.find((name) => !parts.has(name));
  if (unknown !== undefined) throw unknownName("part", unknown, [...parts.keys()]);
  return new Map([...parts].filter(([part]) => names.length === 0 || names.includes(part)));
}

export function ablationPreface(agent: string, parts: Map<string, string[]>): string[] {
  const fewest = fewestTasksFor(parts.size);
  const tooFew = [...parts.values()].filter(({ length }) => length < fewest).length;
  const which = tooFew === parts.size ? "none of them has" : `${counted(tooFew, "part")} will not have`;
  return [
    `${agent} is compared with itself less each of ${counted(parts.size, "part")}, one at a time.`,
    ...(tooFew > 0
      ? [`It takes at least ${fewest} tasks to show that a part helps, and ${which} that many.`]
      : []),
  ];
}
