import { join } from "node:path";
import { graderVersion } from "../../src/domain/grading.js";
import { originalRequest } from "../../src/domain/request.js";
import { trialId, trialKey } from "../../src/domain/trial.js";
import { Store } from "../../src/store/store.js";
import { testRepository } from "./repository.js";
import { drawn } from "./results.js";
import { paperTask } from "./stand-in.js";

/** A repository with a real store, to which `add` gives trials as `drawn` takes them. No agent runs. */
export function storedTrials() {
  const repository = testRepository();
  repository.commit("Start");
  const store = Store.open(join(repository.path, ".mergerate"));
  let minute = 0;

  function put({ system, task: id, attempt, resolved, cost = null, seconds = 30 }, settings, purpose) {
    const task = store.tasks.get(id) ?? paperTask(id);
    const agent = { harness: "command", fingerprint: system, ...settings };
    const key = trialKey({ task, request: originalRequest(task), agent, attempt });
    const ending =
      resolved === null
        ? { ending: "error", detail: "HTTP 500", patch: null }
        : { ending: "finished", patch: "" };
    store.tasks.put(task);
    store.trials.put({
      id: trialId(key),
      key,
      agent,
      variant: "original",
      notes: [],
      caps: {},
      ...ending,
      usage: { tokens: { input: 1, cacheRead: 0, cacheWrite: 0, output: 1 }, steps: 3, cost, models: [] },
      seconds: { setup: 1, agent: seconds, capture: 1 },
      provenance: { run: "run", purpose, seed: 1, position: 0 },
      finishedAt: new Date(Date.UTC(2026, 1, 1, 0, minute++)).toISOString(),
    });
    if (resolved === null) return;
    const outcome = resolved ? "resolved" : "unresolved";
    store.gradings.put({
      trial: trialId(key),
      grader: graderVersion(task),
      outcome,
      failing: [],
      touchedTests: [],
      seconds: 1,
    });
  }

  return {
    ...repository,
    store,
    options: { directory: repository.path, env: { HOME: repository.home, PATH: process.env.PATH } },
    add(lines, purpose = "grid") {
      const { systems, observations } = drawn(lines);
      store.transaction(() => {
        for (const observation of observations)
          put(
            observation,
            systems.find(({ name }) => name === observation.system),
            purpose,
          );
      });
    },
    editTask: (id, changes) => store.tasks.put({ ...store.tasks.get(id), ...changes }),
    async [Symbol.asyncDispose]() {
      store[Symbol.dispose]();
      await repository[Symbol.asyncDispose]();
    },
  };
}
