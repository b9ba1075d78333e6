import { expect, test } from "vitest";
import { Store } from "../../src/store/store.js";
import { LowDisk } from "../../src/trials/capacity.js";
import { fixedPolicy, gridRounds } from "../../src/trials/policies/grid.js";
import { temporaryFolder } from "../support/folders.js";
import { paperTask, paperTasks, runOnPaper, standIn } from "../support/stand-in.js";

const scheduled = test.extend({
  store: async ({ task: _ }, use) => {
    await using folder = temporaryFolder();
    using store = Store.open(folder.path);
    await use(store);
  },
});

const outcomes = (result) => result.trials.map(({ outcome }) => outcome);

test("the grid is seeded, interleaved, and lets each agent go first in turn", () => {
  const grid = (count, seed) =>
    gridRounds({
      tasks: paperTasks(count).map(({ id }) => ({ id, variants: ["original"] })),
      agents: ["a", "b"],
      attempts: 2,
      seed,
    });
  const order = (rounds) => rounds.map(([{ task }]) => task);
  const rounds = grid(9, 1);
  expect(
    rounds
      .slice(0, 2)
      .flat()
      .map(({ agent }) => agent),
  ).toEqual(["a", "b", "b", "a"]);
  expect(rounds.map(([{ attempt }]) => attempt).join("")).toBe("111111111222222222");
  expect(order(grid(9, 2))).not.toEqual(order(rounds));
  expect(order(grid(10, 1)).filter((task) => task !== "t9")).toEqual(order(rounds));
});

scheduled("every planned trial finishes, no more at once than there are slots", async ({ store }) => {
  const executor = standIn(({ agent }) => ({ patch: agent.name === "a" ? "good" : "bad", ms: 5 }), 3);
  const result = await runOnPaper(store, executor, { tasks: paperTasks(4), attempts: 2 });
  expect([result.planned, result.trials.length, executor.seen.mostAtOnce]).toEqual([16, 16, 3]);
  expect(result.trials.every(({ agent, outcome }) => (agent === "a") === (outcome === "resolved"))).toBe(
    true,
  );
  expect(new Set(executor.seen.runs.map(({ caps }) => JSON.stringify(caps))).size).toBe(1);
  expect(executor.seen.runs.map(({ provenance }) => provenance.position)).toEqual([...Array(16).keys()]);
});

scheduled("a second run buys nothing, asks nothing, and lists the same trials", async ({ store }) => {
  const tasks = paperTasks(2);
  const first = await runOnPaper(store, standIn(), { tasks });
  const executor = standIn();
  const second = await runOnPaper(store, executor, {
    tasks,
    approve: () => Promise.reject(new Error("asked")),
  });
  expect([second.trials, executor.seen.runs, executor.seen.grades]).toEqual([first.trials, [], 0]);
});

scheduled("nothing starts when the plan is declined", async ({ store }) => {
  const approve = () => Promise.reject(new Error("declined"));
  await expect(runOnPaper(store, standIn(), { tasks: paperTasks(1), approve })).rejects.toThrow("declined");
  expect(store.launches.all()).toEqual([]);
});

scheduled(
  "a launch is stored before the agent starts, and the patch before it is graded",
  async ({ store }) => {
    const seen = [];
    const executor = standIn(() => ({ patch: `good, after ${store.launches.all().length} launch` }));
    executor.grade = async () => {
      seen.push(store.patches.get(store.trials.all()[0].patch).toString());
      throw new Error("the sandbox did not start");
    };
    const plan = { tasks: paperTasks(1), names: ["a"] };
    expect(outcomes(await runOnPaper(store, executor, plan))).toEqual(["error"]);
    expect(seen).toEqual(["good, after 1 launch"]);

    const later = standIn();
    expect(outcomes(await runOnPaper(store, later, plan))).toEqual(["resolved"]);
    expect(later.seen.runs).toEqual([]);
  },
);

scheduled("changed tests regrade, and a changed request buys anew", async ({ store }) => {
  const counts = async (task) => {
    const executor = standIn();
    await runOnPaper(store, executor, { tasks: [task] });
    return [executor.seen.runs.length, executor.seen.grades];
  };
  expect(await counts(paperTask("t"))).toEqual([2, 2]);
  expect(await counts(paperTask("t", { passToPass: ["more"] }))).toEqual([0, 2]);
  expect(await counts(paperTask("t", { request: "Reworded" }))).toEqual([2, 2]);
});

scheduled("only errored trials are tried again, and what they cost is kept", async ({ store }) => {
  const tasks = paperTasks(3);
  const flaky = standIn(({ task, agent }) => ({
    calls: [1],
    error: task.id + agent.name === "t1b" && "HTTP 429",
  }));
  expect(
    outcomes(await runOnPaper(store, flaky, { tasks })).filter((outcome) => outcome === "error"),
  ).toHaveLength(1);
  const calm = standIn(() => ({ calls: [1] }));
  const result = await runOnPaper(store, calm, { tasks });
  expect(calm.seen.runs.map(({ task, agent }) => task.id + agent.name)).toEqual(["t1b"]);
  expect([result.spent, result.spentInAll, new Set(outcomes(result))]).toEqual([1, 7, new Set(["resolved"])]);
});

scheduled("the same error five times stops the run, though the other agent is well", async ({ store }) => {
  const executor = standIn(({ agent, task }) => {
    if (agent.name === "b") throw new Error(`no sandbox for ${task.id}`);
    return {};
  });
  const result = await runOnPaper(store, executor, { tasks: paperTasks(20) });
  expect(result.stopped).toMatchObject({ reason: "errors", agent: "b" });
  expect(result.trials.filter(({ agent }) => agent === "b").map(({ outcome }) => outcome)).toEqual(
    Array(5).fill("error"),
  );
  expect(result.planned).toBe(40);
});

scheduled("tasks that always fail do not keep a resumed run from the others", async ({ store }) => {
  const executor = standIn(({ task }) => ({ error: task.id !== "new" && "the install failed" }));
  await runOnPaper(store, executor, { tasks: paperTasks(5), names: ["a"] });
  const tasks = [...paperTasks(5), paperTask("new")];
  const rounds = tasks.map(({ id }) => [{ task: id, agent: "a", variant: "original", attempt: 1 }]);
  const result = await runOnPaper(store, executor, { tasks, policy: fixedPolicy(rounds, "grid", 1) });
  expect([outcomes(result).at(-1), result.stopped]).toEqual(["resolved", null]);
});

scheduled("an interrupted trial leaves its spend and no result", async ({ store }) => {
  const stop = new AbortController();
  const emit = (event) => event.spent > 0 && stop.abort(new Error("interrupted"));
  const plan = { tasks: paperTasks(1), names: ["a"] };
  const slow = standIn(() => ({ calls: [0.25], ms: 600_000 }));
  await expect(runOnPaper(store, slow, { ...plan, signal: stop.signal, emit })).rejects.toThrow(
    "interrupted",
  );
  expect(store.trials.all()).toEqual([]);
  expect(
    await runOnPaper(
      store,
      standIn(() => ({ calls: [1] })),
      plan,
    ),
  ).toMatchObject({ spent: 1, spentInAll: 1.25 });
});

scheduled("a full disk ends the run and scores nothing", async ({ store }) => {
  const executor = standIn();
  executor.grade = () => Promise.reject(new Error("write: No space left on device"));
  await expect(runOnPaper(store, executor, { tasks: paperTasks(3) })).rejects.toThrow("No space");
  expect([store.trials.all().length, store.gradings.all()]).toEqual([1, []]);
});

scheduled("a disk that runs low starts nothing more, and lets paid trials finish", async ({ store }) => {
  const executor = standIn(() => {
    if (executor.seen.runs.length === 3) throw new LowDisk("nearly full");
    return { calls: [1], ms: 50 };
  }, 3);
  await expect(runOnPaper(store, executor, { tasks: paperTasks(3) })).rejects.toThrow("nearly full");
  expect([executor.seen.runs.length, store.trials.all().length]).toEqual([3, 2]);
});

scheduled("a review-only task gets patches and no grading", async ({ store }) => {
  const executor = standIn();
  const result = await runOnPaper(store, executor, { tasks: [paperTask("t", { gradedBy: "review" })] });
  expect([outcomes(result), executor.seen.grades, store.trials.all().length]).toEqual([[null, null], 0, 2]);
});

scheduled("a policy may wait for a result and choose by it", async ({ store }) => {
  const cells = paperTasks(5).map(({ id }) => ({ task: id, agent: "a", variant: "original", attempt: 1 }));
  const untilSolved = {
    purpose: "race",
    seed: 0,
    cells: () => cells,
    next(results) {
      const cell = cells.find((each) => results.get(each)?.resolved !== false);
      if (results.get(cell) === undefined) return { type: "run", rounds: [[cell]] };
      return { type: results.get(cell) === "running" ? "wait" : "done" };
    },
  };
  const executor = standIn(({ task }) => ({ patch: task.id === "t2" ? "good" : "bad" }), 4);
  const result = await runOnPaper(store, executor, { tasks: paperTasks(5), policy: untilSolved });
  expect([outcomes(result), result.stopped]).toEqual([["unresolved", "unresolved", "resolved"], null]);
});

for (const slots of [1, 8]) {
  scheduled(`a budget ends on whole rounds, with ${slots} at once`, async ({ store }) => {
    const executor = standIn(
      ({ agent }) => (agent.name === "a" ? { calls: [0.1] } : { calls: [0.45, 0.45], ms: 10 }),
      slots,
    );
    const result = await runOnPaper(store, executor, { tasks: paperTasks(30), budget: 12.5 });
    const tasksOf = (name) => result.trials.filter(({ agent }) => agent === name).map(({ task }) => task);
    expect(result.stopped).toEqual({ reason: "budget" });
    expect(result.spent).toBeCloseTo(12);
    expect(tasksOf("a")).toEqual(tasksOf("b"));
    expect(new Set(outcomes(result))).toEqual(new Set(["resolved"]));
    expect(executor.seen.mostAtOnce).toBe(slots);
  });
}

scheduled("the budget spans resumed runs", async ({ store }) => {
  const spend = async (budget) =>
    (
      await runOnPaper(
        store,
        standIn(() => ({ calls: [1] })),
        { tasks: paperTasks(5), budget },
      )
    ).spent;
  expect([await spend(4), await spend(4), await spend(6), await spend(10)]).toEqual([4, 0, 2, 4]);
});

scheduled("a runaway trial is cut one call past the budget, and is not scored", async ({ store }) => {
  const result = await runOnPaper(
    store,
    standIn(() => ({ calls: Array(10).fill(0.4) })),
    { tasks: paperTasks(3), budget: 1 },
  );
  expect(result.spent).toBeCloseTo(1.2);
  expect([outcomes(result), result.stopped]).toEqual([["error"], { reason: "budget" }]);
});

scheduled("a budget is refused for a named model with no known price", async ({ store }) => {
  const executor = standIn();
  const plan = { tasks: paperTasks(3), budget: 5, agent: { model: "new" } };
  await expect(runOnPaper(store, executor, plan)).rejects.toThrow('no price is known for "new"');
  expect(executor.seen.runs).toEqual([]);
});

scheduled(
  "calls of unknown price use up the budget, in later runs too, and are no cost",
  async ({ store }) => {
    const executor = standIn(() => ({ calls: [0.5, null] }));
    for (const spent of [2, 0]) {
      const result = await runOnPaper(store, executor, { tasks: paperTasks(9), budget: 6 });
      expect(result).toMatchObject({ spent, spentInAll: 2, assumed: 4, stopped: { reason: "budget" } });
      expect(result.trials.map(({ cost }) => cost)).toEqual(Array(4).fill(null));
    }
  },
);

scheduled("the plan says when an agent's stored trials are not reused", async ({ store }) => {
  await runOnPaper(store, standIn(), { tasks: paperTasks(1), names: ["a"] });
  const plans = [];
  const approve = async ({ lines }) => void plans.push(lines.join("\n"));
  for (const agent of [{}, { fingerprint: "upgraded" }])
    await runOnPaper(store, standIn(), { tasks: paperTasks(2), names: ["a"], agent, approve });
  expect(plans.map((plan) => plan.includes("not reused"))).toEqual([false, true]);
});

scheduled("the plan goes by this store's history, and states the overshoot", async ({ store }) => {
  const executor = standIn(() => ({ calls: [0.5] }), 2);
  await runOnPaper(store, executor, { tasks: paperTasks(1) });
  let plan = "";
  const approve = async ({ lines }) => {
    plan = lines.join("\n");
  };
  await runOnPaper(store, executor, { tasks: paperTasks(4), budget: 9, approve });
  for (const words of [
    "6 trials on 3 tasks",
    "2 stored already",
    "Likely cost: $3.00",
    "spent $1.00",
    "overshoot",
  ])
    expect(plan).toContain(words);
});

scheduled("the plan names an agent's model, unless its name does", async ({ store }) => {
  const plans = [];
  const approve = async ({ lines }) => void plans.push(...lines);
  const options = { tasks: paperTasks(1), names: ["a", "b:m1"], agent: { model: "m1" }, approve };
  await runOnPaper(store, standIn(), options);
  expect(plans.join("\n")).toMatch(/ a \(m1\): 1 trial.*\n {2}b:m1: 1 trial/);
});
