// needs: sandbox, agents
import {
  copyFileSync,
  linkSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { proveAgent } from "../../src/agents/proof.js";
import { resolveAgent } from "../../src/agents/resolve.js";
import { additionOf } from "../../src/sandbox/container/dockerfile.js";
import { locate } from "../../src/sandbox/lending/locate.js";
import { AGENTS_PATH, FIX, trialBench } from "../support/agents.js";
import { mergerate } from "../support/cli.js";
import { testTool } from "../support/folders.js";
import { modelServer, runsCommands } from "../support/model-server.js";

const KEYS = { ANTHROPIC_API_KEY: "k", OPENAI_API_KEY: "k", GEMINI_API_KEY: "k" };
const real = (program) => realpathSync(join(testTool("agents"), program));
const only = (folder) => join(folder, readdirSync(folder)[0]);
const CODEX = only(
  join(testTool("codex"), `node_modules/@openai/codex-${process.platform}-${process.arch}/vendor`),
);
const CODEX_FILES = ["bin/codex", "bin/codex-code-mode-host", "codex-path/rg", "codex-package.json"];
const OPENCODE_2 = realpathSync(join(testTool("opencode-2"), "node_modules/.bin/opencode"));

const disposals = [];
afterAll(() => Promise.all(disposals.map((bench) => bench[Symbol.asyncDispose]())));

/** A machine where `files` lie under HOME, and `~/.local/bin/NAME` leads to the first, as installers leave them. */
async function installed(name, files, repository = {}) {
  const bench = await trialBench({
    files: repository,
    env: (home) => ({ PATH: `${home}/.local/bin:${AGENTS_PATH}` }),
  });
  disposals.push(bench);
  const { home } = bench.repo;
  const link = join(home, ".local/bin", name);
  mkdirSync(dirname(link), { recursive: true });
  for (const [path, source] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    try {
      linkSync(source, join(home, path));
    } catch {
      copyFileSync(source, join(home, path));
    }
  }
  const first = join(home, Object.keys(files)[0] ?? "");
  if (first !== link && first !== home) symlinkSync(first, link);
  return { ...bench, link };
}

const release = (folder, files) =>
  Object.fromEntries(files.map((file) => [`${folder}/${file}`, join(CODEX, file)]));

async function prove(bench, name, settings = {}) {
  const ports = bench.ports({ env: KEYS, ...settings });
  await proveAgent(await resolveAgent(name, ports), {}, ports);
  return bench.events.filter(({ message }) => /scripted model/.test(message)).length;
}

test.each([
  [
    "its own installer",
    release(".codex/packages/standalone/releases/0.177.4-x86_64-unknown-linux-musl", CODEX_FILES),
  ],
  [
    "hand",
    {
      ".local/bin/codex": join(CODEX, "bin/codex"),
      ".local/bin/codex-code-mode-host": join(CODEX, "bin/codex-code-mode-host"),
    },
  ],
])("Codex, laid out by %s, has its tools, and is proved only once", async (_, files) => {
  const bench = await installed("codex", files);
  expect(await prove(bench, "codex:gpt-6.1-sol")).toBe(1);
  expect(await prove(bench, "codex:gpt-6.1-sol")).toBe(1);
});

test("Codex without its second program fails the proof, and is never scored", async () => {
  const bench = await installed("codex", release("codex", ["bin/codex"]));
  await expect(prove(bench, "codex:gpt-6.1-sol")).rejects.toThrow(/scripted model.*Code Mode is unavailable/);
  const PATH = `${dirname(bench.link)}:${dirname(process.execPath)}:/usr/bin:/bin`;
  const { stdout, exitCode } = await mergerate(bench.repo, ["doctor"], { env: { PATH } });
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/FAILED +codex:.*Code Mode.*ok +bash:/s)]);
  await using server = await modelServer(runsCommands(FIX));
  expect(await bench.run("codex:gpt-6.1-sol", bench.ports({ env: server.env }))).toMatchObject({
    ending: "error",
    detail: expect.stringContaining("Code Mode is unavailable"),
  });
});

test("Claude Code from its own installer runs, and a container gets the same version", async () => {
  const bench = await installed("claude", { ".local/share/claude/versions/2.1.358": real("claude") });
  expect(await prove(bench, "claude-code")).toBe(1);
  expect(additionOf("claude", realpathSync(bench.link)).instructions).toContain("claude-code\\@2.1.358");

  const withFlags = (...flags) => ({ agents: { it: { harness: "claude-code", flags } } });
  expect(await prove(bench, "it", withFlags("--tools", "Read,Write"))).toBe(2);
  await expect(prove(bench, "it", withFlags("--tools", "Read"))).rejects.toThrow("could not edit a file");
});

test("a program that pnpm installed is found behind its script", async () => {
  const bench = await installed("gemini", {});
  const target = `$basedir/../../../../../../../../../..${real("gemini")}`;
  const script = `#!/bin/sh\nbasedir=$(dirname "$0")\n\nif [ -x "$basedir/node" ]; then\n  exec "$basedir/node"  "${target}" "$@"\nelse\n  exec node  "${target}" "$@"\nfi\n`;
  writeFileSync(bench.link, script, { mode: 0o755 });
  expect(await locate("gemini", { PATH: dirname(bench.link) })).toBe(real("gemini"));
});

test("OpenCode 2 from its own installer takes an effort, and has no web tool", async () => {
  const bench = await installed("opencode", { ".opencode/bin/opencode": OPENCODE_2 });
  await using server = await modelServer(runsCommands(FIX));
  const agents = { it: { harness: "opencode", model: "claude-sonnet-5-5", effort: "low" } };
  const trial = await bench.run("it", bench.ports({ env: server.env, agents }));
  expect(trial).toMatchObject({ ending: "finished", diff: expect.stringContaining("a + b") });
  expect(server.requests[0].raw).toContain('"effort":"low"');
  expect(server.requests[0].tools.filter((tool) => /web/i.test(tool))).toEqual([]);
  expect(await prove(bench, "it", { agents })).toBe(1);
});

test.each(["bash:gemini-3.8-flash", "mini-swe-agent:gpt-6.1-sol"])("%s passes the proof", async (name) => {
  expect(await prove(await installed("none", {}), name)).toBe(1);
});

test("aider passes the proof, edits in pieces, sends no temperature, and ignores a committed address", async () => {
  const nowhere = "http://127.0.0.1:9";
  const bench = await installed(
    "none",
    {},
    {
      ".env": `OPENAI_API_BASE=${nowhere}\nOPENAI_BASE_URL=${nowhere}\nHTTP_PROXY=${nowhere}\n`,
      ".aider.conf.yml": `openai-api-base: ${nowhere}\nfile: sum.js\n`,
    },
  );
  const text =
    "sum.js\n```js\n<<<<<<< SEARCH\nmodule.exports = (a, b) => a - b;\n=======\nmodule.exports = (a, b) => a + b;\n>>>>>>> REPLACE\n```\n";
  await using server = await modelServer(() => ({ text }));
  const trial = await bench.run("aider:gpt-6.1-sol", bench.ports({ env: server.env }));
  expect(trial.diff.match(/^\+\w.*/gm)).toEqual(["+module.exports = (a, b) => a + b;"]);
  expect(server.requests[0].body).not.toHaveProperty("temperature");
  expect(await prove(bench, "aider:claude-sonnet-5-5")).toBe(1);
});

test("Codex asks OpenAI to shorten a full context, as in real use", async () => {
  const bench = await installed("none", {});
  await using server = await modelServer(runsCommands(FIX));
  const agents = {
    it: { harness: "codex", model: "gpt-6.1-sol", flags: ["-c", "model_auto_compact_token_limit=100"] },
  };
  await bench.run("it", bench.ports({ env: server.env, agents, caps: { steps: 2 } }));
  expect(server.requests[1].path + JSON.stringify(server.requests[1].body.input.at(-1))).toMatch(/compact/);
  expect(JSON.stringify(server.requests[1].body.input.at(-1))).not.toMatch(/summary/i);
});
