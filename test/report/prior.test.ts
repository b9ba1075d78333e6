import { expect, test } from "vitest";
import { priorFor } from "../../src/analysis/decision/prior.js";
import { report } from "../../src/app/report.js";
import { writeFiles } from "../support/folders.js";
import { solving } from "../support/results.js";
import { storedTrials } from "../support/stored-trials.js";

const TWO = { dear: { line: solving(14), cost: 2 }, cheap: { line: solving(12), cost: 0.5 } };

test("a prior is a table of scores or any results, given or configured", async () => {
  await using place = storedTrials();
  place.add(TWO);
  writeFiles(place.path, {
    "mergerate.yaml": "prior: scores.csv\n",
    "scores.csv": "Scores of May\n\nName;Score\nDear;41,5 %\ncheap;80 %\n",
    "trials.csv": "system,task,resolved\ndear,t,1\ncheap,t,0\n",
  });
  expect(await report(place.options)).toMatchObject({
    pick: null,
    recommendation: { pick: "cheap", withoutPrior: { pick: "dear" } },
  });
  expect((await report({ ...place.options, prior: "trials.csv" })).recommendation.pick).toBe("dear");
  await expect(report({ ...place.options, csv: "scores.csv" })).rejects.toThrow("nothing was written");
  await expect(report({ ...place.options, prior: "absent.csv" })).rejects.toThrow("absent.csv");
});

test("a prior's counts are never taken for percentages, and its files are never written over", async () => {
  await using place = storedTrials();
  place.add(TWO);
  const scoresIn = async (content) => {
    writeFiles(place.path, { "p.csv": content });
    const { recommendation } = await report({ ...place.options, prior: "p.csv" });
    return recommendation.prior.scores.map(({ score }) => score);
  };
  expect(await scoresIn("name,solved,tasks\ndear,2,20\ncheap,18,20")).toEqual([0.1, 0.9]);
  expect(await scoresIn("system,t1,t2,solved\ndear,1,0,1\ncheap,1,1,2")).toEqual([0.5, 1]);
  expect(await scoresIn("name,% Resolved\ndear,2\ncheap,18")).toEqual([0.02, 0.18]);
  await expect(scoresIn("name,solved\ndear,2\ncheap,18")).rejects.toThrow("a count or a percentage");
  writeFiles(place.path, { "earlier/r.csv": "system,task,resolved\ndear,t,1\ncheap,t,0\n" });
  await expect(report({ ...place.options, prior: "earlier", csv: "earlier/r.csv" })).rejects.toThrow(
    "nothing was written",
  );
});

test("a leaderboard that lists one agent with several models gives the score of ours", () => {
  const entries = ["gpt-5", "gpt-6"].map((model, at) => ({ name: "Codex", model, score: at }));
  expect(priorFor([{ name: "codex", model: "gpt-6" }], entries).scores).toEqual([
    { name: "codex", score: 1 },
  ]);
});
