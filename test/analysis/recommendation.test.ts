import { describe, expect, test } from "vitest";
import { testEvidence } from "../../src/analysis/decision/evidence.js";
import { priorFor } from "../../src/analysis/decision/prior.js";
import { lossAfter } from "../../src/analysis/decision/recommend.js";
import { matrixOf } from "../../src/analysis/matrix.js";
import { analyse } from "../../src/report/findings.js";
import { seededRandom } from "../../src/stats/random.js";
import { drawn, simulated, solving, times } from "../support/results.js";

const THREE = drawn({ A: solving(14), B: "1111111111000011".padEnd(20, "0"), C: solving(8) });
const scores = (given) => Object.entries(given).map(([name, score]) => ({ name, score }));
const risk = (pick, expectedLoss, chanceBest, chanceNearBest) => ({
  pick,
  expectedLoss: expect.closeTo(expectedLoss, 3.7),
  chanceBest: expect.closeTo(chanceBest, 2.7),
  chanceNearBest: expect.closeTo(chanceNearBest, 2.7),
});

test("gives NumPy's figures, with a prior and without", () => {
  const plain = risk("A", 0.0138, 0.695, 0.888);
  expect(analyse(THREE).recommendation).toMatchObject({ ...plain, basis: "tests", withoutPrior: null });
  const { recommendation, answer } = analyse(THREE, { prior: scores({ A: 0.6, B: 0.75, C: 0.5 }) });
  expect(recommendation).toMatchObject({ ...risk("B", 0.0106, 0.754, 0.916), withoutPrior: plain });
  expect(answer.join(" ")).toMatch(/^Use B\..*without them, the pick is A/);
});

describe("a prior", () => {
  test("enters no test or interval", () => {
    const {
      recommendation: _a,
      answer: _b,
      ...rest
    } = analyse(THREE, { prior: scores({ A: 0, B: 1, C: 1 }) });
    expect(analyse(THREE)).toMatchObject(rest);
  });

  test("neither helps nor harms one that it does not cover, however high or low its scores are", () => {
    const { recommendation } = analyse(THREE);
    for (const score of [0.05, 0.95]) {
      const informed = analyse(THREE, { prior: scores({ B: score, C: score }) }).recommendation;
      expect(informed).toMatchObject({ pick: "A", chanceBest: recommendation.chanceBest });
    }
  });

  test("is matched by name, and then by model, with the same harness first", () => {
    const entries = [
      { name: "Mine", score: 0.1 },
      { name: "x", model: "claude-opus-4-5", harness: "Claude Code", score: 0.8 },
      { name: "Claude Opus 4.5", score: 0.6 },
      { name: "claude-opus-4-1", score: 0.3 },
    ];
    const systems = [
      { name: "mine", model: "claude-opus-4-5" },
      { name: "same", model: "opus", harness: "claude-code", seen: { models: ["claude-opus-4-5-20251101"] } },
      { name: "other", model: "anthropic/claude-opus-4-5", harness: "aider" },
      { name: "unknown", model: "opus" },
    ];
    expect(priorFor(systems, entries).scores).toEqual(scores({ mine: 0.1, same: 0.8, other: 0.7 }));
  });
});

test("agrees with the pick wherever that is set, on any grid and at any worth", () => {
  const random = seededRandom(1);
  const line = (attempts) =>
    times(attempts, () => times(14, () => "110-?0"[Math.floor(random() * 6)]).join("")).join(" ");
  let compared = 0;
  for (let run = 0; run < 150; run++) {
    const agent = () => ({ line: line(1 + (run % 3)), cost: run % 2 ? 3 * random() : undefined });
    const results = drawn({ a: agent(), b: agent(), c: agent() }, { sparse: true });
    const { decision, recommendation } = analyse(results, { worth: run % 4 === 1 ? 10 : undefined });
    if (decision.pick === null) continue;
    compared += 1;
    expect(recommendation.pick).toBe(decision.pick);
  }
  expect(compared).toBeGreaterThan(100);
});

describe("with costs", () => {
  const PRICED = drawn({ dear: { line: solving(18), cost: 6 }, cheap: { line: solving(8), cost: 0.5 } });

  test("and no worth, it picks on rate and names the worth below which the cheaper one wins", () => {
    expect(analyse(PRICED).recommendation).toMatchObject({
      pick: "dear",
      cheaper: { name: "cheap", below: expect.closeTo(11) },
    });
  });

  test("and a worth, it speaks of the best value alone, although the other's lead on rate is established", () => {
    const { recommendation, decision, answer } = analyse(PRICED, { worth: 10 });
    expect([recommendation.pick, recommendation.basis, decision.winner]).toEqual(["cheap", "value", "dear"]);
    expect(answer.join(" ")).toMatch(/^Use cheap.*Its lead over dear is not established/);
  });

  test("level agents will each do, and cost chooses", () => {
    const level = (cost) => drawn({ a: { line: "1100", cost: 2 }, b: { line: "0110", cost } });
    expect(analyse(level(1)).answer[0]).toBe("Either b or a will do. Use b, which costs less.");
    expect(analyse(level(2)).answer[0]).toBe("Either a or b will do.");
  });

  test("more tasks are not worth buying where they would not repay their price in a year", () => {
    const close = drawn({ a: { line: solving(12), cost: 1 }, b: { line: solving(11), cost: 1 } });
    expect(analyse(close, { worth: 100 }).recommendation.more.worthwhile).toBe(true);
    expect(analyse(close, { worth: 2, tasksPerMonth: 10 }).answer.at(-1)).toContain("not worth buying");
  });
});

test("the tasks that it asks for do halve the loss to expect", () => {
  const { more, expectedLoss, evidence } = analyse(THREE).recommendation;
  expect(lossAfter(evidence, () => more.tasks, {})).toBeLessThanOrEqual(expectedLoss / 2);
  expect(lossAfter(evidence, () => more.tasks * 0.6, {})).toBeGreaterThan(expectedLoss / 2);
});

test("repeats add evidence as far as attempts disagree, and tasks of one piece of work add none", () => {
  const sizeOf = (results) => testEvidence(matrixOf(results).rows).systems[0].size;
  const alike = drawn({ a: times(4, () => solving(14)).join(" "), b: times(4, () => solving(9)).join(" ") });
  expect(sizeOf(alike)).toBe(20);
  const lucky = simulated(
    { a: () => 0.5, b: () => 0.5 },
    { tasks: 20, attempts: 4, random: seededRandom(1) },
  );
  expect(sizeOf(lucky)).toBeGreaterThan(40);
  const tasks = THREE.tasks.map((task, at) => ({ ...task, work: String(Math.floor(at / 2)) }));
  expect(sizeOf({ ...THREE, tasks })).toBe(10);
});
