// needs: sandbox

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mergerate, mergerateJson } from "../support/cli.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { growingRepository, MEND_ALL } from "../support/growing.js";
import { DOLLAR_SETTINGS, dollarModels } from "../support/mined.js";

test("updates on a growing history buy only new trials, and notice a planted regression and nothing else", async () => {
  await using repo = growingRepository("core", 5);
  await using folder = temporaryFolder();
  // `a` solves everything, `b` all but the first task, and a's next release nothing.
  await using models = await dollarModels((request) => {
    const fails =
      request.model === "worse" || (request.model === "b" && /Mend core0/.test(JSON.stringify(request)));
    return fails ? "touch tried" : MEND_ALL;
  });
  const config = join(folder.path, "settings.yaml");
  const configure = (settings) => writeFiles(folder.path, { "settings.yaml": JSON.stringify(settings) });
  const update = async (...flags) => {
    const before = models.requests.length;
    const args = ["update", "--config", config, "--json", "--yes", ...flags];
    const { exitCode, stdout, stderr } = await mergerate(repo, args, { env: models.env });
    expect(stdout, stderr).not.toBe("");
    return { exitCode, calls: models.requests.length - before, ...JSON.parse(stdout) };
  };
  const quiet = { exitCode: 0, pick: "a", pickChanged: false, regressed: [], changes: [] };

  configure(DOLLAR_SETTINGS);
  expect(await update()).toMatchObject({ ...quiet, since: null, newTasks: 5, newTrials: 10, calls: 10 });

  // Ten dollars are spent already, and the budget is for this update alone.
  repo.mend(2);
  const cut = await update("--budget", "2.5");
  expect(cut).toMatchObject({ ...quiet, newTasks: 2, calls: 2, stopped: { reason: "budget" } });
  expect(await update()).toMatchObject({ ...quiet, newTasks: 0, calls: 2, spent: 2, stopped: null });

  repo.mend(1);
  const { agents, prices } = DOLLAR_SETTINGS;
  const a = { ...agents.a, command: agents.a.command.replace(/a$/, "worse"), model: "worse" };
  configure({ agents: { ...agents, a }, prices: { ...prices, worse: prices.a } });
  const [markdown, html] = ["update.md", "report.html"].map((name) => join(folder.path, name));
  const third = await update("--markdown", markdown, "--html", html);
  expect(third).toMatchObject({ exitCode: 5, pick: "b", previousPick: "a", regressed: ["a"], calls: 8 + 1 });
  expect(third.changes).toEqual([
    "The pick changed from a to b.",
    expect.stringMatching(
      /^a changed: model a → worse\. On the same 7 tasks a solves 0%, against 100%.*regression/,
    ),
  ]);
  expect(readFileSync(markdown, "utf8")).toMatch(/^## The pick changed from a to b/);
  expect(readFileSync(html, "utf8")).toContain("1 task added; a: model a → worse; a got worse");

  const idle = await update();
  expect(idle).toMatchObject({ ...quiet, pick: "b", newTasks: 0, calls: 0, spent: 0 });
  expect(idle.report.history.map(({ tasks, tasksAdded }) => [tasks, tasksAdded])).toEqual([
    [5, 0],
    [6, 1],
    [7, 1],
    [8, 1],
  ]);
});

test("commits that the environment lost are named by every update, and mined once it is mended", async () => {
  await using repo = growingRepository("core", 1);
  const update = (settings) => {
    const agents = { a: { command: MEND_ALL } };
    writeFiles(repo.home, { "settings.yaml": JSON.stringify({ agents, ...settings }) });
    return mergerateJson(repo, ["update", "--config", join(repo.home, "settings.yaml")]);
  };
  await update({});
  repo.mend(1);
  const lost = {
    newTasks: 0,
    notices: [{ message: expect.stringContaining("their tests do not run here") }],
  };
  expect(await update({ install: "exit 1" })).toMatchObject(lost);
  expect(await update({ install: "exit 1" })).toMatchObject(lost);
  expect(await update({})).toMatchObject({ newTasks: 1, newTrials: 1, notices: [] });
});
