// Someone who follows the docs: their repository, their shell, and scripted servers for all that they call.
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { quote } from "shell-quote";
import { Cleanup } from "../../src/running/cleanup.js";
import { AGENTS_PATH } from "../support/agents.js";
import { CLI, cleanEnvironment, mergerateJson } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { commit, githubServer, pullRequest, TOKEN } from "../support/github.js";
import { copyOf } from "../support/mined.js";
import { modelServer, runsCommands, TEST_KEY } from "../support/model-server.js";
import { freePort, redisServer } from "../support/redis.js";
import { testRepository } from "../support/repository.js";
import { INPUTS } from "./inputs.js";

const REQUEST = {
  P: "The total is wrong for an empty cart",
  R: "To reproduce, call `total([])`.",
  D: "An empty cart should have a total of 0.",
};

const AGENTS = {
  ours: { harness: "bash", model: "claude-sonnet-5-5", instructions: "docs/ours.md" },
  opus: { harness: "bash", model: "claude-opus-5" },
  current: { harness: "bash", model: "claude-sonnet-4-5" },
  next: { harness: "bash", model: "claude-sonnet-5-5" },
};

/** A history of two fixes, with the tag, the folder and the agents that the docs name. */
export function readersRepository() {
  const repo = testRepository();
  repo.git("config", "user.name", "First Reviewer");
  const carts = ["retail", "trade"];
  const total = (empty) => `module.exports = (prices) => (prices.length > 0 ? prices[0] : ${empty});\n`;
  repo.commit("Start", {
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    ...Object.fromEntries(carts.map((cart) => [`packages/api/${cart}.js`, total("NaN")])),
  });
  repo.git("tag", "v2.0");
  for (const cart of carts) {
    repo.commit(Object.values(REQUEST).join("\n\n"), {
      [`packages/api/${cart}.js`]: total(0),
      [`packages/api/${cart}.test.js`]: `require("node:test")("${cart}", () => require("node:assert").equal(require("./${cart}.js")([]), 0));\n`,
    });
  }
  writeFiles(repo.path, {
    "mergerate.yaml": JSON.stringify({ agents: AGENTS }),
    "docs/ours.md": "Be brief.\n",
  });
  return repo;
}

/** A copy in which the tasks are mined, and two agents have tried them. */
export async function afterFirstRun(repo) {
  const copy = copyOf(repo);
  await using models = await modelServer(scriptedModel);
  await mergerateJson(copy, ["mine"]);
  await mergerateJson(copy, ["run", "--agent", "opus", "current"], { env: models.env });
  return copy;
}

/** Solves the tasks for an agent, and fills in the form that `requests build` sends. */
function scriptedModel(request) {
  if (request.raw.includes("addressesTheJudge"))
    return { text: '{"reasons": ["It mends the fault."], "addressesTheJudge": false, "verdict": "clean"}' };
  const [tool] = request.tools.length === 1 ? (request.body.tools ?? []) : [];
  const form = tool?.input_schema?.properties ?? request.body.output_config?.format?.schema?.properties;
  if (!form || form.command) return runsCommands("sed -i s/NaN/0/ packages/api/*.js")(request);
  const labels = Object.keys(REQUEST).map((field, at) => ({ span: at + 1, field }));
  const answers = Object.keys(form).map((key) => [key, REQUEST[key] ?? { reason: "It does.", passed: true }]);
  const input = form.labels ? { type: "bug", labels } : Object.fromEntries(answers);
  return tool ? { call: { name: tool.name, input } } : { text: JSON.stringify(input) };
}

/** A shell in a copy of the repository. What one command exports, the next sees. */
export async function openShell(original) {
  await using opened = new Cleanup();
  const repo = opened.use(copyOf(original));
  const models = opened.use(await modelServer(scriptedModel));
  const pulls = [pullRequest(1, "copilot-swe-agent[bot]", [commit("Copilot", 9)])];
  const github = opened.use(await githubServer({ pulls }));
  const redis = opened.use(await redisServer());
  repo.git("remote", "add", "origin", `${github.url}/acme/widgets.git`);

  // The reader accepts every plan.
  const launcher = `#!/bin/sh\nexec ${quote([process.execPath, CLI])} --yes "$@"\n`;
  writeFiles(repo.home, { "bin/mergerate": launcher, exports: "" });
  chmodSync(join(repo.home, "bin/mergerate"), 0o755);
  const env = cleanEnvironment(repo.home, {
    ...models.env,
    ...github.env,
    PATH: `${join(repo.home, "bin")}:${AGENTS_PATH}`,
    RUNNER_TEMP: repo.home,
  });

  /** What the docs leave for the reader to fill in, and the servers that stand in for the reader's own. */
  const blanks = [
    ["6380", String(await freePort())],
    ["~/your/repository", "."],
    ["3f2a9c1", repo.git("rev-parse", "--short", "HEAD")],
    ["_API_KEY=...", `_API_KEY=${TEST_KEY}`],
    ["$(gh auth token)", TOKEN],
    ["redis://localhost:6379", redis.url],
    ["REDIS_PASSWORD=...", `REDIS_PASSWORD="$(sed -n 's/^requirepass //p' redis.conf)"`],
    ["queue.internal", "localhost"],
    ["redis-server redis.conf", "redis-server redis.conf --bind 127.0.0.1"],
  ];

  async function makeInputs(command) {
    for (const [name, make] of Object.entries(INPUTS)) {
      const isRead = command
        .split(/\s+/)
        .some((word, at, words) => word === name && words[at - 1] !== "--out");
      if (!isRead || existsSync(join(repo.path, name))) continue;
      const content = await make(repo);
      if (typeof content === "string" || Buffer.isBuffer(content)) writeFiles(repo.path, { [name]: content });
      else writeFiles(join(repo.path, name), content);
    }
  }

  function bash(script) {
    const filledIn = blanks.reduce((text, [blank, value]) => text.replaceAll(blank, () => value), script);
    return execa("bash", ["-e", "-o", "pipefail", "-c", `source ~/exports\n${filledIn}`], {
      cwd: repo.path,
      env,
      extendEnv: false,
      input: "",
      all: true,
      reject: false,
    });
  }

  const servers = [];

  function serve(command) {
    const server = bash(`exec ${command}`);
    servers.push(server);
    return server;
  }

  /** Presses Ctrl-C in each, the last started first. */
  async function stopServers() {
    const results = [];
    for (const server of servers.splice(0).reverse()) {
      server.kill("SIGINT");
      results.push(await server);
    }
    return results;
  }

  opened.use({ [Symbol.asyncDispose]: stopServers });
  return {
    makeInputs,
    run: (command) => bash(`${command}\nexport -p > ~/exports`),
    serve,
    stopServers,
    [Symbol.asyncDispose]: opened.handOver(),
  };
}
