import { posix } from "node:path";
import { digest } from "../../domain/digest.js";
import { toolchainHome } from "../../domain/inside.js";
import type { DependencySet, Suite } from "../../domain/recipe.js";
import type { Snapshot } from "../../git/snapshot.js";
import { checkOf } from "../checks.js";
import { blobsOf, foldersWith, pathsWithin } from "../folders.js";
import { quoted } from "../shell.js";
import type { Change, Detection } from "../toolchain.js";
import { CODE, placeholderSources, TEST_SOURCE, withReportsFrom } from "./sources.js";

const HOME = toolchainHome("jvm");
const BUILD_SCRIPTS = ["build.gradle", "build.gradle.kts"];
export const GRADLE_FILE =
  /\.gradle(\.kts)?$|(^|\/)(gradlew|gradle\.(properties|lockfile))$|(^|\/)(buildSrc|build-logic)\/|(^|\/)gradle\/(wrapper\/|[^/]+\.(toml|xml)$)/;

/** The wrapper's Gradle where the install could download it, and the machine's otherwise. */
const PROGRAM = `$(if [ -e "${HOME}/wrapper" ]; then echo sh ./gradlew; else echo gradle; fi)`;
/** The build cache would replay a test's first result, so that a flaky one never varied. */
const GRADLE = `${PROGRAM} --no-daemon --no-build-cache --console=plain --continue`;

const SOURCE = /(^|\/)src\/(main|test|testFixtures)\//;

/** Where Gradle starts in order to build a file. */
export function gradleRootOf(path: string, tree: Snapshot): string | undefined {
  return (
    foldersWith(["settings.gradle", "settings.gradle.kts"], path, tree)[0] ??
    foldersWith(BUILD_SCRIPTS, path, tree).at(-1)
  );
}

export function detectGradle({ after: tree, paths }: Change, root: string, tests: string[]): Detection {
  const modules = [...new Set(tests.map(moduleOf))];
  const changed = new Set(paths.filter((path) => SOURCE.test(path) && CODE.test(path)));
  const own = pathsWithin(root, tree).filter((path) => !GRADLE_FILE.test(path));
  const tested = new Set(own.filter((path) => TEST_SOURCE.test(path)).map(moduleOf));
  const installed = [...new Set([...tested, ...own.filter((path) => changed.has(path)).map(moduleOf)])];
  const compiles = checkOf({ command: `${GRADLE} --offline classes`, cwd: root }, "gradle classes");
  return {
    dependencies: dependenciesOf(root, installed, tree),
    build: [],
    // One start of Gradle costs more than most test classes, so a module's tests all run together.
    changedSuites: modules.map((module) => suiteOf(module, root)),
    otherSuites: installed.length > tested.size ? [compiles] : [],
    testPaths: [],
  };
}

function suiteOf(module: string, root: string): Suite {
  const project = quoted(posix.relative(root, module) || ".");
  const command = withReportsFrom("test-results", `${GRADLE} --offline -p ${project} test`);
  return { runner: "gradle", command, cwd: root };
}

function moduleOf(path: string): string {
  return path.slice(0, SOURCE.exec(path)?.index) || ".";
}

function dependenciesOf(root: string, modules: string[], tree: Snapshot): DependencySet {
  const paths = pathsWithin(root, tree);
  const files = blobsOf(
    paths.filter((path) => GRADLE_FILE.test(path)),
    tree,
  );
  return {
    toolchain: "jvm",
    key: digest(["gradle", root, files, modules]),
    tools: ["java"],
    optionalTools: ["gradle"],
    files: { ...files, ...placeholderSources(modules) },
    install: [
      { command: `if [ -f gradlew ] && sh ./gradlew --version; then touch "${HOME}/wrapper"; fi`, cwd: root },
      // The placeholder is no test, which newer versions count as a failure once they have fetched everything.
      { command: `${GRADLE} test || ${GRADLE} testClasses`, cwd: root },
    ],
    folders: [],
    env: { GRADLE_USER_HOME: `${HOME}/gradle` },
    path: [],
  };
}
