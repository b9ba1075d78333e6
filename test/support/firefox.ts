// needs: firefox

import { createRequire } from "node:module";
import which from "which";
import { testTool } from "./folders.js";

/** With no name resolved, nothing leaves the machine. The rest stops Firefox from trying. */
const OFFLINE = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "app.normandy.enabled": false,
  "app.update.enabled": false,
  "browser.region.update.enabled": false,
  "browser.safebrowsing.downloads.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "toolkit.telemetry.enabled": false,
};

/** Debian's Firefox, driven through WebDriver BiDi. `folder` is its home, and takes its downloads. */
export function launchFirefox(folder) {
  const puppeteer = createRequire(testTool("puppeteer", "package.json"))("puppeteer-core");
  return puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? which.sync("firefox-esr"),
    env: { PATH: process.env.PATH, HOME: folder },
    timeout: 120_000,
    extraPrefsFirefox: { ...OFFLINE, "browser.download.folderList": 2, "browser.download.dir": folder },
  });
}
