// needs: sandbox, agents

import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import which from "which";
import { grantsOf, installedAgents, roughTrialCost } from "../../src/agents/catalog.js";
import { partsOf } from "../../src/agents/command.js";
import { describeAgent, resolveAgent } from "../../src/agents/resolve.js";
import { expandAgents } from "../../src/agents/settings.js";
import { InputError } from "../../src/domain/errors.js";
import { FIX, trialBench } from "../support/agents.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { modelServer, runsCommands, TEST_KEY } from "../support/model-server.js";

const own = temporaryFolder();
const mine = (path) => join(own.path, path);
writeFiles(own.path, {
  "bin/my-agent": `#!/bin/sh\n${FIX}\n`,
  "bin/codex": "#!/bin/sh\necho cannot find my library >&2; exit 1\n",
  "lib/agent.sh": `${FIX}\n`,
  "careless/app/.env": `OPENAI_API_KEY=${TEST_KEY}\n`,
  "logged/agent.log": `Calling with ${TEST_KEY}\n`,
  "node_modules/packaged/package.json": '{"dependencies": {"helper": "1"}}',
  "node_modules/packaged/cli.js": "#!/usr/bin/env node\n",
  "node_modules/helper/index.js": "",
  "notes.md": "Private.",
});
for (const program of ["my-agent", "codex"]) chmodSync(mine(`bin/${program}`), 0o755);
chmodSync(mine("node_modules/packaged/cli.js"), 0o755);
symlinkSync(mine("node_modules/packaged/cli.js"), mine("bin/packaged"));
for (const program of ["git", "bwrap", "npm", "node"])
  symlinkSync(which.sync(program), mine(`bin/${program}`));

const server = await modelServer(runsCommands(FIX));
// No agent program is on this PATH but those above.
const bench = await trialBench({
  files: { "a.md": "A", "b.md": "B", ".env": "X=1" },
  env: { PATH: mine("bin") },
});
afterAll(() => Promise.all([bench, own, server].map((held) => held[Symbol.asyncDispose]())));

const ports = (agent, settings = {}) =>
  bench.ports({ agents: { it: agent }, ...settings, env: { ...server.env, ...settings.env } });

async function complaint(name, given) {
  const error = await resolveAgent(name, given).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return `${error.message} ${error.next}`;
}

describe("names", () => {
  test.each([
    ["codex:gpt-5.5", { harness: "codex", model: "gpt-5.5", provider: "openai" }],
    ["claude-code", { harness: "claude-code", model: "claude-sonnet-5-6", provider: "anthropic" }],
    ["opencode:gemini-3.8-flash", { provider: "google" }],
    ["aider:openai/claude-opus-5", { model: "claude-opus-5", provider: "openai" }],
    ["bash:local/qwen/coder:30b", { model: "qwen/coder:30b", provider: "local" }],
  ])("%s", (name, expected) => {
    expect(
      describeAgent(name, ports({}, { providers: { local: { baseUrl: server.url } } }).agents),
    ).toMatchObject(expected);
  });

  test("a matrix expands into the pairs that can work together, and says which cannot", () => {
    const matrices = {
      grid: { harnesses: ["bash", "codex"], models: ["gpt-5.5", "claude-opus-5"], effort: "high" },
    };
    const { agents } = ports({}, { matrices });
    const names = expandAgents(["grid", "nothing"], agents);
    expect(names).toEqual(["grid/bash:gpt-5.5", "grid/bash:claude-opus-5", "grid/codex:gpt-5.5", "nothing"]);
    expect(describeAgent(names[1], agents)).toMatchObject({
      harness: "bash",
      model: "claude-opus-5",
      effort: "high",
    });
    expect(bench.events.at(-1).message).toContain("codex with claude-opus-5");
  });
});

describe("what cannot run is refused before any trial, with the next step", () => {
  test.each([
    ["claude-cod", {}, /Unknown agent "claude-cod".*Did you mean "claude-code"/],
    ["toString", {}, /Unknown agent "toString"/],
    ["kodex:gpt-5.5", {}, /Unknown harness "kodex".*"codex"/],
    ["codex:", {}, /no model's name/],
    ["codex:claude-opus-5", {}, /codex cannot call "claude-opus-5"/],
    ["claude-code", {}, /"claude", which is not on PATH.*npm install --global @anthropic-ai\/claude-code/],
    ["codex", {}, /fails in the sandbox.*cannot find my library.*grants\.codex\.paths/],
    ["it", { model: "gpt-5.5" }, /nothing to run/],
    ["it", { harness: "bash", provider: "opnai" }, /Unknown provider "opnai"/],
    ["it", { harness: "claude-code", effort: "hihg" }, /"hihg".*Did you mean "high"/],
    ["it", { harness: "reference", model: "x" }, /"model", which means nothing to a control/],
    ["it", { command: "true", effort: "low" }, /"effort", which means nothing to a command/],
    ["it", { command: "true", errorPattern: "(" }, /errorPattern "\("/],
    ["it", { command: "MODE=1 my-agnet --yes" }, /"my-agnet", and no such program/],
    [
      "it",
      { command: `sh '${mine("lib/agent.sh")}'` },
      /agent\.sh", which its sandbox cannot see.*grants: \{ "it"/s,
    ],
    ["it", { harness: "bash", instructions: "none.md" }, /"none.md", do not exist/],
    ["it", { harness: "bash", instructions: ".env" }, /not a Markdown/],
    ["it", { harness: "bash", instructions: mine("notes.md") }, /grants\.it\.paths/],
  ])("%s %j", async (name, agent, message) => {
    expect(await complaint(name, ports(agent))).toMatch(message);
  });

  test.each([undefined, " ", "sk-ant-oat01-subscription"])("an Anthropic key of %j", async (key) => {
    const given = ports({}, { env: { ANTHROPIC_API_KEY: key, CLAUDE_CODE_OAUTH_TOKEN: "login" } });
    expect(await complaint("claude-code", given)).toMatch(
      /needs an API key.*ANTHROPIC_API_KEY.*subscription login/,
    );
  });

  test.each([
    [{ variables: ["OPENAI_API_KEY"] }, /provider's key/],
    [{ variables: ["HEADER"] }, /provider's key/],
    [{ paths: [mine("careless")] }, /\.env", which holds the key in/],
    [{ paths: [mine("logged")] }, /agent\.log", which holds the key in/],
    [{ variables: ["UNSET"] }, /not set/],
    [{ paths: ["~"] }, /whole HOME/],
    [{ paths: [bench.repo.path] }, /could find the fix/],
    [{ paths: [join(bench.repo.path, ".git", "HEAD")] }, /could find the fix/],
    [{ paths: ["~/.cache"] }, /could find the fix/],
  ])("a grant of %j", async (grant, message) => {
    const said = await complaint(
      "it",
      ports({ command: "true" }, { grants: { it: grant }, env: { HEADER: `Bearer ${TEST_KEY}` } }),
    );
    expect(said).toMatch(message);
    expect(said).not.toContain(TEST_KEY);
  });
});

test.each([
  ["my-agent --yes", []],
  ["# Ours\ncd . && timeout 60 my-agent", []],
  [`'${mine("bin/my-agent")}'`, []],
  [`sh '${mine("lib/agent.sh")}'`, [mine("lib")]],
])("the user's own program runs, and the plan names what it is lent: %s", async (command, paths) => {
  const given = ports({ command }, { grants: { it: { paths } } });
  expect(await bench.run("it", given)).toMatchObject({
    ending: "finished",
    diff: expect.stringContaining("a + b"),
  });
  expect(await grantsOf(await resolveAgent("it", given), given.agents)).toEqual({
    hosts: [new URL(server.url).host],
    variables: [],
    paths: paths.length > 0 ? paths : [mine("bin/my-agent")],
  });
});

test("a pinned version is installed into the cache once, and runs though PATH has none", async () => {
  const given = ports({ harness: "gemini-cli", version: "0.72.0" });
  const agent = await resolveAgent("it", given);
  expect(agent).toMatchObject({ version: "0.72.0", pinned: true });
  expect(await bench.run(agent, given)).toMatchObject({
    ending: "finished",
    diff: expect.stringContaining("a + b"),
  });
  expect(bench.events.filter(({ message }) => message?.includes("@google/gemini-cli"))).toHaveLength(1);
});

test("a token in the instructions reaches neither the request nor the store", async () => {
  writeFiles(bench.repo.path, { "careless.md": `Call the API with ${TEST_KEY}.` });
  const agent = await resolveAgent("it", ports({ harness: "bash", instructions: "careless.md" }));
  expect(agent.instructionsText).toBe("Call the API with [redacted].");
});

test("the fingerprint follows all that affects a result, and not the name or the key", async () => {
  const print = async (...args) => (await resolveAgent("it", ports(...args))).fingerprint;
  const plain = { harness: "bash", model: "gpt-5.5" };
  const script = [{ command: `sh '${mine("lib/agent.sh")}'` }, { grants: { it: { paths: [mine("lib")] } } }];
  const prints = [
    await print(plain),
    await print({ ...plain, model: "gpt-5.4" }),
    await print({ ...plain, effort: "high" }),
    await print({ ...plain, instructions: "a.md" }),
    await print({ ...plain, instructions: "b.md" }),
    await print(plain, { caps: { seconds: 60 } }),
    await print(plain, { grants: { it: { variables: ["MODE"] } }, env: { MODE: "1" } }),
    await print(plain, { grants: { it: { variables: ["MODE"] } }, env: { MODE: "2" } }),
    await print(...script),
  ];
  writeFiles(own.path, { "lib/agent.sh": `${FIX} # edited\n` });
  prints.push(await print(...script));
  expect(new Set(prints).size).toBe(prints.length);
  const renamed = await resolveAgent("bash:gpt-5.5", ports({}, { env: { OPENAI_API_KEY: "another" } }));
  expect(renamed.fingerprint).toBe(prints[0]);
});

test.each([
  ["a granted folder", "true", "lib", "lib/deep/prompt.txt"],
  ["its program's dependencies", "packaged", undefined, "node_modules/helper/index.js"],
])("the fingerprint follows every file in %s, but no log", async (_, command, granted, file) => {
  const given = ports({ command }, { grants: { it: { paths: granted ? [mine(granted)] : [] } } });
  const print = async () => (await resolveAgent("it", given)).fingerprint;
  const before = await print();
  writeFiles(own.path, { [file]: "edited" });
  const after = await print();
  writeFiles(own.path, { [`${file}.log`]: "ran" });
  expect([before === after, await print()]).toEqual([false, after]);
});

test("the catalogue lists what is installed, with a default model that has a key and a price", async () => {
  const { agents } = ports({}, { env: { ANTHROPIC_API_KEY: "", GEMINI_API_KEY: "" } });
  const installed = await installedAgents(agents);
  expect(installed.map(({ name, hasKey }) => [name, hasKey])).toEqual([
    ["codex:gpt-6.2-sol", true],
    ["bash:gpt-6.2-sol", true],
  ]);
  for (const name of ["claude-code", "codex", "gemini-cli"])
    expect(roughTrialCost(describeAgent(name, ports({}).agents), agents)).toBeGreaterThan(0);
  expect(roughTrialCost({ harness: "bash", model: "unpriced" }, agents)).toBeNull();
});

test("no command line breaks the search for its programs", async () => {
  const piece = fc.constantFrom(
    "my-agent",
    " ",
    "\n",
    "'",
    '"',
    "\\",
    "${",
    "$(",
    ")",
    ";",
    "#",
    "<<E\n",
    "*",
    "|",
  );
  const property = fc.asyncProperty(fc.array(piece), async (pieces) => {
    const { programs } = await partsOf(pieces.join(""), { PATH: mine("bin") });
    expect([...programs.keys()].filter((name) => name !== "my-agent")).toEqual([]);
  });
  await fc.assert(property, { seed: 1 });
});
