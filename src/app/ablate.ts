import { z } from "zod";
import { agentHost } from "../agents/host.js";
import { COMMAND } from "../agents/registry.js";
import { settingsOf } from "../agents/settings.js";
import { carriedFiles, readInstructions } from "../agents/setup/carry.js";
import { checkSetup } from "../agents/setup/named.js";
import { type Attempt, analyseAblation, fewestTasksFor } from "../analysis/ablation.js";
import { nameWithout } from "../domain/agent-setup.js";
import { InputError } from "../domain/errors.js";
import { counted } from "../domain/figures.js";
import { unknownName } from "../domain/unknown-name.js";
import type { CommonOptions } from "../project/context.js";
import { openProject } from "../project/open.js";
import { memberOf, type Project } from "../project/project.js";
import type { Ablation } from "../report/ablation.js";
import { type SetupSurvey, surveySetups } from "../trials/plan-setup.js";
import type { ChosenTask } from "../trials/planned.js";
import { fixedPolicy, gridRounds } from "../trials/policies/grid.js";
import type { RunResult } from "../trials/summary.js";
import { checkedOptions } from "./checked-options.js";
import { type Choice, choose } from "./choose.js";
import { runPolicy } from "./run-policy.js";
import { openRunSession, type SessionOptions } from "./run-session.js";

export interface AblateOptions extends Choice, Omit<SessionOptions, "agents"> {
  agent: string;
  /** `instructions`, `skill:NAME`, `mcp:NAME` or `hook:NAME`. The default is every part that the agent has. */
  parts?: string[] | undefined;
  attempts?: number | undefined;
  /** US dollars, for all that these trials cost, in earlier runs too. */
  budget?: number | undefined;
  seed?: number | undefined;
}

const Figures = z.object({
  agent: z.string(),
  attempts: z.int().positive().max(1000).default(1),
  parallel: z.int().positive().optional(),
  budget: z.number().positive().optional(),
  seed: z.int().default(1),
});

/** Compares an agent with itself less each part of its set-up. The same call resumes, as `run` does. */
export async function ablate(options: CommonOptions & AblateOptions): Promise<Ablation> {
  const { agent, attempts, budget, seed } = checkedOptions(Figures, options);
  using project = await openProject(options);
  const tasks = choose(project, options).filter(({ task }) => task.gradedBy === "tests");
  if (tasks.length === 0)
    throw new InputError(
      "No chosen task is graded by tests.",
      "Name others, or find more with `mergerate mine`.",
    );
  const found = await survey(agent, tasks, project);
  const parts = chosenParts(agent, found, options.parts);

  // On a task where the agent never had a part, taking it away would buy the same trial twice.
  const tasksOf = new Map([...parts].map(([part, ids]) => [nameWithout(agent, part), new Set(ids)]));
  tasksOf.set(agent, new Set([...parts.values()].flat()));
  const agents = [...tasksOf.keys()];
  const grid = tasks.map(({ task, requests }) => ({
    id: task.id,
    variants: requests.map(({ variant }) => variant),
  }));
  const rounds = gridRounds({ tasks: grid, agents, attempts, seed }).map((round) =>
    round.filter((cell) => tasksOf.get(cell.agent)?.has(cell.task)),
  );

  await using session = await openRunSession(project, { ...options, agents });
  const policy = fixedPolicy(rounds, "grid", seed);
  const result = await runPolicy(session, { tasks, policy, budget, preface: preface(agent, parts) });
  const scored = scoredTrials(result, [...(found?.parts.keys() ?? [])], project);
  const without = new Map([...parts.keys()].map((part) => [part, scored(nameWithout(agent, part))]));
  return { agent, ...analyseAblation(scored(agent), without), ...result };
}

/** By agent. Older releases did not start the repository's servers and hooks, and their trials record no uses. */
function scoredTrials(
  { trials }: RunResult,
  parts: string[],
  { store, emit }: Project,
): (agent: string) => Attempt[] {
  const all = trials
    .filter(({ outcome }) => outcome === "resolved" || outcome === "unresolved")
    .map((trial) => ({
      ...trial,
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
async function survey(name: string, tasks: ChosenTask[], project: Project): Promise<SetupSurvey | undefined> {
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
function chosenParts(
  agent: string,
  found: SetupSurvey | undefined,
  names: string[] = [],
): Map<string, string[]> {
  const parts = found?.parts ?? new Map<string, string[]>();
  if (parts.size === 0)
    throw new InputError(
      `The agent ${JSON.stringify(agent)} has no instructions, skills, MCP servers or hooks on these tasks.`,
      found?.agent.agentFiles === "today"
        ? "Give it some in mergerate.yaml; docs/setup.md shows how."
        : "If the repository has gained them since, give the agent `agentFiles: today` in mergerate.yaml. docs/setup.md shows how.",
    );
  const unknown = names.find((name) => !parts.has(name));
  if (unknown !== undefined) throw unknownName("part", unknown, [...parts.keys()]);
  return new Map([...parts].filter(([part]) => names.length === 0 || names.includes(part)));
}

function preface(agent: string, parts: Map<string, string[]>): string[] {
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
