import { join } from "node:path";
import { Store } from "../../src/store/store.js";
import { putTrial } from "./put-trial.js";
import { testRepository } from "./repository.js";
import { drawn } from "./results.js";
import { paperTask } from "./stand-in.js";

/** A repository with a real store, to which `add` gives trials as `drawn` takes them. No agent runs. */
export function storedTrials() {
  const repository = testRepository();
  repository.commit("Start");
  const store = Store.open(join(repository.path, ".mergerate"));
  let minute = 0;

  function put({ system, task: id, ...observed }, settings, purpose) {
    const task = store.tasks.get(id) ?? paperTask(id);
    store.tasks.put(task);
    putTrial(store, {
      ...observed,
      ...(observed.resolved === null ? { ending: "error", detail: "HTTP 500", patch: null } : { patch: "" }),
      task,
      agent: { harness: "command", fingerprint: system, ...settings },
      purpose,
      finishedAt: new Date(Date.UTC(2026, 1, 1, 0, minute++)).toISOString(),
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
