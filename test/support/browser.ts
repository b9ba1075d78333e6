// needs: browser

import axe from "axe-core";
import { chromium } from "playwright-core";
import which from "which";

export function launchBrowser() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? which.sync("chromium"),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}

/** A page in a fresh profile. `faults` collects its errors and dialogs, and `requests` what it asked for. */
export async function openPage(browser, url, { before, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  context.setDefaultTimeout(120_000);
  const page = await context.newPage();
  const faults = [];
  const requests = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => requests.push(request.url()));
  await before?.(page);
  await page.goto(url);
  return { page, faults, requests, [Symbol.asyncDispose]: () => context.close() };
}

/** What axe finds wrong with the page, in light and in dark. */
export async function accessibilityFaults(page) {
  await page.evaluate(axe.source);
  const faults = [];
  for (const [colorScheme, options] of [
    ["light", {}],
    ["dark", { runOnly: ["color-contrast"] }],
  ]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate((given) => globalThis.axe.run(given), options);
    faults.push(
      ...violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html }) => `${colorScheme} ${id}: ${html.slice(0, 200)}`),
      ),
    );
  }
  return faults;
}

/** Whether the page fits a phone with no sideways scrolling. */
export async function fitsNarrowScreen(page) {
  await page.setViewportSize({ width: 375, height: 720 });
  await page.waitForFunction(() => document.documentElement.scrollWidth <= innerWidth);
  return true;
}
