// Installs and builds what is missing, and says so first. Plain JavaScript, because it runs before any install.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = dirname(dirname(fileURLToPath(import.meta.url)));

export function say(message) {
  process.stderr.write(`setup: ${message}\n`);
}

/** Set-up output goes to standard error, so that `npm start -s -- ... --json` stays one JSON document. */
export function run(program, args, options = {}) {
  const { status } = spawnSync(program, args, { cwd: root, stdio: ["inherit", 2, 2], ...options });
  if (status === 0) return;
  say(`\`${program} ${args.join(" ")}\` failed. Mend the error above and try again.`);
  process.exit(1);
}

export function succeeds(shellCommand) {
  return spawnSync("sh", ["-c", shellCommand], { stdio: "ignore" }).status === 0;
}

/** `packages` maps a Debian package to a command that succeeds when what it provides is present. */
export function ensureSystemPackages(packages) {
  const missing = Object.keys(packages).filter((name) => !succeeds(packages[name]));
  if (missing.length === 0) return;
  if (!succeeds("command -v apt-get")) {
    say(`install these with your system's package manager (Debian's names): ${missing.join(", ")}`);
    return;
  }
  say(`installing system packages with apt-get: ${missing.join(", ")}`);
  aptGet(["update", "-qq"]);
  aptGet(["install", "-y", "-qq", "--no-install-recommends", ...missing]);
}

function aptGet(args) {
  const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", ...args];
  if (process.getuid() === 0) run("env", command);
  else run("sudo", ["env", ...command]);
}

function readJson(path) {
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
}

export function ensureDependencies() {
  const { packages } = readJson(join(root, "package-lock.json"));
  const { dependencies, devDependencies } = packages[""];
  const isInstalled = (name) => {
    const folder = `node_modules/${name}`;
    return readJson(join(root, folder, "package.json")).version === packages[folder].version;
  };
  if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) installDependencies();
}

export function installDependencies() {
  say("installing npm dependencies");
  // Under `npm install --global`, this npm would inherit that flag.
  run("npm", ["ci", "--include=dev", "--ignore-scripts", "--global=false", "--no-audit", "--no-fund"]);
}

/** The library's types take most of a build's time, and only its users need them. */
export function ensureBuild({ types }) {
  const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = readdirSync(join(root, "src"), { recursive: true }).map((path) => join("src", path));
  const inputs = [...sources, "package.json", "package-lock.json", "tsdown.config.ts"];
  const builtAt = modified(types ? "dist/types/index.d.ts" : "dist/cli.cjs");
  if (inputs.every((path) => modified(path) < builtAt)) return;
  say("building");
  if (types) run("npm", ["run", "--silent", "build"]);
  else run(process.execPath, ["scripts/build.mjs"]);
}

export function ensureGit() {
  ensureSystemPackages({ git: "command -v git" });
}

export function ensureSandbox() {
  if (process.platform === "linux") ensureSystemPackages({ bubblewrap: "command -v bwrap" });
}

export function setUpProduct() {
  ensureGit();
  ensureSandbox();
  ensureDependencies();
  ensureBuild({ types: true });
}

export function runVitest(args) {
  const vitest = ["node_modules/vitest/vitest.mjs", "run", ...args];
  process.exitCode = spawnSync(process.execPath, vitest, { cwd: root, stdio: "inherit" }).status ?? 1;
}
