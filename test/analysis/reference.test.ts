import { beforeEach, describe, expect, test } from "vitest";
import { analyse } from "../../src/report/findings.js";
import { median } from "../../src/stats/summary.js";
import { needsReferenceData } from "../support/folders.js";
import { referenceResults } from "../support/results.js";

beforeEach(needsReferenceData);

const separable = (pairs) => pairs.filter((pair) => pair.separable).length;
const verified = async (top) =>
  analyse(
    await referenceResults("swebench/verified.responses.jsonl", "swebench/verified.model_scaffold.csv"),
    { top },
  );

describe("SWE-bench Verified", () => {
  test("the top 2", async () => {
    const { discordant, adjacent, oracle, systems } = await verified(2);
    expect(systems.map(({ score }) => score)).toEqual([0.792, 0.792]);
    expect(discordant).toBe(36);
    expect(adjacent).toMatchObject([{ onlyA: 18, onlyB: 18, p: 1, separable: false, multiplier: null }]);
    expect(oracle.score).toBeCloseTo(414 / 500, 9);
  });

  test("the top 10", async () => {
    const findings = await verified(10);
    expect(findings).toMatchObject({ tasks: 500, solvedByAll: 285, solvedByNone: 51, discordant: 164 });
    expect(findings.medianMultiplier).toBeCloseTo(51.86, 2);
    expect(findings.adjacent.find(({ onlyA, onlyB }) => onlyA + onlyB === 54).newTasks).toBe(889);
    expect(findings.nesting).toEqual({ median: expect.closeTo(0.9319, 4), baseline: 0.788 });
    expect(findings.oracle).toMatchObject({ score: 449 / 500, headroom: 53 / 500, survivingHeadroom: null });
    expect(findings.rerunPlan).toMatchObject({ trialsPerRound: 106, trialsForEveryCell: 1640 });
  });

  test("the top 16 are nested", async () => {
    expect((await verified(16)).nesting).toEqual({ median: expect.closeTo(0.9349, 4), baseline: 0.774 });
  });

  test("in the top 30 no neighbours separate, and yet many pairs do", async () => {
    const { adjacent, pairs, spread } = await verified(30);
    expect([separable(adjacent), adjacent.length]).toEqual([0, 29]);
    expect(Math.min(...adjacent.map(({ p }) => p))).toBeCloseTo(0.544612, 6);
    expect(median(adjacent.map(({ onlyA, onlyB }) => onlyA - onlyB))).toBe(1);
    expect([separable(pairs), pairs.filter((pair) => pair.established).length, pairs.length]).toEqual([
      194, 41, 435,
    ]);
    expect(spread).toBe(0.088);
  });

  test("retiring easy tasks widens the top 30's scale and separates nothing", async () => {
    expect((await verified(30)).retiring).toMatchObject([
      { among: 10, tasks: 500 - 285, spread: expect.closeTo(0.167, 3), separable: 0 },
      { among: 20, tasks: 209, spread: expect.closeTo(0.1866, 4), reorderings: 3, separable: 0 },
    ]);
  });

  test("one model's score ranges widely with its harness", async () => {
    expect((await verified(30)).harnessRanges.slice(0, 2)).toMatchObject([
      { model: "GPT-4", range: 0.356 },
      { model: "Claude 3.5 Sonnet", range: 0.314 },
    ]);
  });
});

test("on the Test split, 12 of 21 neighbours separate", async () => {
  const { adjacent } = analyse(await referenceResults("swebench/test.responses.jsonl"));
  expect([separable(adjacent), adjacent.length]).toEqual([12, 21]);
});

describe("Terminal-Bench 1", () => {
  const trials = () => referenceResults("repeated/terminal-bench-1.trials.csv");

  test("its top 10 keeps 10.5 of 14.5 points of headroom", async () => {
    const { oracle } = analyse(await trials(), { top: 10 });
    expect(oracle.headroom).toBeCloseTo(0.145, 9);
    expect(oracle.survivingHeadroom).toBeCloseTo(0.105, 9);
  });

  test("dropping its 418 empty verdicts would change the leader, and the findings say so", async () => {
    const results = await trials();
    const observations = results.observations.map((trial) =>
      trial.cause ? { ...trial, resolved: null } : trial,
    );
    expect(observations.filter(({ resolved }) => resolved === null)).toHaveLength(418);
    const [failed, dropped] = [analyse(results), analyse({ ...results, observations })];
    expect(dropped.systems[0].name).not.toBe(failed.systems[0].name);
    expect(dropped.decision.threats).not.toEqual([]);
    expect(dropped.conclusion.join(" ")).toContain("Dropped trials could move the lead");
  });
});

test("tau-bench airline gives the published pass^k", async () => {
  const [{ repeats }] = analyse(
    await referenceResults("repeated/tau-bench-airline-gpt-4o.trials.csv"),
  ).systems;
  expect(repeats.map(({ passAllK }) => passAllK.toFixed(3))).toEqual(["0.420", "0.273", "0.220", "0.200"]);
});

test("among the bash-only entries, Opus overtakes MiniMax at $68 a solved task", async () => {
  const { systems, pairs, decision } = analyse(
    await referenceResults("swebench/bash-only.leaderboard-entries.json"),
  );
  const [opus, minimax] = ["4.5 Opus", "MiniMax"].map((part) =>
    systems.find(({ name }) => name.includes(part)),
  );
  expect(opus).toMatchObject({ score: 0.768, cost: { perTask: expect.closeTo(0.754, 3) } });
  expect(minimax).toMatchObject({ score: 0.758, cost: { perTask: expect.closeTo(0.073, 3) } });
  expect(pairs.find(({ a, b }) => a === opus.name && b === minimax.name)).toMatchObject({
    onlyA: 30,
    onlyB: 25,
    p: expect.closeTo(0.59, 3),
  });
  expect(decision.worthRanges).toMatchObject([
    { system: minimax.name, from: 0 },
    {
      system: opus.name,
      from: expect.closeTo(68, 0),
      to: null,
      fromInterval: { low: expect.closeTo(17, 0), high: null },
    },
  ]);
});
