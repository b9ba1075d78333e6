export default function install({ system, npm }) {
  system({ "firefox-esr": "command -v firefox-esr" });
  npm("puppeteer", ["puppeteer-core@24.23.0"]);
}
