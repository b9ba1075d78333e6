import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { accessibilityFaults, fitsNarrowScreen, launchBrowser, openPage } from "../support/browser.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { temporaryFolder } from "../support/folders.js";
import { reviewableRepository, source } from "../support/reviewable.js";
import { press, startReview } from "../support/reviewing.js";

const browser = await launchBrowser();
afterAll(() => browser.close());

function storedReviews(repository) {
  using store = repository.openStore();
  return store.reviews.all();
}

test("the demo's patches are reviewed by keyboard and in a bundle, blind, and the verdicts reach the report", async () => {
  await using folder = temporaryFolder();
  const demo = await mergerateJson(folder, ["demo", "--out", "demo"]);
  const place = { path: demo.repository, home: folder.path };
  const agents = demo.report.systems.map(({ name }) => name);
  expect(demo.report.provisional).toBe(true);

  // The command itself, up to a reload and on to Finish.
  const command = mergerate(place, ["review", "--reviewer", "Keyboard", "--limit", "8", "--json"]);
  const url = await new Promise((resolve, reject) => {
    command.stderr.on("data", (text) => /http:\S+/.test(text) && resolve(/http:\S+/.exec(text)[0]));
    command.then(({ stderr }) => reject(new Error(stderr)));
  });
  await using _stop = { [Symbol.asyncDispose]: async () => void command.kill() };
  const sent = [];
  const record = async (route) => {
    const response = await route.fetch();
    sent.push(JSON.stringify(response.headers()) + (await response.text()));
    await route.fulfill({ response });
  };
  await using served = await openPage(browser, url, { before: (page) => page.route("**/*", record) });
  await served.page.locator(".row").first().waitFor();
  for (const [at, key] of ["c", "e", "r", "c"].entries()) await press(served.page, key, at + 1);
  const halfway = await served.page.locator(".request").innerText();
  await served.page.reload();
  await served.page.getByText("4 reviewed, 4 left").waitFor();
  expect(await served.page.locator(".request").innerText()).toBe(halfway);
  for (const at of [5, 6, 7, 8]) await press(served.page, "c", at);
  await served.page.getByRole("button", { name: "Finish" }).press("Enter");
  await served.page.getByText("You can close this page").waitFor();
  expect(JSON.parse((await command).stdout)).toMatchObject({ added: 8, decision: null });

  // The rest goes to a colleague, who has only a browser.
  const bundle = await mergerateJson(place, [
    "review",
    "bundle",
    "bundle.html",
    "--limit",
    "100",
    "--reviewer",
    "Colleague",
  ]);
  await using away = await openPage(browser, pathToFileURL(bundle.file).href, {
    offline: true,
    before: (page) => page.clock.install(),
  });
  await away.page.getByLabel("Your name").fill("Colleague");
  await away.page.keyboard.press("Enter");
  await away.page.locator(".request").waitFor();
  await press(away.page, "r", 1);
  await press(away.page, "u", 0);
  for (let at = 1; at <= bundle.patches; at++) {
    await away.page.clock.runFor(1100);
    await press(away.page, "c", at);
    if (at === 3) await away.page.reload().then(() => away.page.locator(".request").waitFor());
  }
  const [download] = await Promise.all([
    away.page.waitForEvent("download"),
    away.page.getByRole("button", { name: "Save verdicts" }).press("Enter"),
  ]);
  await download.saveAs(join(place.path, "returned.json"));
  expect((await mergerateJson(place, ["review", "import", "returned.json"])).added).toBe(bundle.patches);

  // Without our own script and styles, which are the same for everyone, nothing sent tells author, outcome or cost.
  const data = [...sent, readFileSync(bundle.file, "utf8")].map((text) =>
    text.replace(/<(script|style)>.*?<\/\1>/gs, ""),
  );
  expect(data.length).toBeGreaterThan(10);
  const tells = new RegExp(
    `\\b(${[...agents, "human", "baseline", "resolved", "unresolved", "stratum", "drawnFor", '"cost', '"agent'].join("|")})\\b`,
    "i",
  );
  expect(data.map((text) => tells.exec(text)?.[0]).filter(Boolean)).toEqual([]);

  const report = await mergerateJson(place, ["report", "--html", "report.html"]);
  expect(report).toMatchObject({
    provisional: false,
    review: { reviews: 8 + bundle.patches, agreement: { changes: 8, unanimous: 6 } },
  });
  await using shown = await openPage(browser, pathToFileURL(join(place.path, "report.html")).href, {
    offline: true,
  });
  expect(await shown.page.locator("h1").innerText()).toContain(report.pick);
  expect(await shown.page.locator("#review-time").innerText()).toContain(
    `${8 + bundle.patches} verdicts by Keyboard and Colleague`,
  );
  await shown.page.locator("button.cell", { hasText: "clean" }).first().press("Enter");
  expect(await shown.page.getByRole("dialog").innerText()).toMatch(/clean by (Keyboard|Colleague)/);
  expect([...served.faults, ...away.faults, ...shown.faults]).toEqual([]);
});

const MARKUP = '</script><img src=x onerror="alert(1)"><!--';
const twoPatches = (files) =>
  reviewableRepository([
    {
      request: `Mend ${MARKUP}`,
      before: { "a.js": source("old();") },
      fix: { "a.js": source("human();") },
      attempts: [{ agent: "zebra-9", passes: false, cost: 0.7391, files }],
    },
  ]);

async function openAgentsCard(server, options) {
  const { card } = await server.act();
  if (JSON.stringify(card).includes("human();")) await server.act({ type: "skip", id: card.id });
  const opened = await openPage(browser, server.url, options);
  await opened.page.locator(".row").first().waitFor();
  return opened;
}

test("a card shows markup as text, hides signatures, points out tests, expands, and is accessible", async () => {
  await using repository = twoPatches({
    "a.js": source(`// Generated by zebra-9\nshow('${MARKUP}'); // zebra-9 was here`),
    "test/<b>.js": "check();\n",
  });
  await using server = await startReview(repository, { reviewer: MARKUP });
  await using opened = await openAgentsCard(server);
  const { page } = opened;
  const text = await page.locator("body").innerText();
  expect(text.split(MARKUP)).toHaveLength(4);
  expect(text).toContain("Edits tests or their configuration: test/<b>.js");
  expect(JSON.stringify(await server.act())).not.toMatch(/zebra|Generated|7391/);
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.locator(".token.keyword").first().innerText()).toBe("export");

  await page.getByRole("button", { name: "Previous 20" }).click();
  await page.getByText("line8 = 8").waitFor();
  expect(await page.getByText("line61 = 61").count()).toBe(0);
  await page.keyboard.press("x");
  await page.getByText("line61 = 61").waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(await fitsNarrowScreen(page)).toBe(true);
  expect(opened.faults).toEqual([]);
});

test("reason, note, recognition, undo and skip work by key, and the clock counts active time only", async () => {
  await using repository = twoPatches({ "a.js": source("agent();") });
  await using server = await startReview(repository);
  await using opened = await openAgentsCard(server, { before: (page) => page.clock.install() });
  const { page } = opened;
  await page.keyboard.press("2");
  await page.clock.runFor(300_000);
  await page.getByRole("timer").getByText("paused").waitFor();
  await page.keyboard.press("i");
  await page.getByRole("checkbox", { checked: true }).waitFor();
  await page.keyboard.press("n");
  await page.keyboard.type("rescue");
  await page.keyboard.press("Enter");
  await press(page, "e", 1);
  const [first] = storedReviews(repository);
  expect(first).toMatchObject({ verdict: "edits", reason: "incomplete", note: "rescue", recognised: true });
  expect(first.seconds).toBeGreaterThan(55);
  expect(first.seconds).toBeLessThan(200);

  await press(page, "u", 0);
  expect(storedReviews(repository)).toEqual([]);
  expect(await page.getByLabel("Note").inputValue()).toBe("rescue");
  await page.locator(".verdict[aria-disabled=false]").first().waitFor();
  await page.keyboard.press("s");
  await page.getByText("human();").waitFor();

  // A verdict that could not be stored leaves its patch on the page.
  await server.stop();
  await page.locator(".verdict[aria-disabled=false]").first().waitFor();
  await page.keyboard.press("c");
  await page.getByRole("alert").getByText("The server has stopped").waitFor();
  expect(await page.getByText("human();").count()).toBe(1);
});

test("of a 5,000-line patch, only the lines near the screen are laid out, and all can be found", async () => {
  const lines = Array.from({ length: 5000 }, (_, at) => `export const value${at} = compute("${at}");`);
  await using repository = twoPatches({ "long.ts": `${lines.join("\n")}\n` });
  await using server = await startReview(repository);
  await using opened = await openAgentsCard(server);
  const { page } = opened;
  expect(await page.locator(".row").count()).toBeLessThanOrEqual(400);
  expect(await page.locator(".diff").textContent()).toContain("value4999");
  await page.keyboard.press("End");
  await page.locator(".row", { hasText: "value4999" }).waitFor();
  await press(page, "r", 1);
});
