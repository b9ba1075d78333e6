// How much longer the pages take on large input than on small: npx tsx bench/pages.ts RESULTS_FILE
// Run `npm run build` first. Both sizes are timed in turn, so that load on the machine falls on each alike.
import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { audit } from "../src/app/audit.js";
import { bundleReviews } from "../src/app/review.js";
import { median } from "../src/stats/summary.js";
import { launchBrowser, openPage } from "../test/support/browser.js";
import { temporaryFolder } from "../test/support/folders.js";
import { reviewableRepository } from "../test/support/reviewable.js";

const ROUNDS = 3;
const [results = ""] = process.argv.slice(2);
if (!results) throw new Error("Name a results file, such as SWE-bench Verified's response matrix.");

await using folder = temporaryFolder();
const browser = await launchBrowser();

async function reportPage(top: number | undefined): Promise<string> {
  const html = join(folder.path, `report-${top}.html`);
  await audit({ sources: [results], top, html });
  return html;
}

async function reviewPage(lines: number): Promise<string> {
  const code = Array.from({ length: lines }, (_, at) => `export const value${at} = compute("${at}");\n`);
  const files = { "long.ts": code.join("") };
  await using repository = reviewableRepository([
    { before: {}, fix: files, attempts: [{ agent: "agent", files }] },
  ]);
  const file = join(folder.path, `review-${lines}.html`);
  return (await bundleReviews({ directory: repository.path, file })).file;
}

/** Milliseconds until the work is done and the next frame is drawn. */
async function timed(page: Page, work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
  return performance.now() - start;
}

async function compare(
  name: string,
  files: [small: string, large: string],
  ready: string,
  interact: (page: Page) => Promise<unknown>,
): Promise<void> {
  const sizes = files.map((file) => ({ file, open: [] as number[], respond: [] as number[] }));
  for (const { file, open, respond } of Array.from({ length: ROUNDS }, () => sizes).flat()) {
    await using opened = await openPage(browser, pathToFileURL(file).href);
    const { page } = opened;
    if (await page.getByLabel("Your name").count())
      await page.getByLabel("Your name").pressSequentially("A\n");
    open.push(await timed(page, () => page.reload().then(() => page.waitForSelector(ready))));
    respond.push(await timed(page, () => interact(page)));
  }
  for (const measure of ["open", "respond"] as const) {
    const [small = 0, large = 0] = sizes.map((size) => median(size[measure]) ?? 0);
    console.log(
      `${name}, ${measure}: ${large.toFixed(0)} ms against ${small.toFixed(0)} ms, ${(large / small).toFixed(1)} times`,
    );
  }
  console.log(`${name}, size: ${(statSync(files[1]).size / 1e6).toFixed(2)} MB`);
}

await compare(
  "report of all systems against the top 3",
  [await reportPage(3), await reportPage(undefined)],
  "h1",
  (page) => page.getByLabel("Find a task").fill("a"),
);
await compare(
  "patch of 5,000 lines against 50",
  [await reviewPage(50), await reviewPage(5000)],
  ".row",
  (page) => page.keyboard.press("x"),
);
await browser.close();
