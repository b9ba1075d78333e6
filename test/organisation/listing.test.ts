// needs: time

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { grantedTo } from "../../src/agents/grants.js";
import { agentHost } from "../../src/agents/host.js";
import { carriedFiles } from "../../src/agents/setup/carry.js";
import { limitFor } from "../../src/domain/task.js";
import { dropTasks, listTasks, live, report, splitRequests } from "../../src/index.js";
import { sandboxNeeds } from "../../src/project/machine.js";
import { openProject } from "../../src/project/open.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";
import { reviewableRepository, storeLive } from "../support/reviewable.js";

const optionsIn = (directory, home, more) => ({ directory, env: { HOME: home }, ...more });
const list = (folder, settings) => writeFiles(folder, { "mergerate.yaml": JSON.stringify(settings) });

/** A task that changes `word`, with an attempt for each agent that says whether it passes. */
function change(id, word, passing, more = {}) {
  const attempts = Object.entries(passing).map(([agent, passes]) => ({
    agent,
    passes,
    files: { "a.js": agent },
  }));
  const fix = { "a.js": `const ${word} = 1;\n` };
  return { id, before: { "a.js": "" }, fix, tests: { [`test/${word}.js`]: word }, attempts, ...more };
}

test("a committed list needs --config, and one that git does not track needs nothing", async () => {
  await using repo = testRepository();
  await using other = testRepository();
  list(repo.path, { repositories: [other.path] });
  const options = optionsIn(repo.path, repo.home);
  await expect(listTasks(options)).resolves.toBeDefined();
  repo.commit("List");
  await expect(listTasks(options)).rejects.toThrow(/"repositories" names folders of your machine/);
  using project = await openProject({ ...options, config: "mergerate.yaml" });
  expect(project.members.map(({ repository }) => repository.root)).toEqual([other.path]);
});

test("a list that cannot be meant is refused, and says why", async () => {
  await using repo = testRepository();
  await using folder = temporaryFolder();
  writeFiles(repo.path, { "part/a.js": "" });
  const options = optionsIn(folder.path, repo.home);
  const refusals = [
    [{ repositories: [repo.path, `${repo.path}/`] }, /are the same repository/],
    [{ repositories: ["lost", join(repo.path, "part")] }, /None of the.*no folder.*only a part of/s],
    [{ repositories: [repo.path], test: "make check" }, /"test" concerns one repository/],
    [{ repositories: [repo.path], sandbox: "docker" }, /"sandbox" concerns your machine/],
    [{ repositories: [{ path: repo.path, weight: 0 }] }, /repositories/],
  ];
  for (const [settings, words] of refusals) {
    list(folder.path, settings);
    await expect(listTasks(options)).rejects.toThrow(words);
  }
  list(folder.path, { repositories: [repo.path] });
  await expect(splitRequests(options)).rejects.toThrow(/one repository at a time/);
});

test("the folder gives the caps, each repository its tests, and no agent gets a path or file of any", async () => {
  await using one = testRepository();
  await using other = testRepository();
  await using folder = temporaryFolder();
  one.git("clone", "--quiet", one.path, join(folder.path, "inner"));
  list(one.path, { test: "make check", caps: { usd: 9 } });
  list(folder.path, { repositories: [one.path, other.path, "inner"], caps: { usd: 2 } });
  writeFiles(folder.path, { "skills/tidy/SKILL.md": "Be tidy", "inner/secret/SKILL.md": "Ours alone" });
  writeFiles(one.home, {
    ".config/mergerate/config.yaml": JSON.stringify({ grants: { x: { paths: [other.path] } } }),
  });
  using project = await openProject(optionsIn(folder.path, one.home));
  const [first, second] = project.members;
  expect([first.config.test, second.config.test, first.config.caps.usd]).toEqual([
    "make check",
    undefined,
    2,
  ]);
  expect(sandboxNeeds(first).hidden).toEqual(
    expect.arrayContaining([other.path, join(other.path, ".mergerate"), join(folder.path, ".mergerate")]),
  );
  const host = agentHost(project);
  expect(() => grantedTo("x", host)).toThrow(/could find the fix/);
  const carried = (settings) => carriedFiles("y", { harness: "claude-code", ...settings }, host);
  expect(Object.keys(await carried({ skills: ["skills"] }))).toEqual([".claude/skills/tidy/SKILL.md"]);
  await expect(carried({ skills: ["inner/secret"] })).rejects.toThrow(/hold no SKILL.md/);
  await expect(carried({ agentFiles: "today" })).rejects.toThrow(/another agent in each repository/);
});

test("a change that two repositories share counts once with the trials of both, and each keeps its own", async () => {
  await using one = reviewableRepository([
    change("here", "shared", { a: true, b: false }),
    change("own", "own", { a: false, b: false }),
  ]);
  await using other = reviewableRepository([change("there", "shared", { c: true })]);
  await using folder = temporaryFolder();
  list(folder.path, { repositories: [other.path, one.path] });
  const options = optionsIn(folder.path, one.home);
  const pooled = await report(options);
  expect(pooled.tasks).toBe(2);
  expect(pooled.systems.map(({ name, tasks, solved }) => [name, tasks, solved]).sort()).toEqual([
    ["a", 2, 1],
    ["b", 2, 0],
    ["c", 1, 1],
  ]);
  {
    using project = await openProject(options);
    const twin = project.store.tasks.get("there");
    expect(twin).toMatchObject({ dropped: true, sameAs: "here" });
    project.store.tasks.put({ ...twin, validatedOn: "today" });
  }
  const [alone] = (await listTasks(optionsIn(other.path, one.home))).tasks;
  expect([alone.dropped, alone.sameAs]).toEqual([undefined, undefined]);
  await dropTasks({ ...options, tasks: ["here"] });
  expect((await report(options)).tasks).toBe(1);
});

test("an issue's number is its repository's own, and a tracker's key is one piece of work in all", async () => {
  const tasks = (name) =>
    ["#12", "SHOP-7"].map((requestSource, at) =>
      change(name + at, name + at, { a: true }, { requestSource }),
    );
  await using one = reviewableRepository(tasks("one"));
  await using other = reviewableRepository(tasks("other"));
  await using folder = temporaryFolder();
  list(folder.path, { repositories: [one.path, other.path] });
  expect(await report(optionsIn(folder.path, one.home))).toMatchObject({ tasks: 4, pieces: 3 });
});

test("live pools the pull requests of the repositories that have any, and two clones of one count once", async () => {
  await using one = reviewableRepository([]);
  await using clone = reviewableRepository([]);
  await using other = reviewableRepository([]);
  await using unread = testRepository();
  await using folder = temporaryFolder();
  for (const repo of [one, clone, other]) {
    using store = repo.openStore();
    const address = repo === other ? "https://github.example.invalid/acme/till" : undefined;
    storeLive(store, { "copilot-swe-agent[bot]": { merged: repo === other ? 1 : 3, closed: 1 } }, address);
  }
  list(folder.path, { repositories: [one, clone, other, unread].map(({ path }) => path) });
  const { authors, repositories } = await live(optionsIn(folder.path, one.home, { offline: true }));
  expect([authors, repositories.length]).toMatchObject([[{ decided: 6, closed: 2 }], 2]);
});

test("weights move the pick to where the work lies", async () => {
  const tasks = (name, count, passing) =>
    Array.from({ length: count }, (_, at) => change(`${name}${at}`, `${name}${at}`, passing));
  await using large = reviewableRepository(tasks("large", 3, { a: true, b: false }));
  await using small = reviewableRepository(tasks("small", 2, { a: false, b: true }));
  await using folder = temporaryFolder();
  const pickWith = async (weight) => {
    list(folder.path, { repositories: [large.path, { path: small.path, weight }] });
    const { recommendation, repositories } = await report(optionsIn(folder.path, large.home));
    return [recommendation.pick, ...repositories.map(({ pick }) => pick)];
  };
  expect([await pickWith(undefined), await pickWith(4)]).toEqual([
    ["a", "a", "a"],
    ["b", "b", "b"],
  ]);
});

test("a folder's trials name their repository, and its advice to mine is shared among them", async () => {
  const tasks = (name) => [0, 1].map((at) => change(`${name}${at}`, `${name}${at}`, { a: true, b: at > 0 }));
  await using one = reviewableRepository(tasks("one"));
  await using other = reviewableRepository(tasks("other"));
  await using folder = temporaryFolder();
  list(folder.path, { repositories: [one.path, other.path] });
  const files = { markdown: "report.md", trialsCsv: "trials.csv" };
  const { recommendation, repositories } = await report(optionsIn(folder.path, one.home, files));
  const [markdown, csv] = Object.values(files).map((file) => readFileSync(join(folder.path, file), "utf8"));
  expect(markdown).toContain(`mine --limit ${Math.ceil((4 + recommendation.more.tasks) / 2)}\``);
  const rows = csv.trim().split(/\r?\n/);
  expect(rows[0]).toMatch(/,repository$/);
  expect(rows.find((row) => row.startsWith("a,other1,"))).toContain(repositories[1].name);
});

test.each([
  [58, undefined, 58],
  [58, [null, null, null], 20],
  [70, [100, 5], 65],
  [30, [12, 100, 0, 3], 15],
])("%i tasks from histories of %j take a limit of %i", (tasks, mostOfEach, limit) => {
  expect(limitFor(tasks, mostOfEach)).toBe(limit);
});

test("old tasks age out of a report, and come back with the setting gone", async () => {
  await using repo = reviewableRepository([
    change("old", "old", { a: false }, { date: "2001-01-01T00:00:00Z" }),
    change("new", "fresh", { a: true }, { date: new Date().toISOString() }),
  ]);
  const options = optionsIn(repo.path, repo.home);
  list(repo.path, { maxTaskAgeDays: 365 });
  expect((await report(options)).systems).toMatchObject([{ tasks: 1, score: 1 }]);
  expect((await listTasks(options)).tasks[1]).toMatchObject({ id: "old", agedOut: true });
  await expect(dropTasks({ ...options, tasks: ["old"], restore: true })).rejects.toThrow(/maxTaskAgeDays/);
  list(repo.path, {});
  expect((await report(options)).systems).toMatchObject([{ tasks: 2, score: 0.5 }]);
});
