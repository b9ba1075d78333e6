// needs: time
import { describe, expect, test } from "vitest";
import { Race } from "../../src/analysis/racing/race.js";
import { raceFindings } from "../../src/analysis/racing/race-findings.js";
import { raceSentences } from "../../src/report/sections/race.js";
import { seededRandom } from "../../src/stats/random.js";
import { mean } from "../../src/stats/summary.js";
import { simulateRaces } from "../../src/trials/simulation.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { needsReferenceData, temporaryFolder, writeFiles } from "../support/folders.js";
import { drawn, referenceResults, simulated, times } from "../support/results.js";

const rulesFor = (agents, tasks, changes) => ({
  agents,
  tasks: times(tasks, String),
  attempts: 1,
  costCap: 5,
  futility: true,
  ...changes,
});

/** `agents` maps each name to its result at a task's number. Trials after its stop are not found. */
function raced(agents, tasks, changes) {
  const rules = rulesFor(Object.keys(agents), tasks, changes);
  const resultOf = (task, agent) => ({ cost: 1, ...agents[agent](Number(task)) });
  const race = new Race(rules);
  race.advance(resultOf);
  const ran = (task, agent) => Number(task) < (race.exitOf(agent)?.after ?? race.judged);
  return raceFindings(rules, (task, agent) => (ran(task, agent) ? resultOf(task, agent) : undefined));
}

const always =
  (resolved, cost = 1) =>
  () => ({ resolved, cost });

describe.each([true, false])("among identical agents, with the futility stop %s", (futility) => {
  test.each([
    [2, 200, undefined],
    [4, 100, undefined],
    [2, 200, 10],
  ])(
    "one of %i chosen beforehand is shown worse at most 1 time in 20 (%i tasks, worth %s)",
    (count, tasks, worth) => {
      const random = seededRandom(1);
      const rules = rulesFor(
        times(count, (agent) => `agent-${agent}`),
        tasks,
        { futility, worth },
      );
      const shown = times(1000, () => {
        const race = new Race(rules);
        race.advance(() => ({ resolved: random() < 0.5, cost: 6 * random() ** 3 }));
        return Number(race.exitOf("agent-1")?.reason === "shown-worse");
      });
      expect(mean(shown)).toBeLessThanOrEqual(0.05);
    },
  );
});

test("being shown worse and being stopped are told apart, with what was saved", () => {
  const agents = {
    best: always(true),
    close: (task) => ({ resolved: task % 5 > 0 }),
    hopeless: always(false),
  };
  const findings = raced(agents, 40);
  expect(findings.agents.map(({ exit }) => exit?.reason)).toEqual([
    undefined,
    "unlikely-pick",
    "shown-worse",
  ]);
  const [headline, worse, stopped, saved] = raceSentences(findings);
  expect(headline).toBe("The race picks best on pass rate, without showing it to be the best.");
  expect(worse).toMatch(/^Shown worse.*: hopeless \(0 of \d+ tasks/);
  expect(stopped).toMatch(/^Not shown worse, but stopped.*: close /);
  expect(saved).toContain(`${findings.trials} of the full grid's 120 trials`);
  expect(findings.savedCost).toBe(120 - findings.trials);
  expect(raced(agents, 200, { futility: false }).agents[1].exit.reason).toBe("shown-worse");
});

test("with a worth the race is on value, unless a cost is unknown", () => {
  const agents = { dear: always(true, 4), cheap: (task) => ({ resolved: task % 10 > 0, cost: 0.1 }) };
  expect(raced(agents, 100).pick).toBe("dear");
  expect(raced(agents, 100, { worth: 8 })).toMatchObject({ pick: "cheap", basis: "value" });
  expect(raced(agents, 100, { worth: 1000 }).pick).toBe("dear");
  const unpriced = raced(
    { ...agents, dear: (task) => ({ resolved: true, cost: task === 3 ? null : 4 }) },
    100,
    { worth: 8 },
  );
  expect(unpriced).toMatchObject({ pick: "dear", basis: "rate" });
  expect(raceSentences(unpriced).join(" ")).toContain("A cost is unknown");
});

test("errors neither stop an agent nor make it the pick", () => {
  expect(raced({ a: always(null), b: always(false) }, 30)).toMatchObject({ pick: "b", tasks: 30, level: [] });
  const flaky = (task) => ({ resolved: task % 3 ? null : true });
  const steady = (task) => ({ resolved: task % 3 > 0 });
  expect(raced({ flaky, steady }, 60).agents.map(({ exit }) => exit)).toEqual([null, null]);
});

test("a tie is called one, and many attempts at few tasks show nothing", () => {
  expect(raceSentences(raced({ a: always(true), b: always(true) }, 20))[0]).toContain("a and b level");
  expect(raced({ a: always(true), b: always(false) }, 4, { attempts: 20 }).agents[1].exit).toBeNull();
});

describe("simulate", () => {
  test("by default races the systems that have a score", () => {
    const { runs } = simulateRaces(drawn({ a: "110", b: "100", broken: "???" }), { repeats: 1, seed: 1 });
    expect(runs[0].systems.toSorted()).toEqual(["a", "b"]);
  });

  test.for([
    [134, 0.2],
    [60, 0.3],
  ])("on 8 of Verified's top %s, the race takes at most %f of the trials", async ([top, share], context) => {
    needsReferenceData(context);
    const results = await referenceResults("swebench/verified.responses.jsonl");
    const { trialShare, excessRegret } = simulateRaces(results, { draw: 8, top, repeats: 300, seed: 2 });
    expect(trialShare).toBeLessThanOrEqual(share);
    expect(excessRegret).toBeLessThanOrEqual(0.0015);
  });

  test("prints the same races for the same seed, and refuses a draw that the file cannot fill", async () => {
    await using folder = temporaryFolder();
    const chances = { strong: () => 0.9, fair: () => 0.5, weak: () => 0.1 };
    const { observations } = simulated(chances, { tasks: 60, random: seededRandom(1) });
    const rows = observations.map(({ system, task, resolved }) => `${system},${task},${resolved}`);
    writeFiles(folder.path, { "results.csv": ["system,task,resolved", ...rows].join("\n") });
    const flags = ["simulate", "results.csv", "--top", "2", "--repeats", "3", "--seed", "7", "--draw"];
    const { runs } = await mergerateJson(folder, [...flags, "2"]);
    expect(runs).toMatchObject(times(3, () => ({ pick: "strong", fullPick: "strong", fullTrials: 120 })));
    expect(runs.every(({ trials, systems }) => trials < 120 && !systems.includes("weak"))).toBe(true);
    expect((await mergerateJson(folder, [...flags, "2"])).runs).toEqual(runs);
    expect(await mergerate(folder, [...flags, "3"])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("3 of 2"),
    });
  });
});
