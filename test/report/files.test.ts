import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import Papa from "papaparse";
import { afterAll, expect, test } from "vitest";
import { audit } from "../../src/app/audit.js";
import { report } from "../../src/app/report.js";
import { accessibilityFaults, fitsNarrowScreen, launchBrowser, openPage } from "../support/browser.js";
import { mergerate } from "../support/cli.js";
import { needsReferenceData, referenceData, temporaryFolder } from "../support/folders.js";
import { reviewableRepository, source, storeLive } from "../support/reviewable.js";
import { addedText, placeOf, startReview } from "../support/reviewing.js";

const MARKUP = '=</script><img src=x onerror="alert(1)">|@someone #1';
const browser = await launchBrowser();

// The agent that passes more tests writes patches that nobody would merge.
const repository = reviewableRepository(
  Array.from({ length: 10 }, (_, at) => ({
    request: `Task ${at} ${MARKUP}`,
    type: at % 2 ? "bug" : "feature",
    package: at < 4 ? "web" : MARKUP,
    fixLines: at * 10,
    ...(at === 9 && { gradedBy: "review", failToPass: [] }),
    before: { "a.js": source(`old${at}`) },
    fix: { "a.js": source(`tidy human${at}`) },
    attempts: [
      { agent: MARKUP, passes: true, cost: 0.1, files: { "a.js": source(`hack ${at} <img src=x>`) } },
      {
        agent: "steady",
        passes: at < 7,
        cost: 1,
        files: { "a.js": source(`${at < 7 ? "tidy" : "wrong"} ${at}`) },
      },
    ],
  })),
);
const place = placeOf(repository);
const read = (file) => readFileSync(join(repository.path, file), "utf8");
const open = (folder, file) =>
  openPage(browser, pathToFileURL(join(folder.path, file)).href, { offline: true });
const unreviewed = await report({ ...place, markdown: "before.md" });
{
  using store = repository.openStore();
  storeLive(store, { "claude[bot]": { merged: 6, closed: 4 }, person: { merged: 9, closed: 1 } });
  await using server = await startReview(repository);
  await server.judgeAll((card) => ({
    verdict: addedText(card).includes("tidy") ? "clean" : "edits",
    note: MARKUP,
  }));
}
writeFileSync(
  join(repository.path, "mergerate.yaml"),
  "worth: 50\nreviewerRate: 120\nseatPrice: { steady: 60 }\n",
);
const reviewed = await report({
  ...place,
  html: "r.html",
  markdown: "r.md",
  csv: "r.csv",
  trialsCsv: "trials.csv",
});

afterAll(async () => {
  await browser.close();
  await repository[Symbol.asyncDispose]();
});

test("the pick is provisional until reviews decide it, with review time in the cost", async () => {
  expect(unreviewed).toMatchObject({ pick: MARKUP, provisional: true });
  expect(read("before.md")).toContain("**Provisional: not yet reviewed**");
  expect(reviewed).toMatchObject({ pick: "steady", provisional: false, tasks: 9 });
  expect(reviewed.review.agents[0]).toMatchObject({
    patches: 10,
    rate: 0.7,
    cost: { perCleanMerge: expect.closeTo((1.5 + 2) / 0.7) },
  });
  const { stdout } = await mergerate(repository, ["report", "--details"]);
  expect(stdout).toMatch(/^Use steady.*70%\s+of\s+its\s+patches/s);
  expect(stdout).toContain("On tests alone:");
  expect(stdout).toContain("60% of 10 for claude-code");
});

test("the page works offline and by keyboard, keeps markup as text, and is accessible", async () => {
  await using opened = await open(repository, "r.html");
  const { page } = opened;
  expect(await page.locator("h1").innerText()).toMatch(/^Use steady/);
  await page.getByLabel("Tasks a month").fill("1000");
  expect(await page.locator("#decision dl").innerText()).toMatch(/\$3,500\s+for 1,000 tasks/);
  await page.getByLabel("A clean merge is worth").fill("1000");
  expect(await page.locator("h1").innerText()).toMatch(/^Use steady, if a clean merge is worth \$1,000/);
  expect(await page.locator("nav a").allInnerTexts()).toEqual(
    expect.arrayContaining([
      "Tests → review → live",
      "Review time",
      "What the data separates",
      "Cost against score",
      "By size of the human's fix",
      "By type",
      "By package",
    ]),
  );
  expect(await page.locator("#merges").innerText()).toContain("7 of 16 (44%) were clean");
  expect(await page.getByRole("img", { name: /: Live$/ }).textContent()).toMatch(
    /claude-code.*humans.*60%.*90%/,
  );
  expect(await page.locator("#rates svg").textContent()).toContain(MARKUP);
  expect(await page.getByRole("button", { name: "no tests" }).count()).toBe(2);
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.locator("button.cell").first().focus();
  for (const key of ["ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  const dialog = page.getByRole("dialog");
  await dialog.locator(".row", { hasText: "wrong 8" }).waitFor();
  expect(await dialog.innerText()).toContain("the hidden test");
  expect(await dialog.locator("q").innerText()).toBe(MARKUP);
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
  expect(await page.locator(":focus").innerText()).toContain("fail");

  expect(await fitsNarrowScreen(page)).toBe(true);
  expect(await page.locator("img").count()).toBe(0);
  expect(opened.requests).toHaveLength(1);
  expect(opened.faults).toEqual([]);
});

test("transcripts stay out unless they are asked for", async () => {
  expect(read("r.html")).not.toContain("steady thought");
  await report({ ...place, html: "full.html", transcripts: true });
  expect(read("full.html")).toContain("steady thought");
  await expect(report({ ...place, transcripts: true })).rejects.toThrow("HTML report alone");
});

test("in Markdown a name makes no tag, no column and no mention", () => {
  const markdown = read("r.md");
  expect(markdown).toMatch(/^## Use steady/);
  expect(markdown).toContain("| steady | 78% (");
  expect(markdown).not.toMatch(/(?<!\\)<(?!\/?(details|summary)>)|@someone|#1|(?<!\\)\|@/);
});

test("in CSV a name is no formula, an unknown is blank, and `audit` reads the trials back", async () => {
  const { data } = Papa.parse(read("r.csv"), { header: true, skipEmptyLines: true });
  expect(data).toMatchObject([
    { system: `'${MARKUP}`, pass_rate: "1", merge_rate: "0", cost_per_clean_merge: "" },
    { system: "steady", merge_rate: "0.7", cost_per_task: "1.5" },
  ]);
  const again = await audit({ ...place, sources: ["trials.csv"] });
  expect(again.systems.map(({ score }) => score)).toEqual(reviewed.systems.map(({ score }) => score));
});

test("a file that cannot be written is named", async () => {
  await expect(report({ ...place, html: "." })).rejects.toThrow("Cannot write");
  await expect(report({ ...place, html: "/proc/no/such/page.html" })).rejects.toThrow("Cannot write");
  await expect(report({ ...place, html: "x", csv: "./x" })).rejects.toThrow("named for two formats");
});

test("the page for 134 systems on 500 tasks is under 2 MB, and draws a bounded part of them", async (context) => {
  needsReferenceData(context);
  await using folder = temporaryFolder();
  const sources = [referenceData("swebench", "verified.responses.jsonl")];
  const findings = await audit({
    ...place,
    directory: folder.path,
    sources,
    html: "a.html",
    markdown: "a.md",
  });
  expect([findings.systems.length, findings.tasks]).toEqual([134, 500]);
  expect(statSync(join(folder.path, "a.html")).size).toBeLessThan(2_000_000);
  expect(statSync(join(folder.path, "a.md")).size).toBeLessThan(65_536);
  await using opened = await open(folder, "a.html");
  const { page } = opened;
  await page.getByLabel("Find a task").fill("django-14580");
  await page.getByRole("button", { name: "Columns: next" }).click();
  await page.getByText("Columns 7–12 of 134").waitFor();
  expect(await page.locator(".matrix tbody tr").count()).toBe(1);
  expect(await page.locator("*").count()).toBeLessThan(5000);
  expect(await fitsNarrowScreen(page)).toBe(true);
  expect(opened.faults).toEqual([]);
});
