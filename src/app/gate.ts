import { resolve } from "node:path";
import { checkMargin, type GateTerms, gateFindings } from "../analysis/decision/gate.js";
import { matrixOf } from "../analysis/matrix.js";
import { usualAttempts } from "../analysis/summary.js";
import type { Agent } from "../domain/agent.js";
import { InputError } from "../domain/errors.js";
import { ORIGINAL } from "../domain/request.js";
import { narrowed, plainPart } from "../domain/results.js";
import { isPlain } from "../domain/trial.js";
import { writeOutput } from "../files/write-output.js";
import { warning } from "../formats/notice.js";
import { measureNotices } from "../measures/registry.js";
import { type CommonOptions, contextOf } from "../project/context.js";
import { openProject } from "../project/open.js";
import type { Project } from "../project/project.js";
import { checkOutputs } from "../report/files.js";
import { type Gate, gateOutline } from "../report/gate.js";
import { labelled } from "../report/labels.js";
import { supplyLimit } from "../report/plan.js";
import { markdownReport } from "../report/render/markdown.js";
import { agentNames, fullName } from "../results/agent-names.js";
import { joinResults } from "../results/join.js";
import { currentTrials, resultsOf } from "../results/store-results.js";
import { HISTORY } from "../store/store.js";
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
    return compareStored(
      project,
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
  const tasks = choose(project, { tasks: [...scored], requests: [request] }).filter(({ task }) =>
    session.canRun(task),
  );
  await runGrid(session, tasks, {
    attempts: options.attempts ?? usualAttempts(row),
    budget: options.budget,
    seed: 1,
  });
  return compareStored(project, request, options.margin, stored, candidate);
}

/** The names are read afresh, because a candidate that has run takes over a name that it shares with the baseline. */
function compareStored(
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
