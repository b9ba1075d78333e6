// needs: sandbox, python, redis

import { expect, test } from "vitest";
import { prepareWorkspace } from "../../src/workspace/workspace.js";
import { mergerateJson } from "../support/cli.js";
import { baselinedTask, testMachine } from "../support/machine.js";
import { inStore } from "../support/mined.js";
import { testRepository } from "../support/repository.js";

const ci = (steps, env = {}) => ({
  ".github/workflows/ci.yml": JSON.stringify({
    on: "push",
    jobs: { test: { env, steps: steps.map((run) => ({ run })) } },
  }),
});

/** A fix and its test, which also asserts `needs`. */
const change = (name, needs) => ({
  [`${name}.js`]: "module.exports = 1;\n",
  [`${name}.test.js`]: `const fs = require("node:fs");
require("node:test")("${name}", () => require("node:assert")(require("./${name}.js") === 1 && ${needs}));\n`,
});

async function mined(repo, ...commits) {
  const { rejected } = await mergerateJson(repo, ["mine", ...commits]);
  const tasks = inStore(repo, (store) => store.tasks.all());
  return commits.map((commit) => [...tasks, ...rejected].find((one) => one.commit === commit));
}

const commands = ({ recipe }) => recipe.setup?.map(({ command }) => command);

test("a task keeps the steps that it needs, and nothing that CI states can lose it", async () => {
  await using repo = testRepository();
  repo.commit("Start", {
    "write.js": 'require("node:fs").writeFileSync(process.argv[2], "");\n',
    "look.js": 'console.log("All is well.");\n',
    Makefile: "build:\n\tnode write.js built\n",
    ...ci(["node look.js", "node absent.js", "node write.js made", "make build", "node --test"], {
      MODE: "ci",
    }),
  });
  const [plain, building, hostile, unguessable] = await mined(
    repo,
    repo.commit("Add a", change("a", 'fs.existsSync("made") && process.env.MODE === "ci"')),
    repo.commit("Add b", change("b", 'fs.existsSync("built")')),
    repo.commit("Add c", change("c", "!process.env.MODE")),
    repo.commit("Add d", {
      ...change("d", 'fs.existsSync("seeded")'),
      "seed.js": 'require("node:fs").writeFileSync("seeded", "");\n',
      ...ci(["node seed.js", "node --test"]),
    }),
  );
  expect(commands(plain)).toEqual(["node write.js made"]);
  expect(commands(building)).toEqual(["node write.js made", "node write.js built"]);
  expect([commands(hostile), hostile.recipe.env]).toEqual([undefined, {}]);
  expect(unguessable.reason).toBe("fails-after");
});

test("tests that another job runs with a service must keep passing too", async () => {
  await using repo = testRepository();
  const jobs = {
    web: { steps: [{ run: "node --test web" }] },
    server: {
      services: { cache: { image: "redis", ports: ["6390:6379"] } },
      steps: [{ run: "redis-cli -p 6390 set seeded yes" }, { run: "node --test server" }],
    },
  };
  repo.commit("Start", {
    ".github/workflows/ci.yml": JSON.stringify({ on: "push", jobs }),
    "server/cache.test.js": `require("node:test")("cache", () => require("node:child_process").execSync("redis-cli -p 6390 get seeded | grep yes"));\n`,
  });
  const files = Object.entries(change("a", "true")).map(([name, text]) => [`web/${name}`, text]);
  const [task] = await mined(repo, repo.commit("Add a", Object.fromEntries(files)));
  expect(task.recipe.services).toEqual({});
  await using machine = await testMachine(repo);
  expect((await baselinedTask(repo, machine)).passToPass).toEqual(["server/cache.test.js > cache"]);
});

test("`setup` follows every start of a service of the user's own, and what it writes is no agent's work", async () => {
  await using repo = testRepository();
  const settings = {
    services: { store: { start: 'ln -sfn "$SERVICE_DIR" /tmp/store', ready: "test -L /tmp/store" } },
    setup: "touch /tmp/store/table\ndate +%N > stamp",
  };
  repo.commit("Start", { "mergerate.yaml": JSON.stringify(settings) });
  const [task] = await mined(repo, repo.commit("Add a", change("a", 'fs.existsSync("/tmp/store/table")')));
  expect(task.failToPass).toHaveLength(1);

  await using machine = await testMachine(repo);
  await using workspace = await prepareWorkspace(task, machine);
  {
    await using box = await machine.sandbox.open({
      ...workspace,
      network: { mode: "none" },
      limits: machine.limits,
    });
    await workspace.setUp(box);
    const argv = ["sh", "-c", "test -e /tmp/store/table && touch work"];
    await box.run({ argv, cwd: "/workspace", services: workspace.services, timeoutSeconds: 200 });
  }
  expect((await workspace.capture()).patch.toString().match(/^diff.*/gm)).toEqual([
    "diff --git a/work b/work",
  ]);
});

test("Django's tests run under the project's own runner, and pytest's on its workers", async () => {
  await using repo = testRepository();
  const djangoTest = `import os
from django.test import SimpleTestCase
import shop

class Shop(SimpleTestCase):
    def test_a(self):
        self.assertTrue(shop.a and os.environ["OWN_RUNNER"])
`;
  repo.commit("Start", {
    "requirements.txt": "django<5\npytest\npytest-xdist\n",
    "site/manage.py": "import django.core.management as m\nm.execute_from_command_line()\n",
    "site/ci.py": 'TEST_RUNNER = "own.Own"\n',
    "site/own.py": `import os
from django.test.runner import DiscoverRunner
class Own(DiscoverRunner):
    def setup_test_environment(self):
        os.environ["OWN_RUNNER"] = "1"
        super().setup_test_environment()
`,
    "site/shop/__init__.py": "",
    ...ci(["cd site && python manage.py test --settings ci"]),
  });
  const [django, pytest] = await mined(
    repo,
    repo.commit("Add a", { "site/shop/__init__.py": "a = 1\n", "site/shop/test_a.py": djangoTest }),
    repo.commit("Add b", {
      "site/shop/__init__.py": "a = b = 1\n",
      "site/shop/test_b.py":
        'import os, shop\ndef test_b():\n    assert shop.b and os.environ["PYTEST_XDIST_WORKER"]\n',
      ...ci(["cd site && pytest -n 1"]),
    }),
  );
  expect(django.failToPass).toEqual(["shop.test_a.Shop > test_a"]);
  expect(pytest.failToPass).toEqual(["shop.test_b > test_b"]);
});
