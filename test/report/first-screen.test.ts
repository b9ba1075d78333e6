// needs: time
import { expect, test } from "vitest";
import { audit } from "../../src/app/audit.js";
import { plan } from "../../src/app/plan.js";
import { report } from "../../src/app/report.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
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

test("simulate sets what picks said against what was real", async () => {
  await using place = temporaryFolder();
  const rows = times(40, (task) => `t${task},${Number(task % 4 > 0)},${Number(task % 3 > 0)},${task % 2}`);
  writeFiles(place.path, { "r.csv": ["task,a,b,c", ...rows].join("\n") });
  const { picks } = await mergerateJson(place, ["simulate", "r.csv"]);
  expect(picks).toMatchObject({ draw: 3, tasks: 30, thirds: { length: 3 } });
  expect(picks.real.chanceNearBest).toBeGreaterThan(0.7);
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
