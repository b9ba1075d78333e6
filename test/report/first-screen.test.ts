// needs: time
import { expect, test } from "vitest";
import { priorFor } from "../../src/analysis/decision/prior.js";
import { audit } from "../../src/app/audit.js";
import { gate } from "../../src/app/gate.js";
import { plan } from "../../src/app/plan.js";
import { report } from "../../src/app/report.js";
import { Repository } from "../../src/git/repository.js";
import { identityOf } from "../../src/project/same-change.js";
import { piecesOfWork } from "../../src/results/work.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";
import { solving, times } from "../support/results.js";
import { storedTrials } from "../support/stored-trials.js";

const TWO = { dear: { line: solving(14), cost: 2 }, cheap: { line: solving(12), cost: 0.5 } };

test("many agents and warnings still fit in 30 lines, with no statistics", async () => {
  await using place = storedTrials();
  const agent = (at) => [`${"a-long-name-".repeat(3)}${at}`, { line: `${solving(19 - at)}?`, cost: 20 - at }];
  place.add(Object.fromEntries(times(15, agent)));
  const { stdout } = await mergerate(place, ["report"]);
  expect(stdout.split("\n").length).toBeLessThanOrEqual(30);
  expect(stdout).toMatch(/^Use \S+-0\..*no verdict.*Next: .*--details/s);
  expect(stdout).not.toMatch(/\bp [=<]|Holm|nesting|discordant|interval|pass@/);
});

test("report and plan give one answer to how many more tasks", async () => {
  await using place = storedTrials();
  place.add(TWO);
  const { recommendation } = await report(place.options);
  expect((await plan(place.options)).recommendation.more).toEqual(recommendation.more);
  const { stdout } = await mergerate(place, ["report", "--details"]);
  expect(stdout.match(/\d+\s+(more|new)\s+tasks\s(?!with)|times these/g)).toEqual([
    `${recommendation.more.tasks} more tasks `,
  ]);
});

test("a seat's price replaces the metered cost", async () => {
  await using place = storedTrials();
  place.add(TWO);
  writeFiles(place.path, { "mergerate.yaml": "worth: 5\nseatPrice: {dear: 20}\n" });
  const { recommendation, systems } = await report(place.options);
  expect([recommendation.pick, systems[0].cost.perTask]).toEqual(["dear", 0.5]);
});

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

test("simulate sets what picks said against what was real", async () => {
  await using place = temporaryFolder();
  const rows = times(40, (task) => `t${task},${Number(task % 4 > 0)},${Number(task % 3 > 0)},${task % 2}`);
  writeFiles(place.path, { "r.csv": ["task,a,b,c", ...rows].join("\n") });
  const { picks } = await mergerateJson(place, ["simulate", "r.csv"]);
  expect(picks).toMatchObject({ draw: 3, tasks: 30, thirds: { length: 3 } });
  expect(picks.real.chanceNearBest).toBeGreaterThan(0.7);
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

test("tasks of one ticket, one pull request or the same lines are one piece of work", async () => {
  await using repo = testRepository();
  const changes = [
    ["PAY-12 Round in UTF-8", { "a.js": "const rounded = round(1);\nconst other = stays(1);\n" }],
    ["Round again\n\nPart of PAY-12.", { "b.js": "const second = 2;\n" }],
    ["Read UTF-8 (#7)", { "c.js": "const decoded = read(bytes);\n" }],
    ["Mend the reader", { "c.js": "const decoded = read(bytes, strictly);\n" }],
    ["Document it\n\nFixes #7", { "d.js": "const fourth = 4;\n" }],
    [
      "Sort in UTF-8 (#8)",
      { "a.js": "const rounded = round(1);\nconst other = stays(1);\nconst sorted = sort(3);\n" },
    ],
  ];
  const commits = [repo.commit("Start"), ...changes.map(([message, files]) => repo.commit(message, files))];
  const repository = await Repository.open(repo.path);
  const tasks = changes.map(([, files], at) => ({
    id: `t${at}`,
    date: "2026-01-01",
    base: commits[at],
    commit: commits[at + 1],
    fixFiles: Object.keys(files),
    testFiles: [],
  }));
  await using place = storedTrials();
  for (const task of tasks)
    place.store.identities.put({ task: task.id, ...(await identityOf(task, repository)) });
  expect(Object.fromEntries(piecesOfWork(place.store, tasks))).toEqual({
    t0: "t0",
    t1: "t0",
    t2: "t2",
    t3: "t2",
    t4: "t2",
  });
});

test("a lead that could be luck is said in tasks, which the percentages hide", async () => {
  await using place = storedTrials();
  place.add({ a: solving(11, 12), b: solving(10, 12), c: solving(0, 12) });
  const { answer } = await report(place.options);
  expect(answer.join(" ")).toContain(
    "Its lead over b is not established: it is 1 task in 12, which could be luck.",
  );
});

test("audit allows for how the rows of a trials' CSV were chosen", async () => {
  await using place = temporaryFolder();
  const audited = (purpose) => {
    const rows = times(
      6,
      (task) => `a,t${task},1,true,${purpose},finished\nb,t${task},1,false,${purpose},finished`,
    );
    const header = "system,task,attempt,resolved,purpose,ending";
    writeFiles(place.path, { "t.csv": [header, ...rows, "b,t0,2,true,rerun,finished"].join("\n") });
    return audit({ directory: place.path, sources: ["t.csv"] });
  };
  const [plain, raced] = [await audited("grid"), await audited("race")];
  expect(plain.systems.map(({ score }) => score)).toEqual([1, 0]);
  expect(plain.notices[0].message).toContain("1 trial chosen on earlier results");
  expect([plain.decision.winner, raced.decision.winner]).toEqual(["a", null]);
  expect(raced.notices.at(-1).message).toContain("12 trials of a race");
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
