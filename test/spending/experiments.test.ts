// needs: time

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { taskTest } from "../../src/analysis/comparison/design.js";
import { matrixOf } from "../../src/analysis/matrix.js";
import { rerunFindings, rerunPlanOf } from "../../src/analysis/routing/rerun.js";
import { report } from "../../src/app/report.js";
import { Config } from "../../src/config/schema.js";
import { originalRequest } from "../../src/domain/request.js";
import { analyse } from "../../src/report/findings.js";
import { outlineOf } from "../../src/report/sections.js";
import { isExperiment } from "../../src/running/experiments/options.js";
import { runExperiment } from "../../src/running/experiments/run-experiment.js";
import { runGrid } from "../../src/running/run-grid.js";
import { seededRandom } from "../../src/stats/random.js";
import { mean, sum } from "../../src/stats/summary.js";
import { simulated, taskName, times } from "../support/results.js";
import { NO_FILES, paperTask, standIn } from "../support/stand-in.js";
import { storedTrials } from "../support/stored-trials.js";

const numberOf = (task) => Number(task.slice(1));

/** The real policies, scheduler and store. `agents` maps each name to what it does at a task and attempt. */
function onPaper(place, agents, { tasks: count, slots = 1, events = [], signal }) {
  const tasks = times(count, (task) => paperTask(taskName(task)));
  place.store.transaction(() => tasks.map((task) => place.store.tasks.put(task)));
  const executor = standIn(({ agent, task, attempt }) => {
    const turn = agents[agent.name](numberOf(task.id), attempt);
    return typeof turn === "boolean" ? { patch: turn ? "good" : "bad", calls: [1] } : turn;
  }, slots);
  const named = Object.keys(agents).map((name) => ({ name, harness: "command", fingerprint: name }));
  const plannedAgents = named.map((agent) => ({
    agent,
    roughCost: null,
    grants: { hosts: [], variables: [], paths: [] },
  }));
  const project = {
    store: place.store,
    config: Config.parse({}),
    env: {},
    repository: { ...NO_FILES, root: place.path },
    gone: new Set(),
    signal,
    emit: (event) => events.push(event),
    approve: async () => {},
  };
  const session = { project, agents: named, plannedAgents, executor, canRun: () => true };
  const chosen = tasks.map((task) => ({ task, requests: [originalRequest(task)] }));
  return {
    runs: executor.seen.runs,
    grid: (terms) => runGrid(session, chosen, { attempts: 1, seed: 1, ...terms }),
    experiment: (options, attempts = 1) =>
      runExperiment({ session, tasks: chosen, attempts, seed: 1 }, options),
  };
}

describe("a race", () => {
  const SKILLS = { best: (task) => task % 8 > 0, close: (task) => task % 3 > 0, hopeless: () => false };
  const course = ({ pick, tasks, agents }) => ({ pick, tasks, exits: agents.map(({ exit }) => exit) });

  test("takes the same course in parallel, with quick failures, and when cut short by its budget and resumed", async () => {
    await using calm = storedTrials();
    const { race } = await onPaper(calm, SKILLS, { tasks: 30 }).experiment({ race: true });
    expect(race).toMatchObject({ pick: "best", finished: true });
    expect(race.trials).toBeLessThan(70);

    await using busy = storedTrials();
    const slowToPass = (skill) => (task) => (skill(task) ? { patch: "good", ms: 40, calls: [1] } : false);
    const uneven = Object.fromEntries(
      Object.entries(SKILLS).map(([name, skill]) => [name, slowToPass(skill)]),
    );
    const paper = onPaper(busy, uneven, { tasks: 30, slots: 4 });
    expect((await paper.experiment({ race: true, budget: 20 })).race.finished).toBe(false);
    expect((await report(busy.options)).conclusion[0]).toMatch(/^The race is unfinished/);
    expect(course((await paper.experiment({ race: true })).race)).toEqual(course(race));
    expect(paper.runs.length).toBeLessThanOrEqual(race.trials + 8);
  });

  test("leads the report with no plain rate, until a grid fills in the rest", async () => {
    await using place = storedTrials();
    const paper = onPaper(place, { best: SKILLS.best, hopeless: SKILLS.hopeless }, { tasks: 16 });
    const { race } = await paper.experiment({ race: true });
    expect(await report({ ...place.options, markdown: "report.md" })).toMatchObject({
      scoresFromRace: true,
      systems: [
        { name: "best", tasks: race.tasks, interval: null },
        { name: "hopeless", tasks: race.tasks, score: 0 },
      ],
      adjacent: [],
      pick: "best",
      race,
    });
    expect(readFileSync(join(place.path, "report.md"), "utf8")).toContain("every other agent is shown worse");

    await paper.grid();
    expect(paper.runs).toHaveLength(32);
    expect(await report(place.options)).toMatchObject({
      ledByRace: false,
      systems: [{ score: 14 / 16 }, { tasks: 16 }],
    });
  });

  test("is credited to the version that ran, once a newer one has its name", async () => {
    await using place = storedTrials();
    await onPaper(place, { best: SKILLS.best, hopeless: SKILLS.hopeless }, { tasks: 16 }).experiment({
      race: true,
    });
    const raced = place.store.trials.all().find(({ agent }) => agent.name === "best");
    const upgraded = { ...raced.agent, fingerprint: "newer" };
    const key = { ...raced.key, agentFingerprint: upgraded.fingerprint };
    place.store.trials.put({
      ...raced,
      id: "newer",
      key,
      agent: upgraded,
      finishedAt: "2999-01-01T00:00:00Z",
    });
    expect((await report(place.options)).pick).toBe("best@best");
  });

  test("that ends level picks nobody by name", async () => {
    await using place = storedTrials();
    await onPaper(place, { a: SKILLS.best, b: SKILLS.best }, { tasks: 3 }).experiment({ race: true });
    expect(await report(place.options)).toMatchObject({ pick: null, race: { level: ["b"] } });
  });

  test("that a newcomer won leads the report, ahead of an older grid", async () => {
    await using place = storedTrials();
    const old = { poor: (task) => task === 0, hopeless: SKILLS.hopeless };
    await onPaper(place, old, { tasks: 16 }).grid();
    await onPaper(place, { ...old, next: () => true }, { tasks: 16 }).experiment({ race: true });
    const findings = await report(place.options);
    expect(findings).toMatchObject({ pick: "next", systems: [{ score: 1 / 16 }, {}] });
    const [first] = outlineOf(findings).summary.table.rows;
    expect(first.slice(0, 2)).toEqual(["next", expect.stringMatching(/^(\d+) of \1$/)]);
  });
});

describe("a rerun", () => {
  test("buys fresh attempts of two agents where they differ, and moves no plain rate", async () => {
    await using place = storedTrials();
    const agents = {
      steady: (task) => task < 10,
      specialist: (task) => task >= 10 && task < 17,
      lucky: (task, attempt) => task === 17 && attempt === 1,
    };
    const paper = onPaper(place, agents, { tasks: 20 });
    await expect(paper.experiment({ discordant: true })).rejects.toThrow("no first run");
    await paper.grid();
    const before = await report(place.options);
    const { rerun, trials } = await paper.experiment({ discordant: true }, 2);
    expect(trials).toHaveLength(2 * before.rerunPlan.trialsPerRound);
    expect(new Set(trials.map(({ attempt }) => attempt))).toEqual(new Set([2, 3]));
    expect(rerun).toMatchObject({ headroom: 8 / 20, surviving: expect.closeTo(7 / 20), established: true });
    expect(await report(place.options)).toMatchObject({
      systems: before.systems,
      oracle: before.oracle,
      rerun,
    });
  });

  test("counts one piece of work once, and allows for looking again", () => {
    const isEstablished = (count, design) => {
      const tasks = times(count, (at) => ({ id: `t${at}`, work: design.work }));
      const choices = tasks.map(({ id }) => ({ task: id, system: "b" }));
      const routes = { baseline: "a", choices, tasks: count, headroom: 1 };
      const fresh = (_, system) => ({ resolved: system === "b", cost: 0 });
      return rerunFindings(routes, 1, fresh, taskTest({ tasks, growing: true })).established;
    };
    expect([isEstablished(6, {}), isEstablished(7, {}), isEstablished(7, { work: "one" })]).toEqual([
      false,
      true,
      false,
    ]);
  });

  test.each([
    ["identical systems", { a: () => 0.5, b: () => 0.5, c: () => 0.5 }],
    ["specialists", { even: (task) => (task % 2 ? 0.1 : 0.9), odd: (task) => (task % 2 ? 0.9 : 0.1) }],
  ])("estimates without bias what its choices gain among %s", (_, chances) => {
    const random = seededRandom(1);
    const errors = times(500, () => {
      const { rows, tasks } = matrixOf(simulated(chances, { tasks: 60, random }));
      const plan = rerunPlanOf(rows, tasks);
      const chanceOf = (task, system) => chances[system](numberOf(task));
      const truth =
        sum(plan.choices.map(({ task, system }) => chanceOf(task, system) - chanceOf(task, plan.baseline))) /
        60;
      // Some trials never finish, as when a budget runs out.
      const fresh = (task, system) =>
        random() < 0.1 ? undefined : { resolved: random() < chanceOf(task, system), cost: 0 };
      return rerunFindings(plan, 1, fresh, taskTest({ tasks })).surviving - truth;
    });
    expect(Math.abs(mean(errors))).toBeLessThan(0.007);
  });
});

describe("a core set", () => {
  const ladder = (chanceAt) =>
    Object.fromEntries(times(12, (rank) => [`s${rank}`, (task) => chanceAt(task, rank)]));
  const coreOf = (chances) =>
    analyse(simulated(chances, { tasks: 200, random: seededRandom(1) }), { core: 40 }).core;

  test("keeps its worth on systems that did not choose it, where tasks differ", () => {
    const { tasks, validation } = coreOf(ladder((task, rank) => (task % 5 === 0 ? 0.1 + 0.07 * rank : 0.98)));
    expect(tasks.filter((task) => numberOf(task) % 5 === 0).length).toBeGreaterThan(34);
    expect(validation.captured).toBeGreaterThan(3 * validation.capturedAtRandom);
  });

  test("is shown to be no better than chance, where they do not", () => {
    expect(coreOf(ladder(() => 0.5)).validation.captured).toBeCloseTo(0.2, 1);
  });

  test("is run afresh by the old agent too, and reported apart", async () => {
    await using place = storedTrials();
    const old = (task) => task < 4;
    await onPaper(place, { old, other: (task) => task >= 1 && task < 6 }, { tasks: 10 }).grid();
    const { trials } = await onPaper(place, { old, next: () => true }, { tasks: 10 }).experiment({ core: 3 });
    expect(new Set(trials.map(({ task }) => numberOf(task)))).toEqual(new Set([0, 4, 5]));
    expect(new Set(trials.map(({ agent, attempt }) => `${agent} ${attempt}`))).toEqual(
      new Set(["old 2", "next 1"]),
    );
    const { systems, coreRun } = await report(place.options);
    expect(systems.map(({ name }) => name)).toEqual(["other", "old"]);
    expect(coreRun.pairs).toMatchObject([{ a: "next", onlyA: 2, onlyB: 0 }]);
  });
});

describe("the pilot", () => {
  test("stops a broken set-up after two tasks, however many slots are free", async () => {
    await using place = storedTrials();
    const paper = onPaper(
      place,
      { fine: () => true, broken: () => ({ error: "HTTP 401" }) },
      { tasks: 10, slots: 8 },
    );
    await expect(paper.grid({ pilot: true })).rejects.toThrow(/"broken" gave no patch on 2 tasks. HTTP 401/);
    expect(paper.runs).toHaveLength(4);
  });

  test("sizes the rest by what it cost", async () => {
    await using place = storedTrials();
    const events = [];
    const paper = onPaper(place, { a: () => true, b: () => false }, { tasks: 10, events });
    expect((await paper.grid({ pilot: true, budget: 14 })).trials).toHaveLength(14);
    expect(events.find(({ message }) => message?.includes("pilot")).message).toMatch(
      /for \$4.00.* pays for about 5 of the other 8 tasks/,
    );
  });
});

test.each([
  [{ race: true, discordant: true }, "--race and --discordant"],
  [{ race: true, requests: ["original", "minimal"] }, "one request"],
  [{ worth: 5 }, "how to race"],
])("%j is refused", (options, words) => {
  expect(() => isExperiment(options)).toThrow(words);
});
