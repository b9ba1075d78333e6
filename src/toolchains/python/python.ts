import { posix } from "node:path";
import type { Suite } from "../../domain/recipe.js";
import type { Snapshot } from "../../git/snapshot.js";
import { foldersWith, isWithin, pathsWithin, testsConcerned } from "../folders.js";
import { parseJunit } from "../reports/junit.js";
import { quoted } from "../shell.js";
import { isNamedIn, withUsers } from "../test-users.js";
import type { Change, Detection, TestCase, Toolchain } from "../toolchain.js";
import { buildOf, dependenciesOf, toolingOf } from "./dependencies.js";
import { language } from "./language.js";
import { type Project, projectOf } from "./project.js";
import { layTests, roleOf, TEST_FILE } from "./roles.js";

export const python: Toolchain = {
  name: "python",
  language,
  runners: [
    { name: "pytest", parse: (reports) => parseJunit(reports).map(markingDoctests) },
    { name: "unittest", parse: (reports) => parseJunit(reports).map(withoutSubtest) },
  ],
  roleOf,
  detect,
  layTests,
};

/** pytest-benchmark would repeat each of its tests for a second, and without it the flag is unknown. */
const NO_TIMING =
  '$([ -d "$VIRTUAL_ENV"/lib/python3*/site-packages/pytest_benchmark ] && echo --benchmark-disable)';
/** The repository's own options still apply, except those that would stop early or shuffle. */
const PYTEST = `python -m pytest -q --tb=short --maxfail=0 --continue-on-collection-errors -p no:cacheprovider -p no:randomly ${NO_TIMING} --junitxml="$MERGERATE_REPORTS/pytest.xml"`;
const UNITTEST = 'python -m xmlrunner -o "$MERGERATE_REPORTS"';

async function detect(change: Change): Promise<Detection | undefined> {
  const tree = change.after;
  const allTests = pathsWithin(".", tree).filter((path) => TEST_FILE.test(path));
  // Another language's test is not data for ours.
  const own = change.testPaths.filter(
    (path) => roleOf(path) && !/\.([cm]?[jt]sx?|go|rs|java|kt)$/.test(path),
  );
  const support = pathsWithin(".", tree).filter((path) => path.endsWith(".py") && roleOf(path) === "test");
  const users = await withUsers(own, support, tree, isUsedBy);
  const direct = users.filter((path) => allTests.includes(path));
  const concerned = direct.length > 0 ? direct : testsConcerned(own, allTests);
  const projects = await projectsOf(concerned, tree);
  const [first] = projects;
  if (!first) return undefined;

  const parts = await Promise.all(projects.map((project) => suitesOf(project, concerned, allTests)));
  // There is one virtualenv, the first project's, and the others are imported into it.
  const whole = { ...first, packages: [...new Set(projects.flatMap(({ packages }) => packages))] };
  const runnerPackages = [...new Set(parts.flatMap((part) => part.runnerPackages))];
  return {
    dependencies: await dependenciesOf(whole, change.date, runnerPackages),
    tooling: await toolingOf(whole),
    build: await buildOf(whole),
    changedSuites: parts.flatMap(({ changedSuites }) => changedSuites),
    otherSuites: parts.flatMap(({ otherSuites }) => otherSuites),
    testPaths: [],
  };
}

/** The projects that hold these tests. One that lies inside an earlier one is tested with it. */
async function projectsOf(tests: string[], tree: Snapshot): Promise<Project[]> {
  const projects: Project[] = [];
  for (const test of tests) {
    if (!projects.some(({ folder }) => isWithin(folder, test))) projects.push(await projectOf(test, tree));
  }
  return projects;
}

async function suitesOf(
  project: Project,
  concerned: string[],
  allTests: string[],
): Promise<Pick<Detection, "changedSuites" | "otherSuites"> & { runnerPackages: string[] }> {
  const isOwn = (path: string): boolean => isWithin(project.folder, path);
  const local = (paths: string[]): string[] =>
    paths.filter(isOwn).map((path) => posix.relative(project.folder, path));
  const ownConcerned = concerned.filter(isOwn);
  const changed = local(concerned);
  const others = local(allTests).filter((path) => !changed.includes(path));
  const ownsPytest = await configuresPytest(project);
  const django = ownsPytest ? undefined : await pytestForDjango(project, ownConcerned[0] ?? "");
  const pytest = django ?? (ownsPytest || (await needPytest(ownConcerned, project)) ? PYTEST : undefined);
  const suite = (command: string): Suite => ({
    runner: pytest ? "pytest" : "unittest",
    command,
    cwd: project.folder,
  });
  const otherCommand = pytest
    ? `${pytest} ${quoted(...changed.map((path) => `--ignore=${path}`))}`
    : unittest(others);
  return {
    runnerPackages: pytest ? ["pytest", ...(django ? ["pytest-django"] : [])] : ["unittest-xml-reporting"],
    changedSuites: [suite(pytest ? `${pytest} ${quoted(...changed)}` : unittest(changed))],
    // pytest may collect more than files that are named as tests, such as doctests.
    otherSuites: pytest || others.length > 0 ? [suite(otherCommand)] : [],
  };
}

/** Django's tests need its settings and a test database, which unittest lacks. Its own runner writes no report. */
async function pytestForDjango({ tree, folder }: Project, test: string): Promise<string | undefined> {
  const [site] = foldersWith(["manage.py"], test, tree);
  const manage = site === undefined ? undefined : await tree.read(posix.join(site, "manage.py"));
  const settings = /DJANGO_SETTINGS_MODULE["'],\s*["']([\w.]+)/.exec(manage ?? "")?.[1];
  if (site === undefined || settings === undefined) return undefined;
  const path = quoted(posix.relative(folder, site) || ".");
  const variables = `DJANGO_SETTINGS_MODULE="\${DJANGO_SETTINGS_MODULE:-${settings}}" PYTHONPATH="$PYTHONPATH:$PWD/"${path}`;
  return `${variables} ${PYTEST} -o 'python_files=test*.py'`;
}

/** A doctest is named after its module, function or text file, where other tests have plain names. */
function markingDoctests(test: TestCase): TestCase {
  const [owner = "", name = owner] = test.id.replace(/\[.*/s, "").split(" > ");
  return name.includes(".") || owner.split(".").includes(name) ? { ...test, generated: true } : test;
}

/** A module is used where an import names it, and a data file where its name stands. */
function isUsedBy(path: string, text: string): boolean {
  if (!path.endsWith(".py")) return text.includes(posix.basename(path));
  const imports = text.match(/^[ \t]*(from \S+ )?import (\([^)]*\)|.*)/gm) ?? [];
  // Every Django application has a tests.py, and every package an __init__.py.
  return !/(^|\/)(tests?|__init__)\.py$/.test(path) && isNamedIn(path, imports.join("\n"));
}

/** A failed subtest is reported as `test [message]` or `test (n=1)`, and the test that holds it is then left out. */
function withoutSubtest({ id, status }: TestCase): TestCase {
  return { id: status === "failed" ? id.replace(/^(\S+ > \w+) [[(].*/s, "$1") : id, status };
}

/** Discovery puts a test's own folder on the path, and tests import their helpers from there. */
function unittest(files: string[]): string {
  const folders = [...new Set(files.map((path) => posix.dirname(path)))];
  return `PYTHONPATH="$PYTHONPATH":${quoted(folders.join(":"))} ${UNITTEST} ${quoted(...files)}`;
}

async function configuresPytest({ tree, folder, lock }: Project): Promise<boolean> {
  const settings = pathsWithin(lock?.folder ?? folder, tree).filter((path) =>
    ["mixed", "manifest", "test-config"].includes(roleOf(path) ?? ""),
  );
  for (const path of settings) {
    if (/conftest|pytest/.test(path) || (await tree.read(path))?.includes("pytest")) return true;
  }
  return false;
}

async function needPytest(tests: string[], { tree }: Project): Promise<boolean> {
  const texts = await Promise.all(tests.slice(0, 5).map((path) => tree.read(path)));
  return texts.some((text = "") => text.includes("pytest") || !/TestCase|unittest/.test(text));
}
