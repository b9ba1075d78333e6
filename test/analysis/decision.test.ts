// needs: time
import { describe, expect, test } from "vitest";
import { analyse } from "../../src/report/findings.js";
import { seededRandom } from "../../src/stats/random.js";
import { mean } from "../../src/stats/summary.js";
import { drawn, solving, times } from "../support/results.js";

const said = ({ conclusion }) => conclusion.join("\n");

describe("a winner", () => {
  test("is named once the test separates it from every other", () => {
    const findings = analyse(drawn({ strong: solving(16), weak: solving(8) }));
    expect(findings.decision).toMatchObject({ verdict: "winner", winner: "strong", pick: "strong" });
    expect(findings.systems.map(({ ranks }) => ranks)).toEqual([
      { best: 1, worst: 1 },
      { best: 2, worst: 2 },
    ]);
  });

  test("is not named on a gap that only an uncorrected test separates", () => {
    const findings = analyse(drawn({ a: solving(16), b: solving(10), c: solving(10) }));
    expect(findings.adjacent[0].separable).toBe(true);
    expect(findings.decision).toMatchObject({ verdict: "not-separable", winner: null, pick: "a" });
    expect(findings.shortlist).toEqual(["a", "b", "c"]);
    expect(said(findings)).toContain("not enough among 3 comparisons");
  });

  test("is not named on the strength of many attempts at few tasks", () => {
    const repeated = (line) => Array(30).fill(line).join(" ");
    expect(analyse(drawn({ a: repeated("1111"), b: repeated("0000") })).decision.winner).toBeNull();
  });

  test.each([10, 20])(
    "is not named between twins on %i tasks, where one had ten times the attempts",
    (tasks) => {
      const random = seededRandom(1);
      const run = () => times(tasks, () => Number(random() < 0.9)).join("");
      const alarms = times(400, () => {
        const results = drawn({ once: run(), often: times(10, run).join(" ") });
        for (const observation of results.observations) observation.cost = random() < 0.1 ? 10 : 1;
        const { winner, spendingGaps } = analyse(results).decision;
        return { onRate: Number(winner !== null), onCost: Number(spendingGaps[0].established) };
      });
      expect(mean(alarms.map(({ onRate }) => onRate))).toBeLessThanOrEqual(0.05);
      expect(mean(alarms.map(({ onCost }) => onCost))).toBeLessThanOrEqual(0.05);
    },
  );

  test("is still named on a real gap, however uneven the attempts", () => {
    const often = { line: Array(10).fill(solving(8)).join(" "), cost: 2 };
    const { decision } = analyse(drawn({ once: { line: solving(16), cost: 1 }, often }));
    expect(decision).toMatchObject({ winner: "once", spendingGaps: [{ established: true }] });
  });

  test("must stay ahead with every dropped trial scored against it", () => {
    const safe = analyse(drawn({ a: `${solving(16)}???`, b: `${solving(8)}000` }));
    expect(safe.decision.winner).toBe("a");
    expect(said(safe)).toContain("stays ahead with every dropped trial");

    const open = analyse(drawn({ a: `${solving(16)}????????`, b: `${solving(8)}11111111` }));
    expect(open.adjacent[0]).toMatchObject({ tasks: 20, dropped: 8, separable: true });
    expect(open.decision).toMatchObject({ verdict: "depends-on-unscored", winner: null });
    expect(open.decision.threats).toEqual([{ rival: "b", droppedTrials: 8, worstGap: 0 }]);
  });

  test("is in doubt while a rival has nothing but errors", () => {
    const { decision } = analyse(drawn({ a: solving(16), b: solving(8), broken: "?".repeat(20) }));
    expect(decision).toMatchObject({ winner: null, threats: [{ rival: "broken" }] });
  });

  test("a missing cell is a dropped trial in a file, but not where it was never asked for", () => {
    const lines = { a: `${solving(16)}--------`, b: `${solving(8)}11111111` };
    expect(analyse(drawn(lines)).decision.winner).toBeNull();
    expect(analyse(drawn(lines, { sparse: true })).decision.winner).toBe("a");
  });

  test("a score earned on easier tasks does not lead", () => {
    const findings = analyse(drawn({ easy: "1110110-----", thorough: "111111100000" }, { sparse: true }));
    expect(findings.systems[0].name).toBe("easy");
    expect(findings.decision).toMatchObject({ leader: "thorough", pick: "thorough" });
    expect(said(findings)).toContain("easy has the top score, but on other tasks");
  });
});

describe("cost", () => {
  const OFFERS = {
    dear: { line: solving(16), cost: 3 },
    middling: { line: solving(14), cost: 1 },
    dominated: { line: solving(12), cost: 2 },
    skipped: { line: solving(11), cost: 0.9 },
    cheap: { line: solving(10), cost: 0.2 },
  };

  test("per solved task includes the failed attempts, and leaves errors apart", () => {
    const [system] = analyse(drawn({ a: { line: "1000?", cost: 2, seconds: 10 } })).systems;
    expect(system).toMatchObject({
      score: 0.25,
      cost: { perTask: 2, perSolved: 8 },
      seconds: { perSolved: 40 },
      unscored: { trials: 1, cost: 2 },
    });
  });

  test("without a worth, each range of worth has its pick", () => {
    const { decision } = analyse(drawn(OFFERS));
    expect(decision.pick).toBeNull();
    expect(decision.frontier).toEqual(["cheap", "skipped", "middling", "dear"]);
    expect(decision.worthRanges.map(({ system, from }) => [system, Number(from.toFixed(6))])).toEqual([
      ["cheap", 0],
      ["middling", 4],
      ["dear", 20],
    ]);
  });

  test.each([
    [1, "cheap"],
    [10, "middling"],
    [100, "dear"],
  ])("at a worth of $%i the pick is %s", (worth, pick) => {
    expect(analyse(drawn(OFFERS), { worth }).decision.pick).toBe(pick);
  });

  test("can be established where the rates are not, without the value being so", () => {
    const lines = {
      a: { line: solving(10, 10), cost: 2, seconds: 9 },
      b: { line: solving(10, 10), cost: 1, seconds: 20 },
    };
    const findings = analyse(drawn(lines), { worth: 100 });
    expect(findings.decision).toMatchObject({
      verdict: "not-separable",
      pick: "b",
      valuation: { established: false },
    });
    expect(said(findings)).toMatch(/a is shown to be dearer than b.*\n.*a is shown to be faster than b/);
    expect(said(findings)).not.toMatch(/equal|the same/);
  });

  test("that is unknown is never free: the decision falls back on rate and time, and says so", () => {
    const lines = {
      priced: { line: solving(12), cost: 5, seconds: 60 },
      unpriced: { line: solving(11), seconds: 5 },
    };
    const findings = analyse(drawn(lines), { worth: 1 });
    expect(findings.systems[1].cost).toBeNull();
    expect(findings.decision).toMatchObject({ basis: "rate-and-time", pick: "priced" });
    expect(said(findings)).toContain(
      "Cost is unknown for unpriced, so the decision rests on pass rate and time",
    );
    expect(said(findings)).toContain("If time matters most, take unpriced");
  });

  test("of settling an open question is priced at both systems' cost", () => {
    const lines = { a: { line: solving(14), cost: 2 }, b: { line: solving(11), cost: 1 } };
    const { settling } = analyse(drawn(lines)).decision;
    expect(settling.detectableGap).toBeGreaterThan(settling.gap);
    expect(settling).toMatchObject({ moreTrials: 2 * settling.moreTasks, cost: 3 * settling.moreTasks });
  });
});

test("a name never breaks a tie for the pick", () => {
  expect(analyse(drawn({ a: "1100", b: "0011" })).decision.pick).toBeNull();
  expect(
    analyse(drawn({ a: { line: "1100", seconds: 9 }, b: { line: "0011", seconds: 3 } })).decision.pick,
  ).toBe("b");
});

test("a tie names those that tie, and not a leader that costs more", () => {
  const [dear, cheap] = [2, 1].map((cost) => ({ line: "1100", cost }));
  for (const worth of [undefined, 10])
    expect(said(analyse(drawn({ a: dear, b: cheap, c: cheap }), { worth }))).toContain("between b and c, so");
});

describe("on an uneven grid", () => {
  const uneven = (lines, options) => analyse(drawn(lines, { sparse: true }), options);

  test.each([undefined, 10])("an agent that failed its one task cheaply is no pick (worth %s)", (worth) => {
    const findings = uneven(
      { dear: { line: "01", cost: 3 }, fair: { line: "01", cost: 2 }, barely: { line: "0-", cost: 1 } },
      { worth },
    );
    expect(findings.decision).toMatchObject({ pick: "fair", frontier: ["fair"], barelyTried: ["barely"] });
    expect(said(findings)).toContain("too few tasks to be recommended: barely (1 of 2)");
  });

  test("one lucky task does not lead, but a few that establish a lead do", () => {
    const onLast = (line) => line.padStart(20, "-");
    const lucky = uneven({ a: solving(12), b: solving(10), lucky: onLast("1") });
    expect(lucky.decision).toMatchObject({ leader: "a", pick: "a", lead: { b: "b" } });
    expect(uneven({ a: solving(12), next: onLast("1111111") }).decision.winner).toBe("next");
  });

  test("an agent that is shown worse than another does not lead, however many it is ahead of", () => {
    const firstHalf = (solved) => `${solving(solved, 12)}${"-".repeat(12)}`;
    const { decision } = uneven({
      wide: solving(10, 24),
      b: firstHalf(9),
      c: firstHalf(8),
      d: firstHalf(7),
      next: "1".repeat(12).padStart(24, "-"),
    });
    expect(decision.leader).not.toBe("wide");
  });

  test("the scores beside a gap are those on the shared tasks", () => {
    expect(said(uneven({ a: "111100", b: "1110--" }))).toContain(
      "a scores 100.0% and b 75.0% on the 4 tasks scored for both (2 dropped), a gap of 25.0 points",
    );
  });

  test("a lead in value is not established while the pick's own dropped trials could undo it", () => {
    const valued = (cheap) =>
      analyse(drawn({ dear: { line: solving(200, 200), cost: 3 }, cheap: { line: cheap, cost: 1 } }), {
        worth: 10,
      }).decision;
    expect(valued(solving(199, 200))).toMatchObject({ pick: "cheap", valuation: { established: true } });
    expect(valued(solving(99, 100).padEnd(200, "?"))).toMatchObject({
      pick: "cheap",
      valuation: { established: false },
    });
  });
});
