import { experimentFigures } from "../../analysis/experiments.js";
import { isControl } from "../../domain/agent.js";
import { InputError } from "../../domain/errors.js";
import { counted } from "../../domain/figures.js";
import { ORIGINAL } from "../../domain/request.js";
import { type ExperimentFindings, experimentFindings } from "../../report/findings.js";
import { currentTrials, resultsOf } from "../../results/store-results.js";
import type { RunResult } from "../../trials/summary.js";
import { runPolicy } from "../run-policy.js";
import { coreDesign, type ExperimentDesign, raceDesign, rerunDesign, type Setting } from "./designs.js";
import type { ExperimentOptions } from "./options.js";

/** Runs trials that are chosen on results, and reads them as that choice demands. */
export async function runExperiment(
  given: Omit<Setting, "request">,
  options: ExperimentOptions & { budget?: number | undefined },
): Promise<RunResult & ExperimentFindings> {
  const setting = comparable(given);
  const { store } = setting.session.project;
  const { experiment, policy } = designOf(setting, options);
  const result = await runPolicy(setting.session, {
    tasks: setting.tasks,
    policy,
    budget: options.budget,
    onApproved: () => store.experiments.put(experiment),
  });
  const names = new Map(experiment.agents.map(({ fingerprint, name }) => [fingerprint, name]));
  const trials = currentTrials(store, setting.request).flatMap((current) => {
    const system = names.get(current.trial.agent.fingerprint);
    return system === undefined ? [] : { ...current, system };
  });
  const results = { ...resultsOf(trials), systems: experiment.agents.map(({ name }) => ({ name })) };
  return { ...result, ...experimentFindings(experimentFigures({ ...results, experiments: [experiment] })) };
}

function designOf(setting: Setting, options: ExperimentOptions): ExperimentDesign {
  if (options.core !== undefined) return coreDesign(setting, options.core);
  return options.discordant ? rerunDesign(setting) : raceDesign(setting, options);
}

/** Controls are never ranked, and a review-only task gives no verdict to choose on. */
function comparable(given: Omit<Setting, "request">): Setting {
  const { session } = given;
  const agents = session.agents.filter(({ harness }) => !isControl(harness));
  const tasks = given.tasks.filter(({ task }) => task.gradedBy === "tests");
  if (agents.length < 2) {
    throw new InputError(
      `This compares agents with each other, and there ${agents.length === 1 ? `is only ${JSON.stringify(agents[0]?.name)}` : "are only controls"}.`,
      "Name at least two with --agent, besides any controls.",
    );
  }
  if (tasks.length === 0)
    throw new InputError(
      "Every task is review-only, so there is no verdict to choose trials on.",
      "Mine tasks with tests.",
    );
  const leftOut = {
    control: session.agents.length - agents.length,
    "review-only task": given.tasks.length - tasks.length,
  };
  for (const [kind, count] of Object.entries(leftOut))
    if (count > 0)
      session.project.emit({ type: "notice", level: "info", message: `Left out: ${counted(count, kind)}.` });
  return {
    ...given,
    session: { ...session, agents },
    tasks,
    request: tasks[0]?.requests[0]?.variant ?? ORIGINAL,
  };
}
