// needs: sandbox, python, postgres, redis

import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { commitOneFix } from "../support/changes.js";
import { cleanEnvironment, mergerate, mergerateJson } from "../support/cli.js";
import { testTool, writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";

const POSTGRES = join("/usr/lib/postgresql", readdirSync("/usr/lib/postgresql")[0], "bin");

const postgres = {
  start: `${POSTGRES}/initdb --no-sync -A trust -U shop -D "$SERVICE_DIR" && exec ${POSTGRES}/postgres -F -D "$SERVICE_DIR" -k "$SERVICE_DIR"`,
  ready: `${POSTGRES}/pg_isready -h localhost`,
};

// Every test and agent creates the same table on the same port, which fails in a database that is shared.
const python = (expression) =>
  `def total(connection):\n    return connection.run("SELECT ${expression} FROM orders")[0][0]\n`;
const PYTHON_TEST = `import os
import pg8000.native
from shop import total


def test_no_orders():
    connection = pg8000.native.Connection(os.environ["PGUSER"], host=os.environ["PGHOST"], database="postgres")
    connection.run("CREATE TABLE orders (amount int)")
    assert total(connection) == 0
`;
const javascript = (expression) => `exports.query = "SELECT ${expression} AS value FROM orders";\n`;
const JAVASCRIPT_TEST = `const assert = require("node:assert");
const { test } = require("node:test");
const { Client } = require("pg");

test("counts no orders", async (t) => {
  const client = new Client({ database: "postgres" });
  await client.connect();
  t.after(() => client.end());
  await client.query("CREATE TABLE orders (amount int)");
  assert.equal((await client.query(require("queries").query)).rows[0].value, "0");
});
`;

const AGENT = `${POSTGRES}/psql -d postgres -c "CREATE TABLE orders (amount int)" && sleep 2 &&
  sed -i 's/sum(amount)/coalesce(sum(amount), 0)/' services/api/shop.py packages/queries/index.js`;

function monorepo() {
  const repo = testRepository();
  writeFiles(repo.path, {
    ".gitignore": "node_modules\n.venv\n",
    ".env.test": "# for tests alone\nPGUSER=shop\n",
    "package.json": JSON.stringify({ name: "shop", private: true, packageManager: "pnpm@9.15.9" }),
    "pnpm-workspace.yaml": "packages: [packages/*]\n",
    "packages/queries/package.json": JSON.stringify({ name: "queries", version: "1.0.0" }),
    "packages/queries/index.js": javascript("sum(amount)"),
    "packages/web/package.json": JSON.stringify({
      name: "web",
      scripts: { test: "node --test" },
      dependencies: { pg: "8.13.1", queries: "workspace:*" },
    }),
    "pyproject.toml":
      '[tool.uv.workspace]\nmembers = ["services/*"]\n[dependency-groups]\ndev = ["pytest"]\n',
    "services/api/pyproject.toml":
      '[project]\nname = "shop"\nversion = "1.0"\nrequires-python = ">=3.10"\ndependencies = ["pg8000"]\n',
    "services/api/shop.py": python("sum(amount)"),
  });
  const options = { cwd: repo.path, env: cleanEnvironment(repo.home), stdio: "pipe" };
  execFileSync(testTool("python-lockers", "bin", "uv"), ["lock"], options);
  execFileSync("npx", ["--yes", "pnpm@9.15.9", "install", "--lockfile-only"], options);
  repo.commit("Start the shop");
  repo.commit("The total of no orders is null in the API, and should be 0", {
    "services/api/shop.py": python("coalesce(sum(amount), 0)"),
    "services/api/tests/test_total.py": PYTHON_TEST,
  });
  repo.commit("The total of no orders is null on the web, and should be 0", {
    "packages/queries/index.js": javascript("coalesce(sum(amount), 0)"),
    "packages/web/test/total.test.js": JAVASCRIPT_TEST,
  });
  return repo;
}

test("a pnpm and uv monorepo whose tests need PostgreSQL is mined, and runs two trials at once", async () => {
  await using repo = monorepo();
  const settings = {
    env: { PGHOST: "localhost" },
    envFile: ".env.test",
    services: { postgres },
    agents: { fixer: { command: AGENT } },
  };
  writeFiles(repo.path, { "mergerate.yaml": stringify(settings) });

  const mined = await mergerateJson(repo, ["mine"]);
  expect(mined.tasks.map(({ failToPass }) => failToPass)).toEqual([
    [expect.stringContaining("counts no orders")],
    [expect.stringContaining("test_no_orders")],
  ]);
  const { trials } = await mergerateJson(repo, ["run", "--agent", "fixer", "--parallel", "2"]);
  expect(trials.map(({ outcome }) => outcome)).toEqual(["resolved", "resolved"]);
});

test("a service that does not start, and an envFile that is not committed, are named", async () => {
  await using repo = testRepository();
  commitOneFix(repo, "One is zero");
  writeFiles(repo.path, {
    "mergerate.yaml": stringify({ services: { cache: { start: "echo no licence; false", ready: "false" } } }),
  });
  const { stdout, stderr } = await mergerate(repo, ["mine"]);
  expect(stdout + stderr).toMatch(/service "cache" did not become ready:\s+no licence/);

  writeFiles(repo.path, { "mergerate.yaml": "envFile: .env\n", ".env": "TOKEN=real\n" });
  expect(await mergerate(repo, ["mine"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('".env", which is not a committed file'),
  });
});
