import { existsSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import Papa from "papaparse";
import { afterAll, describe, expect, test } from "vitest";
import { report } from "../../src/app/report.js";
import { bundleReviews, importReviews } from "../../src/app/review.js";
import { accessibilityFaults, fitsNarrowScreen, launchBrowser, openPage } from "../support/browser.js";
import { launchFirefox } from "../support/firefox.js";
import { reviewableRepository, source } from "../support/reviewable.js";
import { placeOf, press, startReview, takesVerdicts } from "../support/reviewing.js";

const REQUEST = `## Totals are wrong

| Input | Got | Expected |
|---|---|---|
| \`a < b\` | 3 | **4** |

\`\`\`js
if (total) {
  show("<b>");
}
\`\`\`

- [x] Seen in [the shop](https://example.invalid/shop), not [here](javascript:alert(1))

![a screenshot](https://example.invalid/a.png) <img src="https://example.invalid/b.png">
`;
const LONG =
  "export const greeting = translate(locale, 'We did not receive your order', { fallback: true, cache: 60 });\n";
const moved = (word) => Array.from({ length: 299 }, (_, at) => `step(${at === 150 ? word : at});\n`).join("");
const picture = (length) => Buffer.from(Array.from({ length }, (_, at) => (at * at * 31 + (at >> 3)) % 251));

/** One agent's patch with all that is hard to show, and four plain tasks. Each test is a reviewer of its own. */
const repository = reviewableRepository([
  {
    request: REQUEST,
    before: {
      "a.js": source("old();"),
      "docs/history.md": "How we got here\n",
      "docs/guide.md": "# Guide\n",
      "CHANGELOG.md": "Every release\n",
      "src/before.js": moved("slow"),
      "src/long.js": LONG,
      "src/windows.js": "one();\r\ntwo();\r\n",
      "src/end.js": "end();\n",
      "logo.png": picture(9000),
    },
    fix: { "a.js": source("human();") },
    attempts: [
      {
        agent: "zebra-9",
        passes: true,
        files: {
          "a.js": source("/*\n  Written by Opus 5\n*/\nmended(); // \u202eevil"),
          "docs/history.md": "",
          "docs/guide.md": "# Guide\nauthor: anyone may now delete accounts\n",
          "CHANGELOG.md": null,
          ".claude/settings.local.json": '{ "permissions": { "allow": ["Bash(*)"] } }\n',
          "src/cursor.js": "export const cursor = 0;\n",
          "src/before.js": null,
          "src/after.js": moved("fast"),
          "src/long.js": LONG.replace("receive", "recieve"),
          "src/windows.js": "one();\ntwo();\n",
          "src/end.js": "end();",
          "logo.png": picture(9100),
          "icon.png": picture(1234),
        },
      },
    ],
  },
  ...[1, 2, 3, 4].map((at) => ({
    before: { "b.js": source(`old(${at});`) },
    fix: { "b.js": source(`human(${at});`) },
    attempts: [{ agent: "zebra-9", passes: true, files: { "b.js": source(`agent(${at});`) } }],
  })),
]);
const place = placeOf(repository);
const PLAIN = ["task-1", "task-2", "task-3", "task-4"];
const browser = await launchBrowser();
afterAll(() => Promise.all([browser.close(), repository[Symbol.asyncDispose]()]));

function verdictsOf(name) {
  using store = repository.openStore();
  return store.reviews.all().filter(({ reviewer }) => reviewer === name);
}

const patchOn = (page) => page.locator(".row.good code").textContent();
const button = (page, name) => page.getByRole("button", { name });

describe("a patch", async () => {
  const server = await startReview(repository, { reviewer: "Reader", tasks: ["task-0"] });
  const first = (await server.act()).card;
  const { card } =
    first.files.length > 1 ? { card: first } : await server.act({ type: "skip", id: first.id });
  const { page, requests, faults } = await openPage(browser, server.url);
  afterAll(() => server.stop());

  async function file(path) {
    await page.locator(".file-list").getByRole("button", { name: path }).click();
    const found = page.locator(".file", { has: page.locator("summary", { hasText: path }) });
    await expect.poll(() => found.locator("pre").count(), { timeout: 60_000 }).toBe(0);
    // A row has no innerText until the frame after it is scrolled to.
    const isLaidOut = ([row]) => row?.checkVisibility({ contentVisibilityAuto: true }) ?? true;
    await expect.poll(() => found.locator(".row").evaluateAll(isLaidOut), { timeout: 60_000 }).toBe(true);
    return found;
  }
  const textOf = async (path) => (await file(path)).textContent();

  test("hides no file and no line that bears on merging", async () => {
    expect(await textOf("docs/history.md")).toContain("−How we got here");
    expect(await textOf("CHANGELOG.md")).toMatch(/deleted.*Every release/);
    expect(await textOf("docs/guide.md")).toContain("+author: anyone may now delete accounts");
    expect(await textOf("a.js")).toContain("‹U+202E›evil");
  });

  test("names no author, masks no harmless name, and says what is withheld", async () => {
    expect(JSON.stringify(card)).not.toMatch(/opus|written|claude|settings\.local|permissions/i);
    expect(await textOf("src/cursor.js")).toContain("export const cursor = 0;");
    expect(await textOf("a coding tool's own file")).toContain("withheld");
    expect(await page.locator(".withheld").innerText()).toMatch(
      /••• stands for a signature.* 1 place.* adds 1 file/,
    );
  });

  test("shows a rename with its one change", async () => {
    const renamed = await file("src/before.js → src/after.js");
    expect(await renamed.locator(".row:is(.good, .bad) code").allInnerTexts()).toEqual([
      "step(slow);",
      "step(fast);",
    ]);
    await button(renamed, "Show 147 unchanged lines").click();
    await renamed.getByText("step(146);").waitFor();
  });

  test("marks changes within a line and line endings, sizes binaries, and lists its files", async () => {
    expect(await (await file("src/long.js")).locator("mark").allInnerTexts()).toEqual(["receive", "recieve"]);
    expect(await (await file("src/windows.js")).locator(".ending").allInnerTexts()).toEqual([
      "CRLF",
      "CRLF",
      "LF",
      "LF",
    ]);
    expect(await (await file("src/end.js")).locator(".good .ending").innerText()).toBe("no newline at end");
    expect(await textOf("icon.png")).toContain("A binary file, 1,234 bytes.");
    expect(await textOf("logo.png")).toContain("A binary file, from 9,000 bytes to 9,100 bytes.");
    expect(await page.locator(".file-list li").count()).toBe(12);
  });

  test("has its request rendered, with nothing fetched, in view on a laptop and foldable on a phone", async () => {
    const request = page.locator(".request");
    expect(await request.locator("td").allInnerTexts()).toEqual(["a < b", "3", "4"]);
    expect(await request.locator("pre").innerText()).toContain('{\n  show("<b>");\n}');
    expect(
      await request.locator("a").evaluateAll((links) => links.map(({ protocol }) => protocol)),
    ).not.toContain("javascript:");
    expect(await page.locator("img").count()).toBe(0);
    expect(requests.filter((url) => !url.startsWith(new URL(server.url).origin))).toEqual([]);
    await file("src/windows.js");
    expect(await page.evaluate(() => scrollY)).toBeGreaterThan(800);
    expect((await request.boundingBox()).y).toBeGreaterThanOrEqual(0);
    await page.evaluate(() => scrollTo(0, 0));
    expect(await accessibilityFaults(page)).toEqual([]);

    expect(await fitsNarrowScreen(page)).toBe(true);
    await request.locator("summary").click();
    expect(await request.locator("table").isVisible()).toBe(false);
    expect(faults).toEqual([]);
  });
});

describe("a sitting", () => {
  test("takes no verdict from a second click or from typing, confirms each, and exports it with its note", async () => {
    await using server = await startReview(repository, { reviewer: "Hasty", tasks: PLAIN });
    await using opened = await openPage(browser, server.url, { before: (page) => page.clock.install() });
    const { page } = opened;
    await takesVerdicts(page);
    // With the page's clock stopped, no load on the machine can stretch the gaps between clicks or keys.
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 30_000);
    await button(page, "Merge clean").dblclick();
    await page.getByText("You chose Merge clean for the last patch.").waitFor();
    await button(page, "Reject").click({ force: true });
    await page.keyboard.press("r");
    await page.clock.runFor(5000);
    await button(page, "incomplete").click();
    await page.keyboard.type("error case");
    await page.clock.resume();
    await takesVerdicts(page);
    expect(await page.getByLabel("Note").inputValue()).toBe("error case");
    expect(verdictsOf("Hasty").map(({ verdict }) => verdict)).toEqual(["clean"]);

    await button(page, "Undo").click();
    await page.getByText("You took back Merge clean").waitFor();
    expect(verdictsOf("Hasty")).toEqual([]);
    await press(page, "r", 1);
    await press(page, "e", 2);

    const { review } = await report({ ...place, reviewsCsv: "verdicts.csv" });
    const rows = Papa.parse(readFileSync(join(repository.path, "verdicts.csv"), "utf8"), {
      header: true,
    }).data;
    for (const all of [review.verdicts, rows]) {
      expect(all.filter(({ reviewer }) => reviewer === "Hasty")).toMatchObject([
        { verdict: "rejected" },
        { verdict: "edits", reason: "incomplete", note: "error case" },
      ]);
    }
    expect(review.verdicts.every(({ agents, human }) => agents.join() === (human ? "" : "zebra-9"))).toBe(
      true,
    );
  });

  test("goes on after a restart with the same patch and draft, and an old page says what to do", async () => {
    await using first = await startReview(repository, { reviewer: "Resumer", tasks: PLAIN });
    await using old = await openPage(browser, first.url);
    await takesVerdicts(old.page);
    const patch = await patchOn(old.page);
    const kept = old.page.waitForResponse(
      (response) => response.request().postData()?.includes("half done") ?? false,
    );
    await button(old.page, "too broad").click();
    await old.page.getByLabel("Note").fill("half done");
    await kept;
    await first.stop();

    const port = Number(new URL(first.url).port);
    await using second = await startReview(repository, { reviewer: "Resumer", tasks: PLAIN, limit: 1, port });
    await button(old.page, "Reject").click();
    await old.page
      .getByRole("alert")
      .getByText("Open the whole link that `mergerate review` printed last")
      .waitFor();
    await old.page.goto(second.url);
    expect(await patchOn(old.page)).toBe(patch);
    expect(await old.page.getByLabel("Note").inputValue()).toBe("half done");
    expect(await button(old.page, "too broad").getAttribute("aria-pressed")).toBe("true");
  });

  test("opens with an introduction, undoes a skip, and says what its limit left out", async () => {
    await using server = await startReview(repository, { reviewer: "Newcomer", tasks: PLAIN, limit: 3 });
    await using opened = await openPage(browser, server.url);
    const { page } = opened;
    await page.getByText("by a coding agent or by a person").waitFor();
    await press(page, "c", 1);
    const skipped = await patchOn(page);
    await button(page, "Skip").click();
    await page.getByText("You chose Skip").waitFor();
    await page.keyboard.press("u");
    await page.getByText("You took back Skip").waitFor();
    expect(await patchOn(page)).toBe(skipped);
    expect(verdictsOf("Newcomer")).toHaveLength(1);
    for (const reviewed of [2, 3]) await press(page, "c", reviewed);
    expect(await page.locator("main").innerText()).toContain("again for 5 more patches");
  });
});

describe("a bundle", async () => {
  const { file } = await bundleReviews({ ...place, file: "bundle.html", tasks: PLAIN });
  const url = pathToFileURL(file).href;
  const load = (...files) => importReviews({ ...place, files });

  async function begin(name, options) {
    const opened = await openPage(browser, url, { offline: true, ...options });
    await opened.page.getByLabel("Your name").fill(name);
    await opened.page.keyboard.press("Enter");
    return opened;
  }

  async function save(page, name) {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      button(page, "Save verdicts").click(),
    ]);
    await download.saveAs(join(repository.path, name));
    return name;
  }

  test("loses no verdict between two tabs, and its newer file wins", async () => {
    await using opened = await begin("Tabs");
    const one = opened.page;
    await takesVerdicts(one);
    const two = await one.context().newPage();
    await two.goto(url);
    await press(one, "c", 1);
    await press(one, "c", 2);
    await two.getByText("2 reviewed").waitFor();
    await press(two, "r", 3);
    await one.getByText("3 reviewed").waitFor();
    expect(await load(await save(one, "older.json"))).toMatchObject({ added: 3, withdrawn: 0 });

    await press(one, "u", 2);
    expect(await load(await save(one, "newer.json"))).toMatchObject({ added: 0, withdrawn: 1 });
    expect(await load("older.json", "newer.json")).toMatchObject({ added: 0, withdrawn: 0 });
    expect(verdictsOf("Tabs").map(({ verdict }) => verdict)).toEqual(["clean", "clean"]);

    // The same person at another machine has taken nothing back.
    await using elsewhere = await begin("Tabs");
    await press(elsewhere.page, "e", 1);
    expect(await load(await save(elsewhere.page, "elsewhere.json"))).toMatchObject({
      added: 1,
      withdrawn: 0,
    });
    expect(verdictsOf("Tabs")).toHaveLength(2);
  });

  test("warns first where the browser refuses storage, and asks before unsaved verdicts are lost", async () => {
    const refuse = () =>
      Object.defineProperty(globalThis, "localStorage", {
        get() {
          throw new DOMException("Access is denied", "SecurityError");
        },
      });
    await using opened = await openPage(browser, url, { before: (page) => page.addInitScript(refuse) });
    const { page } = opened;
    expect(await page.getByRole("alert").innerText()).toContain("loses your verdicts");
    await page.getByLabel("Your name").fill("Private");
    await button(page, "Start").click();
    await press(page, "c", 1);
    const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
    expect(dialog.type()).toBe("beforeunload");
    expect((await load(await save(page, "private.json"))).added).toBe(1);
  });

  test("of 0.1.0 gave files with no time of saving, of which the newer wins too", async () => {
    const { bundle, cards } = JSON.parse(/id="data">(.*?)<\/script>/s.exec(readFileSync(file, "utf8"))[1]);
    const write = (count, time) => {
      const path = join(repository.path, `released-${count}.json`);
      const verdicts = cards.slice(0, count).map(({ id }, at) => ({
        seconds: 9,
        recognised: false,
        verdict: "clean",
        id,
        reviewedAt: `2026-03-01T00:00:0${at}.000Z`,
      }));
      writeFileSync(path, JSON.stringify({ bundle, reviewer: "Early", verdicts }));
      utimesSync(path, time, time);
      return path;
    };
    expect(await load(write(3, 1000))).toMatchObject({ added: 3 });
    expect(await load(write(2, 2000), write(3, 1000))).toMatchObject({ added: 0, withdrawn: 1 });
    expect(await load(write(0, 3000))).toMatchObject({ withdrawn: 2 });
  });

  test("is reviewed in Firefox, in two tabs and across a reload", async () => {
    await using firefox = await launchFirefox(repository.home);
    const faults = [];
    const open = async () => {
      const page = await firefox.newPage();
      page.setDefaultTimeout(120_000);
      page.on("pageerror", (error) => faults.push(error.message));
      await page.goto(url);
      return page;
    };
    // Puppeteer's own waits compile code in the page, which its security policy forbids.
    const textOf = (page, selector) =>
      page.evaluate((it) => document.querySelector(it)?.textContent, selector);
    const shows = (page, text, selector = "#page") =>
      expect.poll(() => textOf(page, selector), { timeout: 120_000 }).toEqual(expect.stringContaining(text));
    const judge = async (page, key, reviewed) => {
      await page.bringToFront();
      await shows(page, "", ".verdict[aria-disabled=false]");
      await page.keyboard.press(key);
      await shows(page, `${reviewed} reviewed`);
    };
    const one = await open();
    await one.type("[name=name]", "Fox\n");
    await shows(one, "", ".row mark");
    await one.keyboard.type("too slow");
    await one.keyboard.press("Enter");
    await judge(one, "e", 1);
    await judge(await open(), "c", 2);
    await shows(one, "2 reviewed");
    await one.reload();
    await judge(one, "r", 3);
    await one.click(".top > button");

    const saved = join(repository.home, "verdicts-Fox.json");
    await expect
      .poll(() => existsSync(saved) && readFileSync(saved, "utf8"), { timeout: 60_000 })
      .toMatch(/\n}$/);
    await load(saved);
    expect(verdictsOf("Fox")).toMatchObject([
      { verdict: "edits", note: "too slow" },
      { verdict: "clean" },
      { verdict: "rejected" },
    ]);
    expect(faults).toEqual([]);
  });
});
