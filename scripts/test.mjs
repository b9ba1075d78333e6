// Runs the tests whose paths hold one of the arguments, after installing what those tests need.
// With --quick it runs only those that need nothing.

import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, join, relative, resolve } from "node:path";
import { ensureBuild, ensureDependencies, ensureGit, root, runVitest } from "./setup.mjs";
import { needsOf, TESTS, toolsOf } from "./test-needs.mjs";
import { installTestTools } from "./test-tools.mjs";

/** Every test, where no argument is part of a test's path. */
function namedTests(args) {
  const all = readdirSync(TESTS, { recursive: true })
    .filter((path) => path.endsWith(".test.ts") && !path.startsWith("fixtures"))
    .map((path) => join(TESTS, path));
  const holds = (file, arg) =>
    relative(root, file).includes(relative(root, resolve(root, arg.replace(/:\d+$/, ""))));
  const paths = args.filter((arg) => all.some((file) => holds(file, arg)));
  const tests = paths.length > 0 ? all.filter((file) => paths.some((path) => holds(file, path))) : all;
  return { tests, flags: args.filter((arg) => !paths.includes(arg)) };
}

/** A quick test that leaves out its `needs` then fails on every machine, and not only on a fresh one. */
function hideTools() {
  const folder = join(root, "node_modules", ".cache", "no-tools");
  mkdirSync(folder, { recursive: true });
  for (const name of [
    "bwrap",
    "podman",
    "docker",
    "chromium",
    "firefox-esr",
    "redis-server",
    "go",
    "cargo",
    "mvn",
  ]) {
    const script = `#!/bin/sh\necho 'A test that uses ${name} must say so in a "// needs:" line.' >&2\nexit 1\n`;
    writeFileSync(join(folder, name), script, { mode: 0o755 });
  }
  process.env.PATH = folder + delimiter + process.env.PATH;
}

const args = process.argv.slice(2);
ensureGit();
ensureDependencies();
ensureBuild({ types: false });
const isQuick = args.includes("--quick");
const { tests, flags } = namedTests(args.filter((arg) => arg !== "--quick"));
if (isQuick) {
  const quick = tests.filter((file) => needsOf(file).length === 0);
  hideTools();
  // Loading the source anew for each file would take a third of the time.
  runVitest(quick.length > 0 ? [...quick, ...flags, "--no-isolate"] : ["--exclude", "**"]);
} else {
  await installTestTools([...new Set(tests.flatMap(toolsOf))]);
  runVitest(args);
}
