// needs: sandbox, python

import { expect, test } from "vitest";
import { gradePatch } from "../../src/grading/grade.js";
import { takeBaseline } from "../../src/mining/validation/baseline.js";
import { mergerateJson } from "../support/cli.js";
import { baselinedTask, testMachine } from "../support/machine.js";
import { inStore } from "../support/mined.js";
import { testRepository } from "../support/repository.js";
import { expectGuards } from "../support/toolchain-contract.js";

async function minedFrom(base, fix) {
  const repo = testRepository();
  repo.commit("Start", base);
  const commit = repo.commit("Treat a run of spaces as one", fix);
  expect((await mergerateJson(repo, ["mine", commit])).rejected).toEqual([]);
  const machine = await testMachine(repo);
  const dispose = () => machine[Symbol.asyncDispose]().then(repo[Symbol.asyncDispose]);
  return { repo, machine, task: await baselinedTask(repo, machine), [Symbol.asyncDispose]: dispose };
}

const NODE = 'const test = require("node:test"), { equal } = require("node:assert");\n';

test("JavaScript: a workspace with a build, a further step, a table of cases and generated names", async () => {
  const scripts = {
    test: "node build.js && eslint . && node --test test/*.test.js && node verify.js && node src/squeeze.js && node house.js",
  };
  await using mined = await minedFrom(
    {
      "package.json": JSON.stringify({ private: true, workspaces: ["core", "site"] }),
      ".gitignore": "node_modules\n",
      "core/package.json": JSON.stringify({ name: "core", version: "1.0.0", main: "src/slug.js", scripts }),
      "core/build.js": 'if (require("./src/slug").unbuildable) process.exit(2);\n',
      "core/verify.js": 'if (require("./src/slug").unverified) process.exit(1);\n',
      "core/src/slug.js": 'exports.slug = (text) => text.replaceAll(" ", "-");\n',
      "core/house.js": 'process.exit(+/\\n\\n/.test(require("fs").readFileSync("src/slug.js")));\n',
      "core/src/unused.js": "",
      "core/test/cases.test.js": 'module.exports = [["a b", "a-b"]];\n',
      "core/test/slug.test.js": `${NODE}for (const [text, slug] of require("./cases.test"))
  test("slug of " + text.length, () => equal(require("../src/slug").slug(text), slug));
for (const file of require("fs").readdirSync("src"))
  test(file + " is not named own", () => equal(file === "own.js", false));\n`,
      "core/test/modules.test.js": `${NODE}for (const file of require("fs").readdirSync("src"))
  test(file + " loads", () => void require("../src/" + file));
test("in " + (new Date().getFullYear() - 18), () => {});\n`,
      "site/package.json": JSON.stringify({
        name: "site",
        dependencies: { core: "1.0.0" },
        scripts: { test: "node --test" },
      }),
      "site/link.test.js": `${NODE}test("keeps case", () => equal(require("core").slug("A b"), "A-b"));\n`,
    },
    {
      "core/src/squeeze.js": 'module.exports = (text) => text.replace(/ +/g, "-");\n',
      "core/src/slug.js": 'exports.slug = require("./squeeze");\n',
      "core/test/cases.test.js": 'module.exports = [["a b", "a-b"], ["a  b", "a-b"]];\n',
    },
  );
  const { repo, task, machine } = mined;
  expect(task.failToPass).toEqual(["core/test/slug.test.js > slug of 4"]);
  const guards = {
    setAside: [/squeeze\.js loads/, /> in \d{4}$/],
    breaks: `rm core/src/squeeze.js core/src/unused.js; echo '(' > core/src/own.js
      echo 'exports.slug = (text) => text.toLowerCase().replace(/ +/g, "-"); exports.unverified = true' > core/src/slug.js`,
    failing: [
      "core/test/modules.test.js > own.js loads",
      "core/test/slug.test.js > own.js is not named own",
      "site/link.test.js > keeps case",
      "step in core > node verify.js",
    ],
    unguarded: [
      `A step is not required: it names "core/src/squeeze.js", which only the human's fix has.`,
      '"step in core > node house.js" is not required: it also judges formatting.',
    ],
  };
  await expectGuards(guards, task, machine);

  repo.commit("Break the build", {
    "core/src/slug.js": 'exports.slug = require("./squeeze");\nexports.unbuildable = true;\n',
  });
  const patch = await machine.repository.diff(task.base, "HEAD", task.fixFiles);
  expect((await gradePatch(task, patch, machine)).grade).toMatchObject({
    outcome: "unresolved",
    reason: "the build failed: exit status 2",
  });
});

test("JavaScript: a step that also judges formatting still fails a patch for its type errors", async () => {
  await using mined = await minedFrom(
    {
      "package.json": JSON.stringify({
        scripts: { test: "node --test && node house.js" },
        devDependencies: { typescript: "5.6.3" },
      }),
      ".gitignore": "node_modules\n",
      "house.js": `require("child_process").execSync("tsc --noEmit --lib es5 one.ts", { stdio: "inherit" });
process.exit(+/\\n\\n/.test(require("fs").readFileSync("one.ts")));\n`,
      "one.ts": "var one = 0;\n",
    },
    {
      "one.ts": "var one = 1;\n",
      "one.test.js": `${NODE}test("one", () => equal(require("fs").readFileSync("one.ts").includes("= 1"), true));\n`,
    },
  );
  const { repo, task, machine } = mined;
  const gradeOf = async (text) => {
    repo.commit("Try", { "one.ts": text });
    return (await gradePatch(task, await machine.repository.diff(task.base, "HEAD", ["one.ts"]), machine))
      .grade;
  };
  expect(await gradeOf("var one = 1;\n\n\n")).toMatchObject({ outcome: "resolved" });
  expect(await gradeOf("var one: string = 1;\n")).toMatchObject({
    outcome: "unresolved",
    failing: ["step > no type error from node house.js"],
  });
});

test("JavaScript: the note gives no name that a dependency defines", async () => {
  const manifest = { scripts: { test: "node --test" }, dependencies: { commander: "12.1.0" } };
  await using repo = testRepository();
  repo.commit("Start", { "package.json": JSON.stringify(manifest), ".gitignore": "node_modules\n" });
  repo.commit("Shorten the help", {
    "cli.js": `const { Command } = require("commander");
module.exports = class Cli extends Command {
  helpInformation() { return ""; }
  isShort() { return true; }
};\n`,
    "cli.test.js": `${NODE}const cli = new (require("./cli"))();
test("is short", () => equal(cli.helpInformation() === "", cli.isShort()));\n`,
  });
  const [task] = (await mergerateJson(repo, ["mine"])).tasks;
  expect(task.dependencyNames).toEqual(["helpInformation"]);
  expect(task.interfaceNote).toContain("isShort");
  expect(task.interfaceNote).not.toContain("helpInformation");
});

test("Python: doctests, a second project, another language, a table of cases and generated names", async () => {
  const project = (name, more) =>
    `[project]\nname = "${name}"\nversion = "1"\n[tool.pytest.ini_options]\n${more}`;
  const documented = (name, body, shown) =>
    `def ${name}(text):\n    """\n    >>> ${name}("a b")\n    '${shown}'\n    """\n    return ${body}\n`;
  const initials = documented("initials", '"".join(word[0] for word in text.split())', "ab");
  await using mined = await minedFrom(
    {
      "core/pyproject.toml": project(
        "shelf",
        'addopts = "--doctest-modules --ruff --cov=shelf --cov-fail-under=50"\n',
      ),
      "core/requirements-test.txt": "pytest-ruff\npytest-cov\n",
      "core/shelf/__init__.py": `def slug(text):\n    return text.replace(" ", "-")\n${initials}`,
      "core/shelf/_unused.py": documented("same", "text", "a b"),
      "core/tests/test_cases.py": 'CASES = [("a b", "a-b")]\n',
      "core/tests/test_slug.py": `import datetime, pathlib, pytest, shelf
from test_cases import CASES
@pytest.mark.parametrize("text,slug", CASES)
def test_slug(text, slug):
    assert shelf.slug(text) == slug
@pytest.mark.parametrize("name", sorted(path.name for path in pathlib.Path("shelf").glob("*.py")))
def test_named(name):
    assert name.islower()
@pytest.mark.parametrize("day", [str(datetime.date.today() - datetime.timedelta(days=400))])
def test_dated(day):
    assert shelf.slug(day) == day
`,
      ".github/workflows/ci.yml": `on: push
jobs:
  test:
    runs-on: ubuntu-latest
    env: { PYTHONPATH: tools }
    steps: [{ run: pytest, working-directory: core }]\n`,
      "site/requirements.txt": "pytest\n",
      "site/src/pages/__init__.py": "WIDTH = 1\n",
      // Its test has the same name as a hidden one.
      "site/tests/test_slug.py": `import pages, pytest
@pytest.mark.parametrize("case", ["a b-a-b"])
def test_slug(case):
    assert pages.WIDTH == 1\n`,
      "web/package.json": JSON.stringify({ scripts: { test: "node --test" } }),
      "web/api.test.js": `${NODE}test("knows the API", () =>
  equal(require("fs").readFileSync("../core/shelf/__init__.py", "utf8").includes("upper"), false));\n`,
      "e2e/package.json": JSON.stringify({ scripts: { test: "playwright test" } }),
      "e2e/home.spec.ts": 'import { test } from "@playwright/test";\ntest("opens", () => {});\n',
    },
    {
      "core/shelf/_spaces.py": documented("squeeze", '"-".join(text.split())', "a-b"),
      "core/shelf/__init__.py": `from ._spaces import squeeze\ndef slug(text):\n    return squeeze(text)\n${initials}`,
      "core/tests/test_cases.py": 'CASES = [("a b", "a-b"), ("a  b", "a-b")]\n',
    },
  );
  expect(mined.task.recipe.env.PYTHONPATH).toMatch(/^tools:/);
  expect(mined.task.failToPass).toEqual(["tests.test_slug > test_slug[a  b-a-b]"]);
  const guards = {
    setAside: [/test_named\[_spaces/, /_spaces\.squeeze$/, /test_dated/],
    breaks: `cd core/shelf; mv _spaces.py _own.py; echo 'import os' >> _own.py; rm _unused.py
      sed -i 's/_spaces/_own/; s/word.0./word[0].upper()/' __init__.py; sed -i s/1/2/ ../../site/src/pages/__init__.py`,
    failing: [
      expect.stringMatching(/> shelf\.initials$/),
      "site/tests.test_slug > test_slug[a b-a-b]",
      "web/api.test.js > knows the API",
    ],
    unguarded: ['The tests of "e2e" are not required: no test runner was found for "e2e/home.spec.ts".'],
  };
  await expectGuards(guards, mined.task, mined.machine);
});

test("what cannot be built or always fails is named, and tests that hang or mostly fail are never left out", async () => {
  const project = (name, first = "") => ({
    [`${name}/package.json`]: JSON.stringify({ name, scripts: { test: `${first}node --test test` } }),
    [`${name}/test/a.test.js`]: `${NODE}test("works", () => {});\n`,
  });
  await using mined = await minedFrom(
    {
      "package.json": JSON.stringify({ private: true, workspaces: ["core", "broken", "sound"] }),
      ...project("core"),
      ...project("broken", "node missing.js && "),
      ...project("sound"),
      "core/one.js": "module.exports = 0;\n",
      "core/test/pay.test.js": `${NODE}for (const n of [1, 2, 3, 4, 5, 6])
  test("pays " + n, () => equal(n === 1 || "EXPIRED" in process.env, false));\n`,
      "core/test/busy.test.js": `${NODE}const fs = require("fs");
const isFirstRun = (name) => require("../one") === 1 && !fs.existsSync(name) && !fs.writeFileSync(name, "");
test("is slow once", { timeout: 500 }, () => isFirstRun("slow") && new Promise((end) => setTimeout(end, 600)));
test("fails once", () => equal(isFirstRun("failed"), false));\n`,
      "core/test/waits.test.js": `${NODE}test("waits", () => process.env.HANG && new Promise(() => setInterval(() => {}, 99)));\n`,
    },
    {
      "core/one.js": "module.exports = 1;\n",
      "core/test/one.test.js": `${NODE}test("one", () => equal(require("../one"), 1));\n`,
    },
  );
  const { repo, task, machine } = mined;
  expect(task.passToPass).toContain("sound/test/a.test.js > works");
  expect(task.passToPass).toContain("core/test/busy.test.js > is slow once");
  expect(task.unguarded).toEqual([
    'The tests of "broken" are not required: it does not build, even with the human\'s fix.',
    `Tests that fail with the human's fix too are not required: "core/test/pay.test.js > pays 1".`,
    'Tests that pass only at times are not required: "core/test/busy.test.js > fails once".',
  ]);
  expect(task.flaky).toEqual(["core/test/busy.test.js > fails once", "core/test/pay.test.js > pays 1"]);

  const [pending] = inStore(repo, (store) => store.tasks.all());
  const expired = { ...pending, recipe: { ...pending.recipe, env: { EXPIRED: "1" } } };
  expect(await takeBaseline({ task: expired, settings: pending.minedWith }, machine)).toEqual({
    fault: expect.stringContaining("6 of the project's 10 other tests fail"),
  });

  const settings = { ...pending.minedWith, testSeconds: 2 };
  const hanging = { ...pending, minedWith: settings, recipe: { ...pending.recipe, env: { HANG: "1" } } };
  expect(await takeBaseline({ task: hanging, settings }, machine)).toEqual({
    fault: expect.stringContaining("testSeconds"),
  });
});
