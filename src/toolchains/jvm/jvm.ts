import { parseJunit } from "../reports/junit.js";
import type { Change, Detection, FileRole, Toolchain } from "../toolchain.js";
import { detectGradle, GRADLE_FILE } from "./gradle.js";
import { language } from "./language.js";
import { detectMaven } from "./maven.js";
import { java } from "./runtime.js";
import { CODE, TEST_SOURCE } from "./sources.js";

export const jvm: Toolchain = {
  name: "jvm",
  runtime: java,
  language,
  runners: [
    { name: "surefire", parse: parseJunit },
    { name: "gradle", parse: parseJunit },
  ],
  roleOf,
  detect,
  layTests: (_path, patched) => patched,
};

function roleOf(path: string): FileRole | undefined {
  if (TEST_SOURCE.test(path)) return "test";
  // Any part of a build script can skip, replace or rewrite the tests, so grading uses the fix commit's whole.
  if (/(^|\/)(pom\.xml$|\.mvn\/)/.test(path) || GRADLE_FILE.test(path)) return "test-config";
  // Compiled classes that a patch brings along would pass for up to date.
  if (/(^|\/)(target\/(test-)?classes|build\/classes)\//.test(path)) return "test-config";
  return CODE.test(path) || /(^|\/)src\/main\//.test(path) ? "source" : undefined;
}

async function detect(change: Change): Promise<Detection | undefined> {
  const tests = change.testPaths.filter((path) => TEST_SOURCE.test(path) && change.after.files.has(path));
  if (tests.length === 0) return undefined;
  return (await detectMaven(change, tests)) ?? detectGradle(change, tests);
}
