import { harnessOf } from "../agents/registry.js";
import { agentFilesAt } from "../agents/setup/files.js";
import { findFixInSetup } from "../agents/setup/find-fix.js";
import { setupOf } from "../agents/setup/setup.js";
import { type Agent, isControl } from "../domain/agent.js";
import { describePart } from "../domain/agent-setup.js";
import { counted } from "../domain/figures.js";
import { listed } from "../domain/phrases.js";
import type { Task } from "../domain/task.js";
import type { Repository } from "../git/repository.js";
import type { PlannedTrial } from "./planned.js";

const MOST_NAMED = 8;

/** What one agent is given across tasks. Each list holds the ids of the tasks that it applies to. */
export interface SetupSurvey {
  agent: Agent;
  tasks: string[];
  parts: Map<string, string[]>;
  leftOut: Map<string, string[]>;
  /** By file, the tasks whose fix it holds. */
  exposing: Map<string, string[]>;
}

export async function surveySetups(
  trials: Pick<PlannedTrial, "agent" | "task">[],
  repositoryOf: (task: Task) => Repository,
): Promise<SetupSurvey[]> {
  const agentsByTask = new Map<Task, Set<Agent>>();
  for (const { agent, task } of trials)
    if (!isControl(agent.harness)) agentsByTask.set(task, (agentsByTask.get(task) ?? new Set()).add(agent));

  const surveys = new Map<Agent, SetupSurvey>();
  for (const [task, agents] of agentsByTask) {
    const repository = repositoryOf(task);
    const base = await agentFilesAt(task.base, repository);
    for (const agent of agents) {
      const survey: SetupSurvey = surveys.get(agent) ?? {
        agent,
        tasks: [],
        parts: new Map(),
        leftOut: new Map(),
        exposing: new Map(),
      };
      surveys.set(agent, survey);
      const setup = setupOf(agent, task, base, []);
      const file = await findFixInSetup(setup, task, repository);
      const note = (lists: Map<string, string[]>, keys: string[]): void => {
        for (const key of new Set(keys)) lists.set(key, [...(lists.get(key) ?? []), task.id]);
      };
      survey.tasks.push(task.id);
      note(survey.parts, setup.parts);
      note(survey.leftOut, setup.leftOut);
      note(survey.exposing, file ? [file] : []);
    }
  }
  return [...surveys.values()];
}

/** Which agent files each agent gets. A command that has none goes unmentioned. */
export function setupLines(surveys: SetupSurvey[]): string[] {
  const shown = surveys.filter(
    ({ agent, parts, exposing }) => harnessOf(agent) || agent.agentFiles || parts.size + exposing.size > 0,
  );
  if (shown.length === 0) return [];
  const leftOut = [...new Set(shown.flatMap((survey) => [...survey.leftOut.keys()]))];
  return [
    "Instructions, skills, MCP servers and hooks:",
    ...shown.flatMap(describeSurvey),
    ...(leftOut.length > 0 ? ["Left out of the repository's agent files, for all agents alike:"] : []),
    ...leftOut.map((what) => `  ${what}`),
  ];
}

function describeSurvey({ agent, tasks, parts, exposing }: SetupSurvey): string[] {
  const when = agent.agentFiles === "today" ? "as they are today" : "as they were at each task's base";
  const named = [...parts].map(([part, { length }]) =>
    length < tasks.length ? `${describePart(part)} (${counted(length, "task")})` : describePart(part),
  );
  return [
    `  ${agent.name}: the repository's agent files ${when}. It has ${named.length > 0 ? listed(named, MOST_NAMED) : "none of these"}.`,
    ...[...exposing].map(
      ([file, ids]) =>
        `    It is not run on ${listed(ids)}, since ${JSON.stringify(file)} gives the fix away.`,
    ),
  ];
}
