import { z } from "zod";
import { analyseAblation } from "../analysis/ablation.js";
import { nameWithout } from "../domain/agent-setup.js";
import { checkedOptions } from "../domain/checked-options.js";
import { InputError } from "../domain/errors.js";
import type { CommonOptions } from "../project/context.js";
import { openProject } from "../project/open.js";
import type { Ablation } from "../report/ablation.js";
import { ablationPreface, chosenParts, scoredTrials, surveyAgent } from "../running/ablation.js";
import { chooseTasks, type TaskChoice } from "../running/choose-tasks.js";
import { runPolicy } from "../running/run-policy.js";
import { openRunSession, type RunSessionOptions } from "../running/session.js";
import { fixedPolicy, gridRounds } from "../trials/policies/grid.js";

export interface AblateOptions extends TaskChoice, Omit<RunSessionOptions, "agents"> {
  agent: string;
  /** `instructions`, `skill:NAME`, `mcp:NAME` or `hook:NAME`. The default is every part that the agent has. */
  parts?: string[] | undefined;
  attempts?: number | undefined;
  /** US dollars, for all that these trials cost, in earlier runs too. */
  budget?: number | undefined;
  seed?: number | undefined;
}

const CheckedOptions = z.object({
  agent: z.string(),
  attempts: z.int().positive().max(1000).default(1),
  parallel: z.int().positive().optional(),
  budget: z.number().positive().optional(),
  seed: z.int().default(1),
});

/** Compares an agent with itself less each part of its set-up. The same call resumes, as `run` does. */
export async function ablate(options: CommonOptions & AblateOptions): Promise<Ablation> {
  const { agent, attempts, budget, seed } = checkedOptions(CheckedOptions, options);
  using project = await openProject(options);
  const tasks = chooseTasks(project, options).filter(({ task }) => task.gradedBy === "tests");
  if (tasks.length === 0)
    throw new InputError(
      "No chosen task is graded by tests.",
      "Name others, or find more with `mergerate mine`.",
    );
  const found = await surveyAgent(agent, tasks, project);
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
  const result = await runPolicy(session, { tasks, policy, budget, preface: ablationPreface(agent, parts) });
  const scored = scoredTrials(result, [...(found?.parts.keys() ?? [])], project);
  const without = new Map([...parts.keys()].map((part) => [part, scored(nameWithout(agent, part))]));
  return { agent, ...analyseAblation(scored(agent), without), ...result };
}
