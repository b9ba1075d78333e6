import { setTimeout as sleep } from "node:timers/promises";
import { Config } from "../../src/config/schema.js";
import { withCall } from "../../src/domain/launch.js";
import { NO_TOKENS } from "../../src/domain/usage.js";
import { runPolicy } from "../../src/running/run-policy.js";
import { fullGrid } from "../../src/trials/policies/grid.js";

/** A task that only a stand-in executor can run. */
export function paperTask(id, fields = {}) {
  return {
    id,
    base: "b".repeat(40),
    commit: "c".repeat(40),
    date: "2025-01-01T00:00:00Z",
    title: id,
    request: `Fix ${id}`,
    gradedBy: "tests",
    fixFiles: ["a.js"],
    testFiles: [],
    fixLines: 1,
    recipe: { dependencies: [], build: [], suites: [], testPaths: [], timeoutSeconds: 60 },
    failToPass: ["a"],
    passToPass: [],
    flaky: [],
    validatedOn: "",
    baseline: "taken",
    ...fields,
  };
}

export function paperTasks(count) {
  return Array.from({ length: count }, (_, at) => paperTask(`t${at}`));
}

export function paperResult(patch, cost = 0) {
  return {
    ending: patch === null ? "error" : "finished",
    usage: { tokens: NO_TOKENS, steps: 1, cost, models: [] },
    seconds: { setup: 0, agent: 1, capture: 0 },
    notes: [],
    patch: patch === null ? null : Buffer.from(patch).toString("base64"),
    transcript: "",
  };
}

export function paperGrade(patch) {
  const outcome = patch.toString().startsWith("good") ? "resolved" : "unresolved";
  return { grade: { outcome, failing: [], touchedTests: [], seconds: 0 }, log: "" };
}

/**
 * An executor with no sandbox. `script(spec)` gives `{ calls, patch, error, ms }`: the cost of each model call
 * (null is an unknown price, assumed to be a dollar), and then a patch, which is graded as resolved when it starts with "good", or an error.
 */
export function standIn(script = () => ({}), slots = 1) {
  const seen = { runs: [], grades: 0, atOnce: 0, mostAtOnce: 0 };
  async function act(spec, { launch, signal, onSpend, budgetLeft }) {
    const { calls = [], patch = "good", error, ms = 0 } = await script(spec);
    let soFar = launch;
    for (const cost of calls) {
      if (budgetLeft?.() === 0) throw new Error("The budget is spent.");
      await sleep(0);
      soFar = withCall(soFar, cost === null ? { known: 0, assumed: 1 } : { known: cost, assumed: 0 });
      onSpend(soFar);
    }
    await sleep(ms, undefined, { signal });
    const total = soFar.assumed ? null : soFar.cost;
    return error ? { ...paperResult(null, total), detail: error } : paperResult(patch, total);
  }
  return {
    seen,
    slots: () => slots,
    run(spec, control) {
      seen.runs.push(spec);
      seen.mostAtOnce = Math.max(seen.mostAtOnce, ++seen.atOnce);
      return act(spec, control).finally(() => seen.atOnce--);
    },
    async grade(_task, patch) {
      seen.grades++;
      return paperGrade(patch);
    },
  };
}

/** A repository whose commits hold no agent files. */
export const NO_FILES = { snapshot: async () => ({ files: new Map() }) };

/** The real plan, scheduler and store around any executor. */
export function runOnPaper(store, executor, options) {
  const {
    tasks,
    names = ["a", "b"],
    attempts = 1,
    budget,
    signal,
    emit = () => {},
    approve = async () => {},
  } = options;
  const agents = names.map((name) => ({ name, harness: "command", fingerprint: name, ...options.agent }));
  const grants = { hosts: ["models.example"], variables: [], paths: [] };
  const plannedAgents = agents.map((agent) => ({ agent, roughCost: null, grants }));
  const project = {
    store,
    gone: new Set(),
    repository: NO_FILES,
    config: Config.parse({}),
    emit,
    signal,
    approve,
  };
  const grid = {
    tasks: tasks.map(({ id }) => ({ id, variants: ["original"] })),
    agents: names,
    attempts,
    seed: 1,
  };
  return runPolicy(
    { project, agents, plannedAgents, executor, canRun: () => true },
    {
      tasks: tasks.map((task) => ({ task, requests: [{ variant: "original", text: task.request }] })),
      policy: options.policy ?? fullGrid(grid),
      budget,
    },
  );
}
