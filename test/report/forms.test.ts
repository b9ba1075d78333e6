// needs: browser
import { linkSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import Papa from "papaparse";
import { afterAll, expect, test } from "vitest";
import { audit } from "../../src/app/audit.js";
import { report } from "../../src/app/report.js";
import { percent } from "../../src/domain/figures.js";
import { analyse } from "../../src/report/findings.js";
import { shortNames } from "../../src/ui/short-names.js";
import { amend } from "../support/attempts.js";
import { fitsNarrowScreen, launchBrowser, openPage } from "../support/browser.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";
import { drawn, taskName, times } from "../support/results.js";
import { reviewableRepository, source } from "../support/reviewable.js";
import { placeOf } from "../support/reviewing.js";
import { storedTrials } from "../support/stored-trials.js";

const browser = await launchBrowser();
afterAll(() => browser.close());
const open = ({ path }, options) => openPage(browser, pathToFileURL(join(path, "r.html")).href, options);
const FILES = ["--html", "r.html", "--markdown", "r.md", "--csv", "r.csv", "--trials-csv", "t.csv"];

function csvOf(lines) {
  const rows = drawn(lines).observations.map(({ system, task, resolved }) => [system, task, resolved ?? ""]);
  return Papa.unparse([["system", "task", "resolved"], ...rows]);
}

function folderWith(files) {
  const folder = testRepository();
  writeFiles(folder.path, files);
  return folder;
}

/** `strong` passes 10 of 12 tasks and `weak` 7. A cap stopped one trial, and another model did `weak`'s work. */
function twoAgents(purpose) {
  const repository = reviewableRepository(
    times(12, (at) => ({
      before: { "a.js": source(`old${at}`) },
      fix: { "a.js": source(`human${at}`) },
      attempts: Object.entries({ strong: 10, weak: 7 }).map(([agent, solves]) => ({
        agent,
        purpose,
        passes: at < solves,
        files: { "a.js": source(`${agent} ${at}`) },
      })),
    })),
  );
  using store = repository.openStore();
  amend(store, "strong", "task-11", { ending: "step-cap", grade: { excused: ["a dated test"] } });
  amend(store, "weak", "task-0", { agent: { model: "named" }, seen: { model: "other" } });
  if (purpose === "race") {
    const agents = ["strong", "weak"].map((name) => ({
      name,
      fingerprint: `fingerprint-${name}`,
      earlier: 0,
    }));
    const tasks = times(12, (at) => `task-${at}`);
    store.experiments.put({
      purpose,
      request: "original",
      agents,
      attempts: 1,
      tasks,
      costCap: 5,
      futility: false,
    });
  }
  return repository;
}

function reviewed() {
  const repository = twoAgents("grid");
  using store = repository.openStore();
  for (const { id, key, patch, agent } of store.trials.all()) {
    const verdict = agent.name === "weak" && Number(key.task.slice(5)) < 9 ? "clean" : "edits";
    const review = {
      verdict,
      seconds: 60,
      recognised: false,
      reviewer: "Reviewer",
      reviewedAt: "2026-03-01",
    };
    store.reviews.put({ task: key.task, patch, drawnFor: id, ...review });
  }
  return repository;
}

const OWN = [/^A cap stopped strong/, /a dated test/, /^Another model.*weak \(ran other\)/];
const KINDS = {
  plain: [() => twoAgents("grid"), ["report"], OWN],
  raced: [() => twoAgents("race"), ["report"], OWN],
  reviewed: [reviewed, ["report"], OWN],
  imported: [
    () =>
      folderWith({
        "in/a.csv": csvOf({ a: "11111111110?", b: "111100000000", c: "100000000000" }),
        "in/b.json": "[1]",
      }),
    ["audit", "in", "--top", "2"],
    [/^Left out 1 file/, /^1 trial has no verdict/, /highest 2 of 3 systems/],
  ],
};

test.each(Object.keys(KINDS))(
  "every form gives the same figures and notices for %s results",
  async (kind) => {
    const [make, command, expected] = KINDS[kind];
    await using place = make();
    const { stdout } = await mergerate(place, [...command, "--details", ...FILES]);
    const json = await mergerateJson(place, command);
    const read = (file) => readFileSync(join(place.path, file), "utf8");
    const rowsOf = (file) => Papa.parse(read(file), { header: true, skipEmptyLines: true }).data;
    await using opened = await open(place);
    const plain = (text) => text.replace(/[`\\\u2060]/g, "").replace(/\s+/g, " ");
    const forms = [stdout, read("r.md"), await opened.page.locator("main").innerText()].map(plain);

    const notices = json.notices.map(({ message }) => plain(message));
    for (const notice of expected) expect(notices).toContainEqual(expect.stringMatching(notice));
    expect(plain(rowsOf("r.csv")[0].notices)).toBe(notices.join(" "));
    for (const form of forms) {
      expect(
        [...notices, ...json.answer, ...json.conclusion].filter((words) => !form.includes(plain(words))),
      ).toEqual([]);
      expect(form).not.toMatch(/weak(?! \(ran other\)|er)/);
    }

    expect(json.systems).toHaveLength(2);
    for (const { name, score, trials, failures } of json.systems) {
      const notFixed = Number(failures?.["not-fixed"] ?? 0);
      const row = rowsOf("r.csv").find(({ system }) => system === name);
      const own = rowsOf("t.csv").filter(({ system, resolved }) => system === name && resolved);
      expect([Number(row.pass_rate), own.length]).toEqual([score, trials]);
      expect(own.filter(({ resolved }) => resolved === "true").length / trials).toBeCloseTo(score);
      expect(own.filter(({ failure }) => failure === "not-fixed")).toHaveLength(notFixed);
      expect(Number(row.failed_not_fixed ?? 0)).toBe(notFixed);
      expect(
        forms.filter((form) => !new RegExp(`${name}( \\(ran other\\))?[ |]+${percent(score)}`).test(form)),
      ).toEqual([]);
    }
    for (const { name, rate } of kind === "reviewed" ? json.review.agents : []) {
      expect(Number(rowsOf("r.csv").find(({ system }) => system === name).merge_rate)).toBe(rate);
      expect(forms.filter((form) => !form.includes(`${percent(rate, 0)} (`))).toEqual([]);
    }
    if (kind === "imported") return;
    expect(json.pick).toBe(kind === "reviewed" ? "weak" : "strong");
    await opened.page.getByRole("button", { name: "fail" }).first().click();
    await opened.page.getByRole("dialog").locator(".row", { hasText: "human" }).waitFor();
  },
);

test("an audit never writes over what it read, under any name", async () => {
  const content = csvOf({ a: "10", b: "01" });
  await using folder = folderWith({ "in/f.csv": content });
  symlinkSync("in/f.csv", join(folder.path, "soft.csv"));
  linkSync(join(folder.path, "in/f.csv"), join(folder.path, "hard.csv"));
  for (const [source, files] of [
    ["in/f.csv", { csv: "in/f.csv" }],
    ["in/f.csv", { markdown: "r.md", html: "./in/f.csv" }],
    ["in/f.csv", { exportTasks: "soft.csv" }],
    ["in", { trialsCsv: "hard.csv" }],
  ])
    await expect(audit({ ...placeOf(folder), sources: [source], ...files })).rejects.toThrow(
      "nothing was written",
    );
  const gate = [
    "gate",
    "in/f.csv",
    "--baseline",
    "a",
    "--candidate",
    "b",
    "--margin",
    "5",
    "--markdown",
    "in/f.csv",
  ];
  expect((await mergerate(folder, gate)).exitCode).toBe(2);
  expect(readFileSync(join(folder.path, "in/f.csv"), "utf8")).toBe(content);
});

test("systems that tie on rate and cost are all on the frontier", () => {
  const priced = (line, cost) => ({ line, cost });
  const { decision } = analyse(
    drawn({ a: priced("110", 1), b: priced("011", 1), c: priced("101", 1), d: priced("100", 2) }),
  );
  expect(decision).toMatchObject({ frontier: ["a", "b", "c"], tied: ["a", "b", "c"] });
});

test.each([true, false])("barely tried agents stand apart, and weaken no finding (sparse: %s)", (sparse) => {
  const full = { large: "111111111110", small: "111111111100", hasty: "110000000000" };
  const late = Object.fromEntries(times(5, (at) => [`late${at}`, "1-----------"]));
  const before = analyse(drawn(full, { sparse }));
  const after = analyse(drawn({ ...full, ...late }, { sparse }));
  expect(after).toMatchObject({
    pairs: before.pairs,
    shortlist: before.shortlist,
    oracle: before.oracle,
    discordant: before.discordant,
  });
  expect(after.decision).toEqual({ ...before.decision, barelyTried: Object.keys(late) });
  expect(after.conclusion).toEqual(expect.arrayContaining(before.conclusion));
  expect(after.systems.slice(0, 3)).toEqual(before.systems);
  expect(after.systems[3].ranks).toBeNull();
});

test("--top and --agent leave one set of agents in every figure", async () => {
  await using repository = reviewed();
  const top = await report({ ...placeOf(repository), top: 1 });
  expect(top).toMatchObject({
    totalSystems: 2,
    grid: { systems: ["strong"] },
    review: { reviews: 12, agents: [{ name: "strong" }] },
  });
  expect(JSON.stringify(top)).not.toMatch(/weak\b/);

  await using place = storedTrials();
  place.add({ a: "1100", b: "1010", c: "0001" });
  place.editTask(taskName(0), { dropped: true });
  expect((await report({ ...place.options, agents: ["a"] })).leftOut.outdated).toBe(1);
});

test("the page finds any system, and names those that it cannot be told from", async () => {
  const lines = Object.fromEntries(
    times(72, (at) => [`system-${at + 1}`, "1".repeat(72 - at).padEnd(72, "0")]),
  );
  await using folder = folderWith({ "f.csv": csvOf(lines) });
  const { pairs } = await audit({ ...placeOf(folder), sources: ["f.csv"], html: "r.html" });
  const rivals = pairs.filter(({ a, b, established }) => !established && [a, b].includes("system-70"));
  await using opened = await open(folder);
  const { page } = opened;
  await page.getByLabel("Find a system").fill("system-70");
  await page.getByText(`in place 70 of 72. It cannot be told from ${rivals.length} others`).waitFor();
  expect(await page.locator(".rivals li").allInnerTexts()).toContainEqual(
    expect.stringContaining("system-72"),
  );
  await page.getByLabel("Search Pass rates").fill("system-70");
  await page.locator("#rates").getByRole("cell", { name: "system-70" }).waitFor();
  await page.getByLabel("Find a column").fill("system-70");
  await page.getByRole("columnheader", { name: "system-70" }).waitFor();
});

test("names that are cut stay distinct", () => {
  const long = "20250101_organisation_framework_model";
  const names = [
    `${long}_a_${long}_1`,
    `${long}_a_${long}_2`,
    `${long}_b_${long}_1`,
    `${long}_high`,
    long,
    "short",
  ];
  const shown = shortNames(names, (text) => text.length <= 20);
  expect(new Set(shown).size).toBe(names.length);
  expect(shown.filter((name) => name.length > 20)).toEqual([]);
  expect(shown[3]).toContain("high");
});

test("long, Chinese and right-to-left names cover no score and turn no gap, on a phone and in print", async () => {
  const names = ["אלפא", "בטא", "深度求索代码智能体".repeat(6), `${"a-very-long-name-".repeat(9)}x`];
  const lines = Object.fromEntries(names.map((name, at) => [name, "1".repeat(20 - at * 5).padEnd(20, "0")]));
  await using folder = folderWith({ "f.csv": csvOf(lines) });
  await audit({ ...placeOf(folder), sources: ["f.csv"], html: "r.html" });
  await using opened = await open(folder, { viewport: { width: 375, height: 720 } });
  const { page } = opened;
  for (const media of ["screen", "print"]) {
    await page.emulateMedia({ media });
    expect(await fitsNarrowScreen(page)).toBe(true);
    const faults = await page.locator(".panels svg").evaluateAll((charts) =>
      charts.flatMap((chart) => {
        const lines = [...chart.querySelectorAll("tspan, text:not(:has(tspan))")].filter((line) =>
          line.textContent.trim(),
        );
        const boxes = lines.map((line) => line.getBoundingClientRect());
        const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && Math.abs(a.top - b.top) < 8;
        return lines
          .filter((_, at) => boxes[at].right > innerWidth || boxes.some((box) => meet(box, boxes[at])))
          .map((line) => line.textContent);
      }),
    );
    expect(faults).toEqual([]);
  }
  const [first, second] = await page
    .locator("#pairs svg text", { hasText: /אלפא.*בטא/ })
    .evaluate((text) =>
      ["אלפא", "בטא"].map((name) => text.getStartPositionOfChar(text.textContent.indexOf(name)).x),
    );
  expect(first).toBeLessThan(second);
});

test("the dialog tells the truth of a huge file and of no patch at all, and Close stays in view", async () => {
  const lines = (count, word) => times(count, (at) => `${word} ${at} \n`).join("");
  await using repository = reviewableRepository([
    {
      request: `A long request\n${"x".repeat(2_000_000)}`,
      before: { "a.js": "old\n" },
      fix: { "a.js": "new\n" },
      attempts: [
        { agent: "huge", files: { "a.js": lines(2500, "shown"), "new.js": lines(3200, "more") } },
        { agent: "prose", files: {} },
      ],
    },
  ]);
  {
    using store = repository.openStore();
    amend(store, "prose", "task-0", { patch: "I gave up.", log: "error: No valid patches in input" });
  }
  await report({ ...placeOf(repository), html: "r.html" });
  // A page of this size packs its tasks.
  expect(readFileSync(join(repository.path, "r.html"), "utf8")).not.toContain("I gave up");
  await using opened = await open(repository);
  const { page } = opened;
  const dialog = page.getByRole("dialog");
  await page.locator("button.cell").first().click();
  await dialog.getByText(/oversized: .*\d/).waitFor();
  await dialog.getByText("+3,200").scrollIntoViewIfNeeded();
  expect((await dialog.getByRole("button", { name: "Close" }).boundingBox()).y).toBeGreaterThan(0);
  await page.keyboard.press("Escape");
  await page.locator("button.cell").last().click();
  await dialog.getByText("I gave up.").waitFor();
  expect(await dialog.innerText()).toMatch(/No valid patches.*not a valid patch/s);
  expect(await dialog.innerText()).not.toMatch(/changed nothing|\+0/);
  expect(opened.faults).toEqual([]);
});
