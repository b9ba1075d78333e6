import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { NOTHING_STATED } from "../../src/domain/stated.js";
import { rolesUnder } from "../../src/mining/split.js";
import { planFor } from "../../src/mining/validation/plan.js";
import { reviewRecipe } from "../../src/mining/validation/review-only.js";
import { samplesOf } from "../../src/mining/validation/samples.js";
import { toolchainNamed } from "../../src/toolchains/registry.js";
import { roleFinder } from "../../src/toolchains/roles.js";
import { snapshotOf } from "../support/changes.js";

const settings = { testPaths: [], env: {}, testSeconds: 60 };
const roleOf = rolesUnder(settings);
const toolchainsOf = (recipe) => recipe.dependencies.map(({ toolchain }) => toolchain);

function changeOf(files, paths) {
  const tree = snapshotOf({ ...Object.fromEntries(paths.map((path) => [path, ""])), ...files });
  const testPaths = paths.filter((path) => roleOf(path)?.role === "test");
  return { before: tree, after: tree, date: "2025-06-01T00:00:00Z", paths, testPaths };
}

test.each([
  ["python", "src/shop/fixtures.py", "source"],
  ["python", "shop/spec/parse.py", "source"],
  ["python", "shop/test_utils/users.py", "test"],
  ["python", "backend/pytest.py", "test"],
  ["go", "pkg/spec/spec.go", "source"],
  ["go", "internal/testutil/assert.go", "test"],
  ["go", "test/asserts.go", "test"],
  ["rust", "src/spec/mod.rs", "mixed"],
  ["rust", "src/test_utils.rs", "test"],
  ["rust", "src/test/mod.rs", "test"],
  ["rust", ".config/insta.yaml", "test-config"],
  ["jvm", "src/main/java/shop/test/Exam.java", "source"],
  ["jvm", "src/test/resources/sample/src/main/java/A.java", "test"],
])("mining and the grader for %s agree that %s is %s", (name, path, role) => {
  expect([roleOf(path).role, roleFinder([toolchainNamed(name)], [])(path).role]).toEqual([role, role]);
});

const SEVERAL = {
  "pom.xml": "<project/>",
  "Cargo.toml": '[package]\nname = "native"\n',
  "src/lib.rs": "#[test]\nfn works() {}\n",
  "scripts/test_release.py": "",
  "src/test/java/ShopTest.java": "",
};

test("changed test data brings in no other language's tests", async () => {
  const change = changeOf(SEVERAL, ["src/main/java/Shop.java", "src/test/resources/order.json"]);
  expect(toolchainsOf((await planFor(change, settings)).recipe)).toEqual(["jvm"]);
});

test("data that only another language's tests read still runs those", async () => {
  const change = changeOf({ "tests/test_cli.py": "" }, ["main.go", "tests/cases/one.txt"]);
  expect(toolchainsOf((await planFor(change, settings)).recipe)).toEqual(["python"]);
});

test("a review-only task gets its own language's tools, where the only tests are inside sources too", async () => {
  expect(toolchainsOf(await reviewRecipe(changeOf(SEVERAL, ["src/parse.rs"]), settings))).toEqual(["rust"]);
});

const MODULES = {
  "pom.xml": `<project><!-- <modules><module>tools</module></modules> -->
    <profiles><profile><modules><module>core</module></modules></profile></profiles></project>`,
  "core/pom.xml":
    "<project><parent><groupId>org.shop</groupId><version>1.10</version></parent><artifactId>core</artifactId></project>",
};

test("a pom.xml among the resources of a test is no module", async () => {
  const change = changeOf(MODULES, [
    "core/src/test/resources/sample/pom.xml",
    "core/src/test/java/ATest.java",
  ]);
  expect((await planFor(change, settings)).recipe.suites[0].command).toContain(
    "-pl core -o --fail-at-end test -Dtest=ATest",
  );
});

test("every other project has a file that stands for it, unless one command is configured for all", async () => {
  const files = {
    "api/requirements.txt": "",
    "mail/requirements.txt": "",
    "mail/tests/test_send.py": "",
    "native/Cargo.toml": '[package]\nname = "native"\n',
    "native/src/a.rs": "",
    "native/src/lib.rs": "#[test]\nfn works() {}\n",
    "pages/src/test/java/org/template/PageTest.java": "",
    "cli/src/main/java/Main.java": "",
    "vendor/left/pad.test.js": "",
  };
  const change = changeOf(files, ["api/app.py", "api/tests/test_app.py"]);
  const { recipe } = await planFor(change, settings);
  expect(await samplesOf(change, recipe, settings)).toEqual([
    { folder: "mail", path: "mail/tests/test_send.py", holdsTests: true },
    { folder: "native", path: "native/src/lib.rs", holdsTests: true },
    { folder: "pages", path: "pages/src/test/java/org/template/PageTest.java", holdsTests: true },
    { folder: "cli", path: "cli/src/main/java/Main.java", holdsTests: false },
  ]);
  expect(await samplesOf(change, recipe, { ...settings, test: "make check" })).toMatchObject([
    { folder: "mail" },
  ]);
});

test("another project is known by a test that CI runs, so that it is run as CI does", async () => {
  const scripts = { test: "jest -c gone.json web", unit: "jest -c unit.json web/tests/unit" };
  const files = {
    "pyproject.toml": "[project]\nname = 'shop'",
    "package.json": JSON.stringify({ scripts, devDependencies: { jest: "29" } }),
    "web/tests/browser/page.test.js": "",
    "web/tests/unit/sum.test.js": "",
    ".github/workflows/ci.yml":
      "on: push\njobs:\n  web:\n    runs-on: ubuntu-latest\n    steps:\n      - run: npm run unit",
  };
  const change = changeOf(files, ["shop/app.py", "tests/test_app.py"]);
  const { recipe } = await planFor(change, settings);
  expect(await samplesOf(change, recipe, settings)).toMatchObject([{ path: "web/tests/unit/sum.test.js" }]);
});

test("a Maven project that the build above it does not list is built by itself", async () => {
  const change = changeOf({ ...MODULES, "tools/pom.xml": "" }, ["tools/src/test/java/ATest.java"]);
  expect((await planFor(change, settings)).recipe.suites).toMatchObject([{ cwd: "tools" }]);
});

test("a changed abstract test class runs the whole module, where its subclasses are", async () => {
  const path = "core/src/test/java/BaseTest.java";
  const change = changeOf({ ...MODULES, [path]: "public abstract class BaseTest { @Test void a() {} }" }, [
    path,
  ]);
  expect((await planFor(change, settings)).recipe.suites[0].command).not.toContain("-Dtest=");
});

test("a release of one of the build's own modules does not stay in the Maven repository", async () => {
  const { recipe } = await planFor(changeOf(MODULES, ["core/src/test/java/ATest.java"]), settings);
  expect(recipe.dependencies[0].install.at(-1).command).toMatch(/rm -rf "\S+\/org\/shop\/core\/1\.10"/);
});

test("Python's requirements are found in variables, dev extras, tox.ini and other indexes", async () => {
  const files = {
    "setup.py": `REQUIRED = ["six", "attrs[extra]"]\nCLASSIFIERS = ["Typed"]
setup(name="shop", install_requires=REQUIRED, extras_require={"dev": ["mock"], "docs": ["sphinx"]})`,
    "tox.ini":
      "[testenv]\ndeps =\n    freezegun\n    old: django<3\n    -r{toxinidir}/more.txt\n[testenv:lint]\ndeps = ruff\n",
    "requirements.txt": "--extra-index-url https://wheels.example.invalid\n-c constraints.txt\n",
  };
  const { recipe } = await planFor(changeOf(files, ["tests/test_shop.py"]), settings);
  expect(recipe.dependencies[0].files["requirements.txt"].text).toBe(
    "six\nattrs[extra]\nmock\nfreezegun\n--extra-index-url https://wheels.example.invalid\n",
  );
});

test("a Cargo workspace gains the dependencies that hidden tests may inherit, and keeps the patch's versions", () => {
  const manifest = (lines) => `[workspace.dependencies]\n${lines}\n`;
  const laid = toolchainNamed("rust").layTests(
    "Cargo.toml",
    manifest('itoa = "1"'),
    manifest('itoa = "2"\ninsta = "1"'),
  );
  expect(parse(laid).workspace.dependencies).toEqual({ itoa: "1", insta: "1" });
});

test("a Cargo manifest gains the hidden tests' dependencies for one platform", () => {
  const fixed = '[target.unix.dev-dependencies]\nlibc = "1"\n[target.unix.dependencies]\nnix = "1"\n';
  const laid = toolchainNamed("rust").layTests("Cargo.toml", "", fixed);
  expect(parse(laid)).toEqual({ target: { unix: { "dev-dependencies": { libc: "1" } } } });
});

test.each([
  [["cargo", "test"], false],
  [["cargo", "test", "--doc"], true],
])(
  "where a crate turns its doctests off and CI runs %j, that they are required is %s",
  async (words, expected) => {
    const files = { "Cargo.toml": "[package]\n[lib]\ndoctest = false\n", "src/lib.rs": "", "tests/a.rs": "" };
    const stated = { ...NOTHING_STATED, tests: [{ words, cwd: ".", source: "ci" }] };
    const { otherSuites } = await toolchainNamed("rust").detect({
      ...changeOf(files, ["tests/a.rs"]),
      stated,
    });
    expect(otherSuites.some(({ runner }) => runner === "doctest")).toBe(expected);
  },
);

test("where a fix changes the crates of a second workspace, those of its base are fetched too", async () => {
  const tree = (crate) =>
    snapshotOf({
      "a/Cargo.toml": "[package]",
      "a/tests/a.rs": "",
      "b/Cargo.toml": `[package]\n[dependencies]\n${crate} = "1"\n`,
      "b/tests/b.rs": "",
    });
  const paths = ["a/tests/a.rs", "b/tests/b.rs"];
  const change = { before: tree("itoa"), after: tree("ryu"), paths, testPaths: paths };
  const { files, install } = (await toolchainNamed("rust").detect(change)).dependencies;
  expect(parse(files[".base/b/Cargo.toml"].text)).toMatchObject({
    workspace: {},
    dependencies: { itoa: "1" },
  });
  expect(install).toContainEqual({ command: expect.stringMatching(/^cd \.base\/b .*cargo fetch/), cwd: "." });
});

test("doctests that only CI asks for are required", async () => {
  const after = snapshotOf({ "pyproject.toml": "", "shelf/core.py": "", "tests/test_a.py": "" });
  const stated = {
    ...NOTHING_STATED,
    tests: [{ words: ["pytest", "--doctest-modules", "shelf"], cwd: ".", source: "ci" }],
  };
  const paths = ["tests/test_a.py"];
  const change = { before: after, after, paths, testPaths: paths, date: "2025-06-01T00:00:00Z", stated };
  const { otherSuites } = await planFor(change, settings);
  expect(otherSuites.at(-1).command).toMatch(/--doctest-modules shelf$/);
});

test.each([
  [
    "Go",
    { "go.mod": "", "a/a_test.go": 'import "x/testutil"', "b/b_test.go": "" },
    "testutil/cases.go",
    /\.\/a >/,
  ],
  [
    "Rust",
    { "Cargo.toml": "[package]", "tests/a.rs": "mod cases;", "tests/b.rs": "" },
    "tests/cases.rs",
    /--test a --test cases;/,
  ],
  [
    "Maven",
    { "pom.xml": "<project/>", "src/test/java/ATest.java": "CasesTest.ALL", "src/test/java/BTest.java": "" },
    "src/test/java/CasesTest.java",
    /-Dtest=CasesTest,ATest;/,
  ],
])("in %s, a changed table of cases runs the tests that read it", async (_, files, table, command) => {
  const after = snapshotOf({ ...files, [table]: "" });
  const change = { before: after, after, paths: [table], testPaths: [table], date: "2025-06-01T00:00:00Z" };
  expect((await planFor(change, settings)).recipe.suites).toMatchObject([
    { command: expect.stringMatching(command) },
  ]);
});

test("a helper that every test uses does not make them all hidden tests", async () => {
  const tests = Array.from({ length: 9 }, (_, n) => [`tests/test_${n}.py`, "import pytest, helpers"]);
  const after = snapshotOf({ ...Object.fromEntries(tests), "tests/helpers.py": "" });
  const count = async (...paths) => {
    const change = { before: after, after, paths, testPaths: paths, date: "2025-06-01T00:00:00Z" };
    return (await planFor(change, settings)).recipe.suites[0].command.match(/test_\d/g).length;
  };
  expect([await count("tests/helpers.py"), await count("tests/helpers.py", "tests/test_0.py")]).toEqual([
    9, 1,
  ]);
});

test.each(["shop/tests_cart.py", "tests/cart_tests.py", "tests/testCart.py", "tests/cart_spec.py"])(
  "Python runs %s, and not the tests beside it",
  async (path) => {
    const source = "import pytest\ndef test_one(): pass\n";
    const files = { "setup.py": "", "tests/test_other.py": source, [path]: source };
    const { recipe } = await planFor(changeOf(files, [path]), settings);
    expect(recipe.suites.map(({ command }) => command.split('.xml" ')[1])).toEqual([path]);
  },
);

test.each([
  ["shop.usual", 'os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.usual")', "--settings=shop.other"],
  ["shop.usual", `if "--settings" not in argv: setdefault("DJANGO_SETTINGS_MODULE", "shop.usual")`, ""],
  ["shop.test", 'os.environ["DJANGO_SETTINGS_MODULE"] = "shop.usual"', '"--settings=shop.test",'],
  ["shop.other", "load_dotenv()", "--settings shop.gone_test; DJANGO_SETTINGS_MODULE=shop.other"],
])("where CI is silent, Django's settings are %s", async (name, manage, script) => {
  const modules = { "shop/usual.py": "", "shop/test.py": "", "shop/other.py": "" };
  const files = { ...modules, "requirements.txt": "django\n", "manage.py": manage, "gulpfile.js": script };
  const { recipe } = await planFor(changeOf(files, ["shop/tests.py"]), settings);
  expect(recipe.suites[0].command).toContain(`DJANGO_SETTINGS_MODULE:-${name}}`);
});

test("unittest is given neither a helper nor a file that discovery passes over", async () => {
  const unit = "import unittest, tests_common\nclass One(unittest.TestCase):\n    def test_one(self): pass\n";
  const files = {
    "setup.py": "",
    "tests/tests_common.py": "ONE = 1\n",
    "tests/test_user.py": unit,
    "tests/tests_other.py": unit.replace(", tests_common", ""),
    "tests/live_tests.py": unit.replace(", tests_common", ""),
  };
  const { recipe, otherSuites } = await planFor(changeOf(files, ["tests/tests_common.py"]), settings);
  const named = [...recipe.suites, ...otherSuites].map(({ command }) => command.split('REPORTS" ')[1]);
  expect(named).toEqual(["tests/test_user.py", "tests/tests_other.py"]);
});
