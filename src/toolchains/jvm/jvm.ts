import { oneInstall } from "../one-install.js";
import { parseJunit } from "../reports/junit.js";
import type { Change, Detection, FileRole, Toolchain } from "../toolchain.js";
import { detectGradle, GRADLE_FILE, gradleRootOf } from "./gradle.js";
import { language } from "./language.js";
import { detectMaven, mavenRootOf, withoutReleasesOf } from "./maven.js";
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
  compilesUntested: true,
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
  const [maven, gradle] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const test of tests) {
    const ofMaven = await mavenRootOf(test, change.after);
    const [builds, root] =
      ofMaven === undefined ? [gradle, gradleRootOf(test, change.after)] : [maven, ofMaven];
    if (root !== undefined) builds.set(root, [...(builds.get(root) ?? []), test]);
  }
  const builds = [
    ...(await Promise.all([...maven].map(([root, own]) => detectMaven(change, root, own)))),
    ...[...gradle].map(([root, own]) => detectGradle(change, root, own)),
  ];
  if (builds.length < 2) return builds[0];
  const dependencies = oneInstall(
    "jvm",
    builds.map((build) => build.dependencies),
  );
  dependencies.install.push(await withoutReleasesOf([...maven.keys()], change.after));
  return {
    dependencies,
    build: [],
    changedSuites: builds.flatMap(({ changedSuites }) => changedSuites),
    otherSuites: builds.flatMap(({ otherSuites }) => otherSuites),
    testPaths: [],
  };
}
