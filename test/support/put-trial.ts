import { graderVersion } from "../../src/domain/grading.js";
import { originalRequest } from "../../src/domain/request.js";
import { trialId, trialKey } from "../../src/domain/trial.js";

/**
 * Stores a trial that no agent ran, and returns its id. It is given `task`, `agent` and a stored `patch`, and any other
 * field of a trial. It is graded where `resolved` is true or false.
 */
export function putTrial(store, given) {
  const { task, agent, attempt = 1, cost = null, seconds = 30, purpose = "grid", ...rest } = given;
  const { resolved, failing = [], ...fields } = rest;
  const request = originalRequest(task);
  const key = trialKey({ task, request, agent, attempt });
  const id = trialId(key);
  store.trials.put({
    id,
    key,
    agent,
    variant: request.variant,
    ending: "finished",
    notes: [],
    caps: {},
    usage: { tokens: { input: 1, cacheRead: 0, cacheWrite: 0, output: 1 }, steps: 3, cost, models: [] },
    seconds: { setup: 1, agent: seconds, capture: 1 },
    provenance: { run: "run", purpose, seed: 1, position: 0 },
    finishedAt: "2026-02-01T00:00:00Z",
    ...fields,
  });
  if (typeof resolved !== "boolean") return id;
  const outcome = resolved ? "resolved" : "unresolved";
  store.gradings.put({
    trial: id,
    grader: graderVersion(task),
    outcome,
    failing,
    touchedTests: [],
    seconds: 1,
  });
  return id;
}
