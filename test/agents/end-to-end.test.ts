// needs: sandbox, agents

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addTokens } from "../../src/domain/usage.js";
import { AGENTS_PATH, FIX } from "../support/agents.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { modelServer, runsCommands, TEST_KEY } from "../support/model-server.js";
import { testRepository } from "../support/repository.js";

const AGENTS = ["claude-code:claude-opus-5", "codex:gpt-5.5"];

const testOf = (name, expected) =>
  `require("node:test")("${name}", () => require("node:assert").equal(require("../${name}.js")(2, 3), ${expected}));\n`;

test("the real Claude Code and Codex each resolve one mined task and fail another", async () => {
  await using repo = testRepository();
  repo.commit("Start", {
    "package.json": JSON.stringify({ name: "arithmetic", scripts: { test: "node --test" } }),
    "sum.js": "module.exports = (a, b) => a - b;\n",
    "product.js": "module.exports = (a, b) => a / b;\n",
    "test/loads.test.js": 'require("node:test")("loads", () => void require("../sum.js"));\n',
  });
  const sum = repo.commit("Make sum add its arguments, where it subtracted them", {
    "sum.js": "module.exports = (a, b) => a + b;\n",
    "test/sum.test.js": testOf("sum", 5),
  });
  repo.commit("Make product multiply its arguments, where it divided them", {
    "product.js": "module.exports = (a, b) => a * b;\n",
    "test/product.test.js": testOf("product", 6),
  });
  const wrong = runsCommands("sed -i 's|a / b|a ** b|' product.js");
  const right = runsCommands("cat sum.js", FIX);
  await using server = await modelServer((call) =>
    (call.raw.includes("Make product multiply") ? wrong : right)(call),
  );
  const options = { env: { ...server.env, PATH: AGENTS_PATH } };

  const { tasks } = await mergerateJson(repo, ["mine"], options);
  const solved = tasks.find(({ commit }) => commit === sum).id;
  const { trials } = await mergerateJson(
    repo,
    ["run", ...AGENTS.flatMap((name) => ["--agent", name])],
    options,
  );
  expect(trials).toHaveLength(4);
  for (const { task, outcome } of trials) expect(outcome).toBe(task === solved ? "resolved" : "unresolved");

  const shown = await Promise.all(tasks.map(({ id }) => mergerateJson(repo, ["tasks", "show", id])));
  const stored = shown.flatMap((details) => details.trials);
  expect(stored.map(({ usage }) => usage.tokens).reduce(addTokens)).toEqual(server.served);
  for (const path of [...stored.map(({ log }) => log), join(repo.path, ".mergerate", "store.db")])
    expect(readFileSync(path, "latin1")).not.toContain(TEST_KEY);

  const { stdout } = await mergerate(repo, ["tasks", "show", solved, "--transcripts"]);
  const steps =
    /Step 1: [^=]*?.*?> Make sum add.*?\$ cat sum\.js\n.*?\| module\.exports = \(a, b\) => a - b;.*?Step 3: .*?Done\./gs;
  expect(stdout.match(steps)).toHaveLength(2);
});
