import { resolve } from "node:path";
import { checkMargin, type GateTerms, gateFindings } from "../analysis/decision/gate.js";
import { matrixOf } from "../analysis/matrix.js";
import { usualAttempts } from "../analysis/summary.js";
import { InputError } from "../domain/errors.js";
import { ORIGINAL } from "../domain/request.js";
import { isPlain } from "../domain/trial.js";
import { readSources, type SourceOptions } from "../exchange/read-sources.js";
import { writeOutput } from "../files/write-output.js";
import { type CommonOptions, contextOf } from "../project/context.js";
import { openProject } from "../project/open.js";
import { checkOutputs } from "../report/files.js";
import { type Gate, gateOutline } from "../report/gate.js";
import { markdownReport } from "../report/render/markdown.js";
import { currentTrials, resultsOf } from "../results/store-results.js";
import { chooseTasks } from "../running/choose-tasks.js";
import { agentCalled, baselineOf, compareStored, configuredBaseline, regradeFirst } from "../running/gate.js";
import { runGrid } from "../running/run-grid.js";
import { openRunSession } from "../running/session.js";
import type { RunOptions } from "./run.js";

export interface GateOptions
  extends GateTerms,
    Partial<SourceOptions>,
    Pick<RunOptions, "attempts" | "budget" | "parallel" | "redis"> {
  /** The variant of the request. The default is `original`. */
  request?: string | undefined;
  /** False compares the stored trials, and runs no agent. With `sources`, nothing is run either. */
  run?: boolean | undefined;
  /** Write the verdict to this file, for a pull request. */
  markdown?: string | undefined;
}

/** Runs a candidate on the tasks of a stored baseline, and says whether it loses more than the margin. */
export async function gate(options: CommonOptions & GateOptions): Promise<Gate> {
  checkMargin(options.margin);
  const context = contextOf(options);
  const { sources = [], markdown } = options;
  const read = sources.length > 0 ? await readSources(context, { ...options, sources }) : undefined;
  if (read && markdown !== undefined)
    checkOutputs(
      context,
      [markdown],
      read.sources.map(({ path }) => path),
    );
  const findings = read
    ? { ...gateFindings(read, options), notices: read.notices }
    : await gateOnStore(options);
  if (markdown !== undefined)
    await writeOutput(resolve(context.directory, markdown), markdownReport(gateOutline(findings)));
  return findings;
}

async function gateOnStore(options: CommonOptions & GateOptions): Promise<Gate> {
  using project = await openProject(options);
  const { store } = project;
  const { request = ORIGINAL } = options;
  const plain = currentTrials(store, request).filter(({ trial }) => isPlain(trial));
  if (options.run === false) {
    const candidate = agentCalled(plain, options.candidate);
    const baseline = baselineOf(plain, options.baseline, candidate);
    const tried = plain.filter(({ trial }) => trial.agent.fingerprint === candidate.fingerprint);
    await regradeFirst(project, options, [...new Set(tried.map(({ task }) => task))]);
    return compareStored(project, request, options.margin, baseline, candidate);
  }

  const configured = await configuredBaseline(project, options, plain);
  await using session = await openRunSession(project, { ...options, agents: [options.candidate] });
  const [candidate, another] = session.agents;
  if (!candidate || another)
    throw new InputError(
      `The candidate ${JSON.stringify(options.candidate)} is several agents.`,
      "Name one of them.",
    );
  const stored = baselineOf(plain, options.baseline, candidate, configured);
  const baseline = plain.filter(({ trial }) => trial.agent.fingerprint === stored.fingerprint);
  const scored = new Set(
    baseline.filter(({ grading }) => grading && grading.outcome !== "error").map(({ task }) => task.id),
  );
  const [row] = matrixOf(resultsOf(baseline)).rows;
  if (!row || scored.size === 0) {
    throw new InputError(
      `The baseline ${JSON.stringify(options.baseline)} has no scored trial, or is a control.`,
      "Run the baseline first, with `mergerate run --agent NAME`.",
    );
  }
  const tasks = chooseTasks(project, { tasks: [...scored], requests: [request] }).filter(({ task }) =>
    session.canRun(task),
  );
  await runGrid(session, tasks, {
    attempts: options.attempts ?? usualAttempts(row),
    budget: options.budget,
    seed: 1,
  });
  return compareStored(project, request, options.margin, stored, candidate);
}
