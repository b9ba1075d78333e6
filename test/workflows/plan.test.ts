import { expect, test } from "vitest";
import { MiningSettings } from "../../src/mining/settings.js";
import { planFor } from "../../src/mining/validation/plan.js";
import { snapshotOf } from "../support/changes.js";

/** The plan for a change to `path`, in a commit whose CI runs `script`. */
function planned(script, files, path, settings = {}) {
  const steps = [{ run: script, env: { MODE: "ci", PYTHONPATH: "lib", GOFLAGS: "-mod=vendor -tags=fts" } }];
  const ci = { on: "push", jobs: { test: { steps } } };
  const after = snapshotOf({ ".github/workflows/ci.yml": ci, [path]: "", ...files });
  const change = {
    before: snapshotOf({}),
    after,
    date: "2025-06-01T00:00:00Z",
    paths: [path],
    testPaths: [path],
  };
  return planFor(change, MiningSettings.parse({ env: {}, services: {}, ...settings }));
}

test("pytest keeps its folder and what changes the tests, and no exclusion hides a hidden test", async () => {
  const { recipe, otherSuites } = await planned(
    "pytest -x -n auto --cov api --cov-report xml -c api/ci.ini --runslow api/tests -m 'not network' --splits 4 --db $(cat db) -k fast",
    { "api/pyproject.toml": "", "api/ci.ini": "" },
    "api/tests/test_a.py",
  );
  const [{ command, cwd }] = recipe.suites;
  expect(cwd).toBe(".");
  expect(command).toMatch(/ -n auto\) -c api\/ci.ini --runslow api\/tests\/test_a.py$/);
  expect(otherSuites[0].command).toMatch(/--runslow -m 'not network' --ignore=api\/tests\/test_a.py api$/);
  expect(recipe.env.PYTHONPATH).toMatch(/^lib:\/workspace\/api\b/);
});

test("Go keeps its tags and the race detector, and stays offline", async () => {
  const { recipe } = await planned(
    "gotestsum --format dots -- -race -cover -timeout 1s -short ./...",
    { "go.mod": "module shop\n" },
    "a_test.go",
  );
  expect(recipe.suites[0].command).toContain("-mod=mod -tags=fts -race -short ./ >");
  expect(recipe.env.GOFLAGS).toBeUndefined();
});

test.each([
  ["test_a.py", "python build.py", "pytest", "python -m doctest README.md", {}],
  [
    "a_test.go",
    "go build -o out/shop ./cmd",
    "go test ./...",
    "out/shop --selftest",
    { "go.mod": "module shop\n" },
  ],
  [
    "tests/a.rs",
    "cargo build --release",
    "cargo test",
    "cargo check --no-default-features",
    { "Cargo.toml": "" },
  ],
])(
  "every step of the test target of %s is required, but for its linters",
  async (path, first, tests, last, files) => {
    const steps = ["rm -rf out", first, "pydocstyle .", tests, last, "echo done"];
    const Makefile = `test:\n${steps.map((step) => `\t${step}\n`).join("")}`;
    const { otherSuites } = await planned("make test", { ...files, Makefile }, path);
    const checks = otherSuites
      .filter(({ runner }) => runner === "check")
      .map(({ command }) => command.split("\n")[1]);
    expect(checks.filter((command) => steps.includes(command))).toEqual([first, last]);
  },
);

test("doctests are required where CI runs them in a call of their own", async () => {
  const { otherSuites } = await planned(
    "pytest\npytest --doctest-modules shop",
    { "shop/a.py": "" },
    "test_a.py",
  );
  expect(otherSuites.at(-1).command).toMatch(/ --doctest-modules shop$/);
});

test.each([
  ["cargo test\ncargo test --all-features", "fast,loud,serde"],
  ["cargo test --features fast\ncargo test -F 'loud serde'", "loud,serde"],
  ["cargo test --features=shop/loud", "loud"],
])("Cargo's other tests also run with the features of %j", async (script, features) => {
  const manifest = `[package]\nname = "shop"\n[features]\nfast = []\nloud = []
[dependencies]\nitoa = "1"\nserde = { version = "1", optional = true }\n`;
  const { otherSuites } = await planned(script, { "Cargo.toml": manifest, "src/lib.rs": "" }, "tests/a.rs");
  expect(otherSuites.map(({ command }) => command)).toContainEqual(
    expect.stringContaining(`--lib --test a --features ${features}`),
  );
});

test("Maven keeps the project's own properties", async () => {
  const { recipe } = await planned(
    "./mvnw -B -D spring.profiles.active=ci -Dmaven.compiler.release=25 verify",
    { "pom.xml": "<project></project>" },
    "src/test/java/ATest.java",
  );
  expect(recipe.suites[0].command).toContain(" -o --fail-at-end -Dspring.profiles.active=ci test");
});

test("a JavaScript runner keeps a configuration that only CI names", async () => {
  const files = { "package.json": { scripts: { test: "jest" }, devDependencies: { jest: "29" } } };
  const { recipe } = await planned("npx jest --config jest.ci.js", files, "a.test.js");
  expect(recipe.suites[0].command).toContain("jest --config jest.ci.js");
});

test.each([
  ["test/unit", "unit.json"],
  ["", "all.json"],
])("the script that CI calls with the files %j leaves them to %s", async (target, configuration) => {
  const scripts = { test: "jest -c all.json test", "test:unit": `jest -c unit.json ${target}` };
  const files = { "package.json": { scripts, devDependencies: { jest: "29" } } };
  const { recipe } = await planned("npm run test:unit", files, "test/unit/a.test.js");
  expect(recipe.suites).toMatchObject([{ command: expect.stringContaining(`jest -c ${configuration}`) }]);
});

test("the script that CI calls keeps its variables and its build", async () => {
  const scripts = {
    test: "jest -c all.json test",
    "test:unit": "tsc -p . && TZ=Asia/Tokyo jest -c unit.json test/unit",
  };
  const files = { "package.json": { scripts, devDependencies: { jest: "29", typescript: "5" } } };
  const { recipe } = await planned("npm run test:unit", files, "test/unit/a.test.js");
  expect(recipe.suites[0].command).toContain("TZ=Asia/Tokyo jest -c unit.json");
  expect(recipe.build).toMatchObject([{ command: "tsc -p ." }]);
});

test("without a test script, the job's calls say which other tests count, and how they start", async () => {
  const defines = 'it("works", () => {});';
  const files = {
    "package.json": { devDependencies: { mocha: "11" } },
    "test/api/b.js": defines,
    "test/e2e/c.js": defines,
  };
  const script = "npx mocha test/unit\nnpx mocha --timeout 9000 test/api";
  const { otherSuites } = await planned(script, files, "test/unit/a.test.js");
  expect(otherSuites).toMatchObject([
    { command: expect.stringMatching(/--timeout 9000 .* test\/api\/b.js$/) },
  ]);
});

test("mergerate.yaml wins", async () => {
  const plan = (settings) => planned("mkdir data\npytest", {}, "test_a.py", settings);
  expect((await plan()).recipe).toMatchObject({ env: { MODE: "ci" }, setup: [{ command: "mkdir data" }] });
  expect((await plan({ env: { MODE: "own" }, setup: "touch own" })).recipe).toMatchObject({
    env: { MODE: "own" },
    setup: [{ command: "set -e\ntouch own" }],
  });
  expect((await plan({ setup: "" })).recipe.setup).toBeUndefined();
});
