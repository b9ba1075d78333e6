// needs: sandbox

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchBrowser, openPage } from "../support/browser.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { press } from "../support/reviewing.js";

const folder = temporaryFolder();
let demo;

// The demo takes a minute, so both tests share one. The second adds reviews to it.
beforeAll(async () => {
  writeFiles(folder.path, { ".config/mergerate/config.yaml": "test: 'false'\ncaps: {usd: 0.01}" });
  demo = await mergerate(folder, ["demo", "--out", "my demo"]);
});
afterAll(() => folder[Symbol.asyncDispose]());

test("the demo reaches a verdict with no key, says that it is scripted, and can be gone on with", async () => {
  const { exitCode, stdout, stderr } = demo;
  expect(exitCode, stderr).toBe(0);
  expect(stdout).toMatch(/the agents are\s+scripted/);
  expect(stdout).toContain(`cd '${folder.path}/my demo'`);

  const { systems, adjacent, variants, concerns } = await mergerateJson(folder, ["-C", "my demo", "report"]);
  expect(systems.map(({ name, score }) => [name, Math.round(score * 12)])).toEqual([
    ["scripted-large", 11],
    ["scripted-small", 10],
    ["scripted-hasty", 2],
  ]);
  expect(concerns.find(({ name }) => name === "scripted-small")).toMatchObject({
    passesWithNoConcern: expect.closeTo(8 / 12),
    commonest: [{ kind: "silences-checks", patches: 2 }],
  });
  expect(stdout).toMatch(/^Use scripted-large\.$/m);
  expect(stdout.split("\n").length).toBeLessThanOrEqual(30);
  expect(stderr).not.toMatch(/^(un)?resolved /m);
  expect(variants.ablations).toMatchObject([{ what: "without D", tasks: 12, established: true }]);
  expect(adjacent.map(({ separable }) => separable)).toEqual([false, true]);
  expect(await mergerate(folder, ["demo", "--out", "my demo"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("not empty"),
  });
});

test("the demo's patches are reviewed by keyboard and in a bundle, blind, and the verdicts reach the report", async () => {
  await using browser = await launchBrowser();
  const place = { path: join(folder.path, "my demo"), home: folder.path };
  const { systems, provisional } = await mergerateJson(place, ["report"]);
  const agents = systems.map(({ name }) => name);
  expect(provisional).toBe(true);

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
