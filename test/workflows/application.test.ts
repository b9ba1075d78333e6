// needs: sandbox, agents, postgres

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readTranscript } from "../../src/domain/transcript.js";
import { AGENTS_PATH } from "../support/agents.js";
import { mergerateJson } from "../support/cli.js";
import { inStore } from "../support/mined.js";
import { modelServer, runsCommands } from "../support/model-server.js";
import { testRepository } from "../support/repository.js";

const WORKFLOW = `on: [pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    env:
      DATABASE_URL: postgres://shop:pw@localhost:5433/shop_test
    services:
      db:
        image: postgres
        env: { POSTGRES_USER: shop, POSTGRES_PASSWORD: pw, POSTGRES_DB: shop_test }
        ports: ["5433:5432"]
    steps:
      - uses: actions/checkout@v5
      - run: sudo apt-get install -y postgresql-client
      - run: node tools/only-in-ci.js
      - run: ./tools/prepare.sh
      - run: npm test
      - run: npm publish
`;

const PREPARE = `#!/bin/sh
mkdir generated
for file in migrations/*.sql; do psql "$DATABASE_URL" -q -f "$file"; done
psql "$DATABASE_URL" -Atc "select now(), column_name from information_schema.columns where table_name = 'orders'" > generated/columns.txt
`;

const APPLICATION = {
  ".github/workflows/ci.yml": WORKFLOW,
  "package.json": JSON.stringify({ name: "shop", scripts: { test: "node --test" } }),
  "tools/prepare.sh": PREPARE,
  "tools/only-in-ci.js": "process.exit(1);\n",
  "migrations/1.sql": "create table orders (id int primary key, total int);\n",
  "sql.js":
    'module.exports = (text) => require("node:child_process").execFileSync("psql", [process.env.DATABASE_URL, "-Atqc", text]).toString().trim();\n',
  "orders.js":
    'exports.add = (id) => require("./sql.js")("insert into orders values (" + id + ", 10) returning total");\n',
  // The same key every time, so this fails if one run's rows reach the next.
  "test/add.test.js":
    'require("node:test")("an order is stored", () => require("node:assert").equal(require("../orders.js").add(1), "10"));\n',
};

const NEW_CODE = (column) =>
  `exports.owed = () => require("./sql.js")("select sum(total - ${column}) from orders where id = 2");\n`;

test("plain mergerate takes an application with a database to a report, and its agents run its tests", async () => {
  await using repo = testRepository();
  repo.commit("Start", APPLICATION);
  repo.commit("Add orders.owed(), which takes a rebate of 3 off each order's total", {
    "migrations/2.sql": "alter table orders add rebate_of_the_human int default 3;\n",
    "orders.js": APPLICATION["orders.js"] + NEW_CODE("rebate_of_the_human"),
    "test/owed.test.js":
      'const orders = require("../orders.js");\nrequire("node:test")("owed", () => { orders.add(2); require("node:assert").equal(orders.owed(), "7"); });\n',
  });
  const look = `npm test; cat generated/columns.txt; psql "$DATABASE_URL" -c '\\d orders'`;
  const code = `echo '${NEW_CODE("cut").trim()}' >> orders.js`;
  const whole = runsCommands(
    look,
    `${code}; echo 'alter table orders add cut int default 3;' > migrations/9.sql; sh tools/prepare.sh`,
  );
  // The agent's own database is no part of its patch.
  const byHand = runsCommands(
    look,
    `${code}; psql "$DATABASE_URL" -c 'alter table orders add cut int default 3'`,
  );
  await using server = await modelServer((call) => (call.protocol === "messages" ? whole : byHand)(call));
  const env = { ...server.env, PATH: AGENTS_PATH };
  const agents = ["--agent", "claude-code:claude-opus-5", "--agent", "codex:gpt-5.5"];

  const { report } = await mergerateJson(repo, agents, { env });
  expect(report.systems).toMatchObject([
    { name: "claude-code:claude-opus-5", score: 1 },
    { name: "codex:gpt-5.5", score: 0 },
  ]);
  const [task] = inStore(repo, (store) => store.tasks.all());
  expect(task.recipe.setup.map(({ command }) => command.split(" ")[0])).toEqual(["mkdir", "for", "psql"]);
  expect(task.passToPass).toEqual([expect.stringContaining("an order is stored")]);

  for (const agent of report.systems) {
    const { trials } = await mergerateJson(repo, ["tasks", "show", task.id, "--agent", agent.harness]);
    const seen = JSON.stringify(readTranscript(readFileSync(trials[0].log, "utf8")).steps);
    expect(seen).toMatch(/pass 1.*fail 0.*\|total/);
    expect(seen).not.toContain("rebate_of_the_human");
    expect(trials[0].patch).toContain("orders.js");
    expect(trials[0].patch).not.toContain("generated/");
  }
});
