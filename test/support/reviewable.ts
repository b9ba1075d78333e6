import { join } from "node:path";
import { Store } from "../../src/store/store.js";
import { putTrial } from "./put-trial.js";
import { testRepository } from "./repository.js";

const RECIPE = { dependencies: [], build: [], suites: [], testPaths: ["test/**"], timeoutSeconds: 60 };

/** A file of sixty lines with `middle` in the middle, so that a diff of it has context to expand. */
export function source(middle) {
  const filler = (from) =>
    Array.from({ length: 30 }, (_, at) => `export const line${from + at} = ${from + at};`);
  return `${[...filler(1), middle, ...filler(32)].join("\n")}\n`;
}

/**
 * A real repository whose store holds finished trials. A task is `{request, before, fix, tests, attempts}`, where
 * an attempt is `{agent, files, passes, cost}` and files are given whole.
 */
export function reviewableRepository(tasks) {
  const repository = testRepository();
  repository.git("config", "user.name", "First Reviewer");
  const openStore = () => Store.open(join(repository.path, ".mergerate"));
  using store = openStore();
  for (const [at, given] of tasks.entries()) {
    const { request = `Request ${at}`, before, fix, tests = {}, attempts, ...rest } = given;
    const base = repository.commit("Prepare", before);
    const patches = attempts.map(({ files }) => {
      repository.commit("Attempt", files);
      const patch = repository.git("diff", "--binary", "--full-index", "--no-renames", base, "HEAD");
      repository.git("reset", "--quiet", "--hard", base);
      return Buffer.from(patch && `${patch}\n`);
    });
    const task = {
      id: `task-${at}`,
      base,
      commit: repository.commit("Fix", { ...fix, ...tests }),
      request,
      title: request.split("\n")[0],
      date: "2026-01-01T00:00:00Z",
      gradedBy: "tests",
      recipe: RECIPE,
      fixFiles: Object.keys(fix),
      testFiles: Object.keys(tests),
      fixLines: 2,
      validatedOn: "",
      failToPass: ["the hidden test"],
      passToPass: [],
      flaky: [],
      ...rest,
    };
    store.transaction(() => {
      store.tasks.put(task);
      for (const [position, attempt] of attempts.entries())
        storeAttempt(store, task, attempt, patches[position]);
    });
  }
  return { ...repository, openStore };
}

function storeAttempt(store, task, { agent: name, passes = false, cost = 0.4321, attempt, purpose }, patch) {
  const id = putTrial(store, {
    task,
    agent: { name, harness: "command", command: "true", fingerprint: `fingerprint-${name}` },
    attempt,
    purpose,
    cost,
    seconds: 30 + cost * 200,
    patch: store.patches.put(patch),
    ...(task.gradedBy !== "review" && { resolved: passes, failing: passes ? [] : task.failToPass }),
  });
  store.logs.write(`transcripts/${id}.log`, `what ${name} thought`);
}

/** Stores what `live` would: for each author's login, how many pull requests were merged clean and closed. */
export function storeLive(store, authors, repository = "https://github.example.invalid/acme/shop") {
  const at = "2026-01-05T00:00:00Z";
  const pulls = Object.entries(authors).flatMap(([login, { merged, closed }]) =>
    Array.from({ length: merged + closed }, (_, place) => ({
      login,
      state: place < merged ? "merged" : "closed",
    })),
  );
  store.transaction(() => {
    for (const [number, { login, state }] of pulls.entries()) {
      store.pullRequests.put({
        repository,
        number,
        login,
        state,
        title: "",
        body: "",
        branch: "work",
        labels: [],
        createdAt: at,
        updatedAt: at,
        mergedAt: state === "merged" ? "2026-01-05T06:00:00Z" : null,
        commits: [{ hash: `${number}`, message: "", isMerge: false, login, email: "", authoredAt: at }],
        commitsMissing: false,
        feedback: [],
        forcePushes: [],
      });
    }
    const times = {
      from: at,
      since: at,
      updatedThrough: at,
      historyThrough: at,
      syncedAt: "2026-02-01T00:00:00Z",
    };
    store.liveSyncs.put({ repository, ...times, reverts: {} });
  });
}
