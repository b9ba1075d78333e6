// needs: time
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gateFindings } from "../../src/analysis/decision/gate.js";
import { gate } from "../../src/app/gate.js";
import { gateSentences } from "../../src/report/gate.js";
import { binomialAtMost } from "../../src/stats/distributions.js";
import { seededRandom } from "../../src/stats/random.js";
import { mean } from "../../src/stats/summary.js";
import { mergerate } from "../support/cli.js";
import { drawn, simulated, solving, times } from "../support/results.js";
import { storedTrials } from "../support/stored-trials.js";

const gateOn = (results, margin) => gateFindings(results, { baseline: "old", candidate: "next", margin });

test.each([10, 30, 100])(
  "on %i tasks, a candidate that only ever loses, by the margin, passes at most 1 time in 20",
  (tasks) => {
    // The hardest case for the interval. The chance is exact: the gate passes up to some number of losses.
    const lows = times(tasks / 2, (lost) => {
      const lines = { old: "1".repeat(tasks), next: "0".repeat(lost).padEnd(tasks, "1") };
      return gateOn(drawn(lines), 0.99).comparison.interval.low;
    });
    for (const [lost, low] of lows.entries())
      expect(binomialAtMost(lost, tasks, -low)).toBeLessThanOrEqual(0.05);
  },
);

test.each([
  [30, 1, 0.2],
  [30, 3, 0.1],
  [100, 1, 0.05],
])(
  "on %i tasks with %i attempts, a noisy candidate that is worse by %f passes at most 1 time in 20",
  (tasks, attempts, margin) => {
    const random = seededRandom(1);
    const old = (task) => 0.3 + 0.7 * ((task % 10) / 9);
    const chances = { old, next: (task) => old(task) - margin };
    const passes = times(400, () =>
      Number(gateOn(simulated(chances, { tasks, attempts, random }), margin).verdict === "pass"),
    );
    expect(mean(passes)).toBeLessThanOrEqual(0.05);
  },
);

test("a candidate cannot pass on the trials that it did not lose to errors", () => {
  const lines = { old: "1".repeat(80), next: "1".repeat(60).padEnd(80, "?") };
  expect(gateOn(drawn(lines), 0.1)).toMatchObject({ verdict: "undecided", heldByUnscored: true });
  expect(gateOn(drawn({ old: "11", next: "??" }), 0.1)).toMatchObject({
    verdict: "undecided",
    moreTasks: null,
  });
});

test("each verdict has its exit status, and Markdown in which a name stays text", async () => {
  await using place = storedTrials();
  const passing = (count) => "1".repeat(count).padEnd(80, "0");
  place.add({ old: passing(60), "<b>same": passing(60), slipping: passing(54), broken: passing(10) });
  const gateCli = (candidate) =>
    mergerate(place, [
      "gate",
      "--no-run",
      "--baseline",
      "old",
      "--candidate",
      candidate,
      "--margin",
      "10",
      "--markdown",
      "gate.md",
    ]);
  expect(await gateCli("broken")).toMatchObject({ exitCode: 3, stdout: expect.stringMatching(/^Fail/) });
  expect(await gateCli("slipping")).toMatchObject({
    exitCode: 4,
    stdout: expect.stringMatching(/^Undecided.*more tasks/s),
  });
  expect(await gateCli("<b>same")).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^Pass/) });
  expect(readFileSync(join(place.path, "gate.md"), "utf8")).toMatch(
    /^## Pass: \\<b\\>same .*\| baseline \| old \| 75.0%/s,
  );
});

test("stored trials of one name, before and after an edit, are compared without running", async () => {
  await using place = storedTrials();
  place.add({ a: { line: "0".repeat(10), fingerprint: "abc123" } });
  place.add({ a: { line: "1".repeat(10), fingerprint: "def456" } });
  const terms = { ...place.options, run: false, baseline: "a", candidate: "a", margin: 0.1 };
  const findings = await gate(terms);
  expect(findings).toMatchObject({ verdict: "pass", baseline: { name: "a@abc123" } });
  expect(gateSentences(findings).join()).toContain("A gain is established");

  place.add({ b: "1".repeat(10) });
  await expect(gate({ ...terms, candidate: "b" })).rejects.toThrow("any of a@abc123, a@def456");
  expect((await gate({ ...terms, baseline: "a@def456", candidate: "b" })).baseline.score).toBe(1);
});

test("an outdated grade on a task that the candidate never tried starts no regrading", async () => {
  await using place = storedTrials();
  place.add({ old: "0".repeat(10), next: "1".repeat(10) });
  const compared = place.store.tasks.all().map(({ id }) => id);
  place.add({ other: "1".repeat(11) });
  const apart = place.store.tasks.all().find(({ id }) => !compared.includes(id));
  place.editTask(apart.id, { passToPass: ["another test"] });
  // Regrading would need this lock.
  using _ = place.store.lock();
  const findings = await gate({
    ...place.options,
    run: false,
    baseline: "old",
    candidate: "next",
    margin: 0.1,
  });
  expect(findings.verdict).toBe("pass");
});

test("gate counts the candidates against a baseline, and never names the tasks that it holds back", async () => {
  await using place = storedTrials();
  place.add({ old: solving(30, 30), one: solving(0, 30), two: solving(29, 30) });
  const gated = (candidate) =>
    gate({ ...place.options, run: false, baseline: "old", candidate, margin: 0.1 });
  const first = await gated("one");
  expect(first.heldBack.tasks).toBeGreaterThan(4);
  expect([first.candidates, first.lost.length]).toEqual([1, 30 - first.heldBack.tasks]);
  expect([(await gated("two")).candidates, (await gated("two")).candidates]).toEqual([2, 2]);
});
