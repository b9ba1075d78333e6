import { posix } from "node:path";
import type { Step, Suite } from "../../domain/recipe.js";
import type { Snapshot } from "../../git/snapshot.js";
import { isAside, TEST_SUPPORT } from "../file-kinds.js";
import { isWithin, pathsWithin, testsConcerned } from "../folders.js";
import { parseJunit } from "../reports/junit.js";
import { quoted } from "../shell.js";
import { isNamedIn, withUsers } from "../test-users.js";
import type { Change, Detection, TestCase, Toolchain } from "../toolchain.js";
import { dependenciesOf, inVirtualenv } from "./dependencies.js";
import { pytestForDjango, statedDjango } from "./django.js";
import { language } from "./language.js";
import { type Project, projectOf } from "./project.js";
import { DEFINES_TESTS, layTests, roleOf, TEST_FILE } from "./roles.js";
import { cpython } from "./runtime.js";
import { statedPytest } from "./stated-pytest.js";

export const python: Toolchain = {
  name: "python",
  runtime: cpython,
  language,
  runners: [
    { name: "pytest", parse: (reports) => parseJunit(reports).map(withKind) },
    { name: "unittest", parse: (reports) => parseJunit(reports).map(withoutSubtest) },
  ],
  roleOf,
  detect,
  layTests,
};

/** pytest-benchmark would repeat each of its tests for a second, and without it the flag is unknown. */
const NO_TIMING =
  '$([ -d "$VIRTUAL_ENV"/lib/python3*/site-packages/pytest_benchmark ] && echo --benchmark-disable)';
/** A coverage threshold is no test. */
const NO_THRESHOLD =
  '$([ -d "$VIRTUAL_ENV"/lib/python3*/site-packages/pytest_cov ] && echo --cov-fail-under=0)';
/** What linters' plugins call the item that they make of each file. */
const LINT_ITEM =
  /(^| > )(flake-?8|pyflakes|flakes|ruff|black|isort|pylint|pycodestyle|pydocstyle)$|\.ruff > format$/i;
/** The repository's own options still apply, except those that would stop early or shuffle. */
const PYTEST = `python -m pytest -q --tb=short --maxfail=0 --continue-on-collection-errors -p no:cacheprovider -p no:randomly ${NO_TIMING} ${NO_THRESHOLD} --junitxml="$MERGERATE_REPORTS/pytest.xml"`;
const UNITTEST = 'python -m xmlrunner -o "$MERGERATE_REPORTS"';

async function detect(change: Change): Promise<Detection | undefined> {
  const tree = change.after;
  // Another language's test is not data for ours.
  const own = change.testPaths.filter(
    (path) => roleOf(path) && !/\.([cm]?[jt]sx?|go|rs|java|kt)$/.test(path),
  );
  const support = pathsWithin(".", tree).filter((path) => path.endsWith(".py") && roleOf(path) === "test");
  const allTests = await testsAmong(support, tree);
  const users = await withUsers(own, support, tree, isUsedBy);
  const direct = users.filter((path) => allTests.includes(path));
  const concerned = direct.length > 0 ? direct : testsConcerned(own, allTests);
  const projects = await projectsOf(concerned, tree);
  const [first] = projects;
  if (!first) return undefined;

  const parts = await Promise.all(
    projects.map((project) => {
      const inner = projects.filter(
        ({ folder }) => folder !== project.folder && isWithin(project.folder, `${folder}/`),
      );
      const own = (paths: string[]): string[] =>
        paths.filter((path) => !inner.some(({ folder }) => isWithin(folder, path)));
      return suitesOf(project, own(concerned), own(allTests), change);
    }),
  );
  const tested = parts.map(({ runnerPackages }, at) => ({ project: projects[at] ?? first, runnerPackages }));
  const suites = (kind: "changedSuites" | "otherSuites"): Suite[] =>
    projects.flatMap((project, at) =>
      (parts[at]?.[kind] ?? []).map((suite) => ({
        ...inVirtualenv(suite, project, first),
        ...(project !== first && { idPrefix: `${project.folder}/` }),
      })),
    );
  return {
    ...(await dependenciesOf(first, tested, change.date)),
    changedSuites: suites("changedSuites"),
    otherSuites: suites("otherSuites"),
    testPaths: [],
  };
}

/** The projects that hold these tests. A workspace's member, an example or a fixture is tested with the one around it. */
async function projectsOf(tests: string[], tree: Snapshot): Promise<Project[]> {
  const projects: Project[] = [];
  for (const test of tests) {
    const own = await projectOf(test, tree);
    const isPart = ({ folder, packages }: Project): boolean =>
      folder === own.folder ||
      (isWithin(folder, test) &&
        (packages.includes(own.folder) ||
          isAside(test) ||
          TEST_SUPPORT.test(`${posix.relative(folder, own.folder)}/`)));
    if (!projects.some(isPart)) projects.push(own);
  }
  return projects;
}

async function suitesOf(
  project: Project,
  concerned: string[],
  allTests: string[],
  change: Change,
): Promise<Pick<Detection, "changedSuites" | "otherSuites"> & { runnerPackages: string[] }> {
  const { folder } = project;
  const changed = concerned.filter((path) => isWithin(folder, path));
  // A file under another name may be kept from discovery on purpose, as tests against a live service are.
  const isDiscovered = (path: string): boolean =>
    TEST_FILE.test(path) || posix.basename(path).startsWith("test");
  const others = allTests.filter(
    (path) => isWithin(folder, path) && !changed.includes(path) && isDiscovered(path),
  );
  const stated = statedPytest(change, folder);
  const manage = stated ? undefined : statedDjango(change, folder);
  const ownsPytest = stated !== undefined || (await configuresPytest(project));
  const django = ownsPytest ? undefined : await pytestForDjango(PYTEST, project, changed[0] ?? "");
  if (manage || !(django || ownsPytest || (await needPytest(changed, project)))) {
    const stepOf = manage ?? ((files: string[]): Step => unittest(files, folder));
    return {
      runnerPackages: ["unittest-xml-reporting"],
      changedSuites: [{ runner: "unittest", ...stepOf(changed, true) }],
      otherSuites: others.length > 0 ? [{ runner: "unittest", ...stepOf(others, false) }] : [],
    };
  }
  const { cwd = folder, flags = "", exclusions = "", doctests = [] } = stated ?? {};
  const suite = (...words: string[]): Suite => ({
    runner: "pytest",
    command: [django ?? PYTEST, flags, ...words].filter(Boolean).join(" "),
    cwd,
  });
  const files = changed.map((path) => posix.relative(cwd, path));
  // pytest may collect more than files that are named as tests, such as doctests.
  const rest = [
    ...files.map((path) => `--ignore=${path}`),
    ...(isWithin(cwd, folder) && cwd !== folder ? [posix.relative(cwd, folder)] : []),
  ];
  return {
    runnerPackages: ["pytest", ...(django ? ["pytest-django"] : [])],
    changedSuites: [suite(quoted(...files))],
    otherSuites: [
      suite(exclusions, quoted(...rest)),
      ...doctests.map((call) => suite(exclusions, "-o python_files=none", call)),
    ],
  };
}

/** The test files among `paths`. Under a name such as `tests_views.py` or `cart_spec.py`, a file must define a test. */
async function testsAmong(paths: string[], tree: Snapshot): Promise<string[]> {
  const isTest = async (path: string): Promise<boolean> =>
    (TEST_FILE.test(path) && !/(^|\/)tests_[^/]*$/.test(path)) ||
    (/^test|(tests?|spec)\.py$/i.test(posix.basename(path)) &&
      DEFINES_TESTS.test((await tree.read(path)) ?? ""));
  const verdicts = await Promise.all(paths.map(isTest));
  return paths.filter((_, at) => verdicts[at]);
}

/** A doctest is named after its module, function or text file, where other tests have plain names. */
function withKind(test: TestCase): TestCase {
  if (LINT_ITEM.test(test.id)) return { ...test, lint: true };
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
function withoutSubtest(test: TestCase): TestCase {
  return test.status === "failed" ? { ...test, id: test.id.replace(/^(\S+ > \w+) [[(].*/s, "$1") } : test;
}

/** Discovery puts a test's own folder on the path, and tests import their helpers from there. */
function unittest(paths: string[], cwd: string): Step {
  const files = paths.map((path) => posix.relative(cwd, path));
  const folders = [...new Set(files.map((path) => posix.dirname(path)))];
  return {
    command: `PYTHONPATH="$PYTHONPATH":${quoted(folders.join(":"))} ${UNITTEST} ${quoted(...files)}`,
    cwd,
  };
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
