import { resolve } from "node:path";
import { checkMargin, type GateFindings, type GateTerms, gateFindings } from "../analysis/decision/gate.js";
import { matrixOf } from "../analysis/matrix.js";
import { usualAttempts } from "../analysis/summary.js";
import type { Agent } from "../domain/agent.js";
import { InputError } from "../domain/errors.js";
import { ORIGINAL } from "../domain/request.js";
import { isPlain } from "../domain/trial.js";
import { writeOutput } from "../files/write-output.js";
import { type CommonOptions, contextOf } from "../project/context.js";
import { openProject } from "../project/project.js";
import { gateMarkdown } from "../report/spending/gate.js";
import { agentNames, fullName } from "../results/agent-names.js";
import { currentTrials, resultsOf, storeResults } from "../results/store-results.js";
import type { Store } from "../store/store.js";
import { agentCalled, baselineOf, configuredBaseline } from "./baseline.js";
import { choose } from "./choose.js";
import { readSources, type SourceOptions } from "./read-sources.js";
import { type RunOptions, runGrid } from "./run.js";
import { openRunSession } from "./run-session.js";

export interface GateOptions
  extends GateTerms,
    Partial<SourceOptions>,
    Pick<RunOptions, "attempts" | "budget" | "parallel" | "redis"> {
  /** The variant of the request. The default is `original`. */
  request?: string | undefined;
  /** False compares the stored trials, and runs nothing. With `sources`, nothing is run either. */
  run?: boolean | undefined;
  /** Write the verdict to this file, for a pull request. */
  markdown?: string | undefined;
}

/** Runs a candidate on the tasks of a stored baseline, and says whether it loses more than the margin. */
export async function gate(options: CommonOptions & GateOptions): Promise<GateFindings> {
  checkMargin(options.margin);
  const context = contextOf(options);
  const { sources = [], markdown } = options;
  const findings =
    sources.length > 0
      ? gateFindings(await readSources(context, { ...options, sources }), options)
      : await gateOnStore(options);
  if (markdown !== undefined) await writeOutput(resolve(context.directory, markdown), gateMarkdown(findings));
  return findings;
}

async function gateOnStore(options: CommonOptions & GateOptions): Promise<GateFindings> {
  using project = await openProject(options);
  const { store } = project;
  const { request = ORIGINAL } = options;
  const plain = currentTrials(store, request).filter(({ trial }) => isPlain(trial));
  if (options.run === false) {
    const candidate = agentCalled(plain, options.candidate);
    return compareStored(
      store,
      request,
      options.margin,
      baselineOf(plain, options.baseline, candidate),
      candidate,
    );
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
  const tasks = choose(project, { tasks: [...scored], requests: [request] });
  await runGrid(session, tasks, {
    attempts: options.attempts ?? usualAttempts(row),
    budget: options.budget,
    seed: 1,
  });
  return compareStored(store, request, options.margin, stored, candidate);
}

/** The names are read afresh, because a candidate that has run takes over a name that it shares with the baseline. */
function compareStored(
  store: Store,
  request: string,
  margin: number,
  baseline: Agent,
  candidate: Agent,
): GateFindings {
  const names = agentNames(store.trials.all());
  const nameOf = (agent: Agent): string => names.get(agent.fingerprint) ?? fullName(agent);
  const results = storeResults(store, request);
  return gateFindings(
    { ...results, systems: [{ name: nameOf(candidate) }, ...results.systems] },
    { margin, baseline: nameOf(baseline), candidate: nameOf(candidate) },
  );
}
