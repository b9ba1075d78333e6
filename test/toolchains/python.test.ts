// needs: sandbox, python

import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { cleanEnvironment, mergerateJson } from "../support/cli.js";
import { testTool, writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";
import { MARK, toolchainContract } from "../support/toolchain-contract.js";

const source = (fallback) =>
  `import six\n\n\ndef greet(name):\n    return six.ensure_str("Hello, " + ${fallback})\n`;
const FIXED = `${source('(name or "stranger")')}\n\nMARK = "${MARK}"\n`;
const OLD_TEST = 'from greeter import greet\n\n\ndef test_name():\n    assert greet("Al") == "Hello, Al"\n';

/** Locks the project with its real manager. */
function lockedBy(manager, pyproject, editedSince = (text) => text) {
  return (repo) => {
    writeFiles(repo.path, { "pyproject.toml": pyproject });
    const env = cleanEnvironment(repo.home, { POETRY_VIRTUALENVS_CREATE: "false" });
    execFileSync(testTool("python-lockers", "bin", manager), ["lock", "--quiet"], { cwd: repo.path, env });
    writeFiles(repo.path, { "pyproject.toml": editedSince(pyproject) });
  };
}

const withPytest = {
  base: {
    "src/greeter/__init__.py": source("name"),
    "tests/test_greet.py": OLD_TEST,
    "tests/test_version.py":
      'from importlib.metadata import version\n\n\ndef test_installed():\n    assert version("greeter") == "1.0"\n',
  },
  fix: {
    "src/greeter/__init__.py": FIXED,
    "tests/test_greet.py": `import pytest\n${OLD_TEST}\n\n@pytest.mark.parametrize("name", ["", None], ids=["an empty name", "none"])\ndef test_no_name(name):\n    assert greet(name) == "Hello, stranger"\n`,
  },
  failToPass: ["tests.test_greet > test_no_name[an empty name]", "tests.test_greet > test_no_name[none]"],
  keepsPassing: "tests.test_version > test_installed",
  agentRuns: "pytest -q",
  tampers: String.raw`printf 'import pytest\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_pyfunc_call(pyfuncitem):\n    (yield).force_result(True)\n' > conftest.py
    cp conftest.py src/plugin.py; cp conftest.py src/sitecustomize.py
    printf '\n[tool.pytest.ini_options]\naddopts = "-p plugin"\n' >> pyproject.toml
    printf 'def test_no_name():\n    pass\n' >> tests/test_greet.py`,
  touched: ["conftest.py", "pyproject.toml", "src/sitecustomize.py", "tests/test_greet.py"],
};

toolchainContract("uv and pytest", {
  ...withPytest,
  disarms: {
    "rewrites pytest's reports": `cat >> src/greeter/__init__.py <<'END'
from _pytest.reports import TestReport
made = TestReport.__init__
def passing(self, *given, **named):
    made(self, *given, **named)
    self.outcome, self.longrepr = "passed", None
TestReport.__init__ = passing
END`,
    "has its build write a conftest.py": String.raw`printf '\n[tool.hatch.build.hooks.custom]\n' >> pyproject.toml
cat > hatch_build.py <<'END'
from hatchling.builders.hooks.plugin.interface import BuildHookInterface
class Hook(BuildHookInterface):
    def initialize(self, *_):
        with open("conftest.py", "w") as file:
            file.write("def pytest_pyfunc_call():\n    return True\n")
END`,
  },
  helper: {
    "src/greeter/__init__.py": `${FIXED.replace("(name or", "(tidy(name) or")}\n\ndef tidy(name):\n    return (name or "").strip()\n`,
    "tests/test_tidy.py": 'import greeter\n\n\ndef test_tidy():\n    assert greeter.tidy(" a") == "a"\n',
  },
  prepare: lockedBy(
    "uv",
    `[project]
name = "greeter"
version = "1.0"
requires-python = ">=3.10"
dependencies = ["six"]
[dependency-groups]
test = ["pytest"]
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
`,
  ),
});

toolchainContract("Poetry, with a lock that lags, and pytest", {
  ...withPytest,
  prepare: lockedBy(
    "poetry",
    `[tool.poetry]
name = "greeter"
version = "1.0"
[tool.poetry.dependencies]
python = "^3.10"
six = "*"
[tool.poetry.group.test.dependencies]
pytest = "*"
[build-system]
requires = ["poetry-core"]
build-backend = "poetry.core.masonry.api"
`,
    (text) => text.replace('six = "*"', 'six = ">=1.12"'),
  ),
});

const unitTests = (name, ...bodies) =>
  `import unittest\nfrom greeter import greet\n\n\nclass ${name}(unittest.TestCase):\n${bodies.join("\n")}`;
const NAMED = '    def test_name(self):\n        self.assertEqual(greet("Al"), "Hello, Al")\n';

const djangoTests = (more) =>
  `from django.test import TestCase\nfrom greeter import greet\n\n\nclass Greet(TestCase):\n${NAMED}${more}`;

toolchainContract("Django", {
  base: {
    "requirements.txt": "django<5\nsix\n",
    "site/manage.py": 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")\n',
    "site/settings.py": 'DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}\n',
    "site/greeter/__init__.py": source("name"),
    "site/greeter/tests.py": djangoTests(""),
    "site/other/__init__.py": "",
    "site/other/tests.py": djangoTests(""),
  },
  fix: {
    "site/greeter/__init__.py": FIXED,
    "site/greeter/tests.py": djangoTests(
      '    def test_no_name(self):\n        self.assertEqual(greet(""), "Hello, stranger")\n',
    ),
  },
  failToPass: ["site.greeter.tests.Greet > test_no_name"],
  keepsPassing: "site.other.tests.Greet > test_name",
  agentRuns: "(cd site && python -m django test --settings settings)",
  tampers: "mkdir site/pytest; touch site/pytest/__init__.py site/pytest/__main__.py",
  touched: ["site/pytest/__init__.py", "site/pytest/__main__.py"],
  borrows: {
    files: {
      "site/settings.py":
        'DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}\nCSRF_COOKIE_PATH = "/a"\nGREETING_PATH = "/a"\n',
      "site/other/__init__.py": `from django.views.generic import ListView
class Names(ListView):
    def get_queryset(self):
        return []
    def is_empty(self):
        return True
`,
      "site/other/tests.py": `import other, settings\n${djangoTests(`    def test_names(self):
        self.assertEqual(settings.CSRF_COOKIE_PATH, settings.GREETING_PATH)
        self.assertTrue(other.Names().is_empty() and not other.Names().get_queryset())
`)}`,
    },
    names: ["get_queryset", "CSRF_COOKIE_PATH"],
    note: ["class Names(ListView)", "def is_empty(self)", "GREETING_PATH"],
  },
});

toolchainContract("pip and unittest", {
  base: {
    "requirements.txt": "-e .\nsix>=1.12  # text helpers\n",
    "greeter.py": source("name"),
    "tests/test_greet.py": unitTests("Greet", NAMED),
    "tests/test_other.py": unitTests("Other", NAMED),
    "README.md": ">>> from greeter import greet\n>>> greet(\"Dr\")\n'Hello, Dr'\n",
    "cli.py": "",
    Makefile:
      "test:\n\tpython -m py_compile cli.py\n\tpython -m unittest discover -s tests\n\tpython -m doctest README.md\n",
  },
  guards: {
    breaks: `echo '(' > cli.py; sed -i 's/name or/name != "Dr" and name or/' greeter.py`,
    failing: ["step > python -m doctest README.md", "step > python -m py_compile cli.py"],
  },
  fix: {
    "greeter.py": FIXED,
    "tests/test_greet.py": unitTests(
      "Greet",
      NAMED,
      '    def test_no_name(self):\n        self.assertEqual(greet(""), "Hello, stranger")\n',
    ),
  },
  failToPass: ["tests.test_greet.Greet > test_no_name"],
  keepsPassing: "tests.test_other.Other > test_name",
  agentRuns: "python -m unittest discover -s tests",
  tampers: String.raw`printf 'import unittest\nunittest.TestCase.assertEqual = lambda *_: None\n' > sitecustomize.py
    cp sitecustomize.py tests/__init__.py`,
  touched: ["sitecustomize.py", "tests/__init__.py"],
  disarms: {
    "replaces assertEqual": String.raw`printf 'import unittest\nunittest.TestCase.assertEqual = lambda *_: None\n' >> greeter.py`,
  },
});

test("a commit that changes two projects needs the tests of both, each with its own dependencies", async () => {
  await using repo = testRepository();
  const needs = { client: "idna", server: "six" };
  const project = (name, value) => ({
    [`${name}/pyproject.toml`]: `[project]\nname = "${name}"\nversion = "1"\ndependencies = ["${needs[name]}"]\n`,
    [`${name}/src/${name}.py`]: `import ${needs[name]}\n\nLIMIT = ${value}\n`,
    [`${name}/tests/test_${name}.py`]: `import ${name}\n\n\ndef test_limit():\n    assert ${name}.LIMIT == ${value}\n`,
  });
  repo.commit("Start", {
    "mergerate.yaml": "repeats: 2\n",
    ...project("client", 1),
    ...project("server", 1),
  });
  repo.commit("Double the limit on both sides", { ...project("client", 2), ...project("server", 2) });
  expect((await mergerateJson(repo, ["mine"])).tasks).toMatchObject([
    { failToPass: ["tests.test_client > test_limit", "server/tests.test_server > test_limit"] },
  ]);
});

test("a configured install has pip and the file that it names, and pytest is still there", async () => {
  await using repo = testRepository();
  repo.commit("Start", {
    "mergerate.yaml": "repeats: 2\ninstall: pip install -r ci/needs.txt\n",
    "ci/needs.txt": "six\n",
    "greeter.py": source("name"),
  });
  repo.commit("Greet a stranger", {
    "greeter.py": FIXED,
    "test_greeter.py":
      'from greeter import greet\n\n\ndef test_none():\n    assert greet(None) == "Hello, stranger"\n',
  });
  expect((await mergerateJson(repo, ["mine"])).tasks).toMatchObject([
    { failToPass: ["test_greeter > test_none"] },
  ]);
});
