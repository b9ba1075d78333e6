import { describe, expect, test } from "vitest";
import { Repository } from "../../src/git/repository.js";
import { layHiddenTests } from "../../src/grading/hidden-tests.js";
import { MiningSettings } from "../../src/mining/settings.js";
import { rolesIn } from "../../src/mining/split.js";
import { Staging } from "../../src/workspace/staging.js";
import { snapshotOf } from "../support/changes.js";
import { temporaryFolder } from "../support/folders.js";
import { testRepository } from "../support/repository.js";

const JS_TEST = 'test("works", () => {});';
const PYTHON_TEST = "def test_works():\n    pass\n";
const EXPORT = "module.exports = 1;";

/** In each project, `shipped` and `tests` are named alike, and `other` tells them apart. */
const PROJECTS = {
  javascript: {
    other: {
      "package.json": { main: "lib/index.js", bin: "dist/spec/cli.js" },
      "lib/index.js": 'require("../test/client"); require("./openapi-spec.js"); read("spec", "api.json");',
      "src/app.ts": 'import plus from "@/spec/plus"; import(`./fixtures/$' + "{name}.js`);",
      "lib/tools/search.js": 'require("../../test/index");',
      "scripts/seed.js": 'require("../test/helpers");',
      "vitest.config.js": 'import "./src/test/render.js";',
    },
    shipped: {
      "test/client.js": 'module.exports = require("./wire");',
      "test/wire.js": EXPORT,
      "test/index.js": EXPORT,
      "lib/openapi-spec.js": EXPORT,
      "lib/test/agent.js": EXPORT,
      "spec/api.json": "{}",
      "src/spec/plus.ts": "export default 1;",
      "src/spec/cli.ts": "run();",
      "src/fixtures/league.js": EXPORT,
    },
    tests: {
      "test/a.js": JS_TEST,
      "test/helpers.js": EXPORT,
      "test/api.json": "{}",
      "lib/rule.test.js": "tester.run();",
      "lib/parts/test/plain.js": 'require("assert")(1);',
      "src/test/render.js": EXPORT,
      "test/fixtures/app/package.json": { main: "index.js" },
      "test/fixtures/app/index.js": EXPORT,
    },
  },
  python: {
    other: {
      "setup.py": 'setup(packages=["shelf", "shelf.tests", "shelf.testutils"])',
      "shelf/__init__.py": "from .fixtures import load\nimport utils\nfrom shelf import (\n  ab_test,\n)",
      "shelf/web/__init__.py": "",
      "shelf/tests_e2e/pages.py": "from shelf.tests import helpers",
    },
    shipped: {
      "shelf/test/__init__.py": "",
      "shelf/test/client.py": "class Client(TestCase):\n    pass",
      "shelf/test/templates/page.html": "",
      "shelf/web/test.py": "class TestResponse(Response):\n    pass",
      "shelf/fixtures/load.py": "",
      "shelf/ab_test.py": "",
      "shelf/testutils/__init__.py": "",
      "shelf/web/pytest.py": "",
    },
    tests: {
      "shelf/tests/__init__.py": "",
      "shelf/tests/helpers.py": "",
      "shelf/tests/test_a.py": PYTHON_TEST,
      "shelf/web/tests.py": "",
      "shelf/web/test_helpers/__init__.py": "",
      "tests/utils.py": "",
      "pytest.py": "",
    },
  },
  go: {
    other: {
      "go.mod": "module example.invalid/shelf\n",
      "shelf.go":
        'import "example.invalid/shelf/internal/fixtures"\nimport "other.invalid/testutil"\n//go:embed testcases/a.txt',
    },
    shipped: { "test/client.go": "package test", "internal/fixtures/a.go": "", "testcases/a.txt": "" },
    tests: {
      "internal/fixtures/a_test.go": "",
      "internal/test/helper.go": "",
      "testutil/helper.go": "",
      "e2e/tests/a_test.go": "",
      "e2e/tests/helper.go": "",
      "testdata/a.txt": "",
    },
  },
  rust: {
    other: {
      "Cargo.toml": "",
      "src/lib.rs": "pub mod test;\nmod t_test;\nmod tests;\n#[cfg(test)]\nmod test_utils;",
    },
    shipped: {
      "src/test/mod.rs": "mod client;\n#[cfg(test)]\nmod tests { #[test] fn a() {} }",
      "src/test/client.rs": "",
      "src/t_test.rs": "",
    },
    tests: { "src/tests.rs": "mod a;", "src/test_utils.rs": "", "tests/common/mod.rs": "" },
  },
  jvm: {
    other: { "pom.xml": "" },
    shipped: {
      "src/main/java/shelf/test/Client.java": "",
      "src/main/resources/fixtures/a.json": "",
      "test/src/main/java/shelf/Rule.java": "",
    },
    tests: { "src/test/java/shelf/Helper.java": "", "src/test/resources/app/src/main/java/A.java": "" },
  },
};

test.each(Object.entries(PROJECTS))(
  "shipped code is no hidden test in %s",
  async (_, { other, shipped, tests }) => {
    const tree = snapshotOf({ ...other, ...shipped, ...tests });
    const paths = Object.keys({ ...shipped, ...tests });
    const roleOf = await rolesIn(
      { before: tree, after: tree, paths },
      MiningSettings.parse({ env: {}, services: {} }),
    );
    expect(paths.filter((path) => roleOf(path)?.role === "test")).toEqual(Object.keys(tests));
  },
);

describe("of a patch, only what the runner would collect or load is undone", () => {
  const PATCHES = {
    javascript: {
      stays: {
        "src/add.js": 'require("./ab-test");',
        "src/ab-test.js": EXPORT,
        "src/parts/spec/unseen.js": EXPORT,
        "test/wire.js": "module.exports = 2;",
      },
      goes: {
        "src/mine.test.js": "",
        "src/parts/spec/a.js": JS_TEST,
        "test/hook.js": "",
        "test/helpers.js": "",
      },
    },
    python: {
      stays: { "shelf/a.py": "from . import test_mode", "shelf/test_mode.py": "", "shelf/test/new.py": "" },
      goes: { "shelf/test_mine.py": PYTHON_TEST, "tests/__init__.py": "", "shelf/conftest.py": "" },
    },
    go: {
      stays: { "test/client.go": "package test // mended", "cmd/fixtures/new.go": "" },
      goes: { "test/mine_test.go": "", "testutil/mine.go": "", "testdata/b.txt": "" },
    },
    rust: {
      stays: {
        "src/main.rs": "mod z_test;\n",
        "src/z_test.rs": "",
        "src/test/client.rs": "fn mended() {}\n",
      },
      goes: { "tests/mine.rs": "#[test] fn a() {}", "src/test_utils.rs": "fn b() {}" },
    },
    jvm: {
      stays: { "src/main/java/shelf/test/TestPlan.java": "" },
      goes: { "app/src/test/java/Helper.java": "" },
    },
  };

  test.each(Object.entries(PATCHES))("%s", async (toolchain, { stays, goes }) => {
    await using repo = testRepository();
    await using folder = temporaryFolder();
    const { other, shipped, tests } = PROJECTS[toolchain];
    const texts = Object.entries({ ...other, ...shipped, ...tests }).map(([path, text]) => [
      path,
      typeof text === "string" ? text : JSON.stringify(text),
    ]);
    const base = repo.commit("Start", Object.fromEntries(texts));
    const staging = await Staging.create(
      folder.path,
      await Repository.open(repo.path),
      repo.commit("Patch", { ...stays, ...goes }),
    );
    const recipe = { dependencies: [{ toolchain, folders: [] }], testPaths: [] };
    const touched = await layHiddenTests(staging, { base, commit: base, recipe, testFiles: [] });
    expect(touched).toEqual(Object.keys(goes).sort());
    expect((await staging.differencesFrom(base)).map(({ path }) => path)).toEqual(Object.keys(stays).sort());
  });
});
