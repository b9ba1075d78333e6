// needs: time

import { expect, test } from "vitest";
import { analyseRepositories } from "../../src/analysis/repositories.js";
import { needsReferenceData } from "../support/folders.js";
import { falseClaims, lossesOfPicks, verifiedRepositories } from "../support/repository-replays.js";
import { drawn } from "../support/results.js";

test("a repository gets another agent only when its own tasks earn it", () => {
  const lines = {
    main: ["1".repeat(60), "10".repeat(30)],
    thin: ["001", "111"],
    odd: ["0".repeat(16), "1".repeat(16)],
  };
  const [a, b] = [0, 1].map((at) =>
    Object.values(lines)
      .map((pair) => pair[at])
      .join(""),
  );
  const homes = Object.entries(lines).flatMap(([name, [line]]) => [...line].map(() => name));
  const results = drawn({ a, b });
  results.tasks = results.tasks.map((task, at) => ({ ...task, repository: homes[at] }));
  const listed = Object.keys(lines).map((name) => ({ name, path: name, weight: null, problem: null }));
  expect(analyseRepositories(results, listed, { pick: "a" })).toMatchObject([
    { tasks: 60, pick: "a", exception: null },
    { tasks: 3, pick: "a", likeliest: "a", exception: null, rates: [{ name: "b", score: 1 }, { name: "a" }] },
    { tasks: 16, pick: "b", exception: { a: "b", b: "a", gap: 1 } },
  ]);
});

test("on Verified's repositories, borrowing lowers the loss of each one's pick", async (context) => {
  needsReferenceData(context);
  const { alone, pick, likeliest } = lossesOfPicks(await verifiedRepositories(), { size: 10, rounds: 100 });
  expect(Math.max(pick, likeliest)).toBeLessThan(alone * 0.75);
});

test("on Verified's repositories, at most 5% of folders get a false claim", async (context) => {
  needsReferenceData(context);
  const verified = await verifiedRepositories();
  const alike = falseClaims(verified, { size: 19, rounds: 100 });
  const { pooled } = falseClaims(verified, { size: 19, rounds: 100, differing: true });
  expect(Math.max(alike.exception, alike.pooled, pooled)).toBeLessThanOrEqual(0.05);
});
