// needs: time
import { describe, expect, test } from "vitest";
import { differences, matrixOf } from "../../src/analysis/matrix.js";
import { noiseOf } from "../../src/analysis/sizing/noise.js";
import { sizingOf } from "../../src/analysis/sizing/sizing.js";
import { usualAttempts } from "../../src/analysis/summary.js";
import { plan } from "../../src/app/plan.js";
import { pairedTest } from "../../src/stats/paired-test.js";
import { seededRandom } from "../../src/stats/random.js";
import { repeatedPower } from "../../src/stats/repeated-power.js";
import { signFlip } from "../../src/stats/sign-flip.js";
import { mean, sum } from "../../src/stats/summary.js";
import { mergerate } from "../support/cli.js";
import { needsReferenceData, writeFiles } from "../support/folders.js";
import { referenceResults, times } from "../support/results.js";
import { storedTrials } from "../support/stored-trials.js";

const priced = (count) =>
  times(count, (agent) => ({ name: `agent-${agent}`, cost: 1, costBasis: "assumed" }));
const NOISE = { discordance: 0.25, luck: 0.5, tasks: 0, repeatedTasks: 0 };

describe.each([
  [10, 0.6, 0],
  [10, 2, 0],
  [10, 2, 0.25],
  [30, 1, 0],
  [30, 1, 0.25],
  [100, 0.6, 0],
])("at %i tasks, a lead in skill of %f and a share of %f out of reach", (tasks, lead, hopeless) => {
  // Not the planner's own model: logistic, with difficulty and each agent's affinity spread evenly.
  const random = seededRandom(1);
  const chance = (standing) => 1 / (1 + Math.exp(-standing - 3 * (random() - 0.5)));
  const world = times(2000, (task) => (task < 2000 * hopeless ? -Infinity : 8 * random() - 4)).map((ease) => [
    chance(ease + lead),
    chance(ease - lead),
  ]);
  const average = (figure) => mean(world.map(([a, b]) => figure(a, b)));
  const gap = average((a, b) => a - b);
  const discordance = average((a, b) => a * (1 - b) + b * (1 - a)) - gap ** 2;
  const noise = { ...NOISE, discordance, luck: average((a, b) => a * (1 - a) + b * (1 - b)) / discordance };

  test("the power predicted for one attempt and for three is within 5 points of simulation", () => {
    const { purchases } = sizingOf({ agents: priced(2), tasks, budget: 6 * tasks, gap, noise });
    for (const { attempts, power } of purchases.filter((purchase) => purchase.tasks === tasks)) {
      const found = times(2000, () => {
        const leads = times(tasks, () => {
          const [a, b] = world[Math.floor(random() * world.length)];
          return sum(times(attempts, () => Number(random() < a) - Number(random() < b)));
        });
        return Number(
          sum(leads) > 0 &&
            pairedTest(
              leads.map((lead) => lead / attempts),
              [1, 1],
              true,
            ) < 0.05,
        );
      });
      expect(Math.abs(power - mean(found))).toBeLessThan(0.05);
    }
  });
});

test("on pairs of real agents, the power predicted for 10 tasks and 5 attempts is within 2 points on average", async (context) => {
  needsReferenceData(context);
  const random = seededRandom(1);
  const { rows } = matrixOf(await referenceResults("repeated/terminal-bench-2.counts.jsonl"));
  const repeated = rows.filter((row) => usualAttempts(row) === 5);
  const half = Math.floor(repeated.length / 2);
  const errors = times(half, (place) => {
    const pair = [repeated[place], repeated[place + half]];
    const gaps = differences(pair[0].rates, pair[1].rates);
    const predicted = repeatedPower(
      { tasks: 10, attempts: 5, alpha: 0.05 },
      { ...noiseOf(pair), gap: mean(gaps) },
    );
    const found = times(1000, () => {
      const drawn = times(10, () => gaps[Math.floor(random() * gaps.length)]);
      return Number(sum(drawn) > 0 && signFlip(drawn) < 0.05);
    });
    return predicted - mean(found);
  });
  expect(Math.abs(mean(errors))).toBeLessThan(0.02);
  expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.1);
});

test.each([
  ["more-tasks", { agents: priced(2), tasks: 70, budget: 700 }],
  ["fewer-agents", { agents: priced(6), tasks: 200, budget: 300 }],
  ["as-is", { agents: priced(2), tasks: 600, budget: 3000 }],
])("the better buy can be %s", (best, terms) => {
  expect(sizingOf({ ...terms, gap: 0.1, noise: NOISE }).best).toBe(best);
});

test("plan uses the repository's own costs and discordance", async () => {
  await using place = storedTrials();
  place.add({ a: { line: "10".repeat(10), cost: 3 }, b: { line: "01".repeat(10), cost: 1 } });
  const sizing = await plan({ ...place.options, budget: 40 });
  expect(sizing.agents.map(({ cost, costBasis }) => [cost, costBasis])).toEqual([
    [3, "measured"],
    [1, "measured"],
  ]);
  expect(sizing.noise.discordance).toBeGreaterThan(0.8);
  expect(sizing).toMatchObject({ purchases: [{ tasks: 10, cost: 40 }], settles: false });
});

test("after a race alone, plan is for the agents that raced", async () => {
  await using place = storedTrials();
  place.add({ a: { line: "111", cost: 3 }, b: { line: "100", cost: 2 } }, "race");
  expect((await plan(place.options)).agents).toMatchObject([
    { name: "a", cost: 3 },
    { name: "b", cost: 2 },
  ]);
});

test("with no task, trial or key, plan says what it assumed and what cannot be settled", async () => {
  await using place = storedTrials();
  writeFiles(place.path, { "mergerate.yaml": "agents: {mine: {command: 'true'}}" });
  const { stdout, exitCode } = await mergerate(place, ["plan", "--budget", "20", "--agent", "mine", "codex"]);
  expect(exitCode).toBe(0);
  expect(stdout.replace(/\s+/g, " ")).toMatch(
    /cannot be settled for \$20.*assumes 30 tasks.*mine \$1.00 \(assumed\); codex \S+ \(estimated.*25% of tasks \(assumed\)/,
  );
  expect(await mergerate(place, ["plan", "--gap", "0.1"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("points"),
  });
});
