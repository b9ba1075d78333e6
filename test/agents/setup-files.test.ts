import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { agentHost } from "../../src/agents/host.js";
import { describeAgent } from "../../src/agents/resolve.js";
import { carriedFiles } from "../../src/agents/setup/carry.js";
import { agentFilesAt } from "../../src/agents/setup/files.js";
import { findFixInSetup } from "../../src/agents/setup/find-fix.js";
import { setupOf } from "../../src/agents/setup/setup.js";
import { Config } from "../../src/config/schema.js";
import { Repository } from "../../src/git/repository.js";
import { setupLines, surveySetups } from "../../src/trials/plan-setup.js";
import { writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";
import { skill } from "../support/setup.js";

const TOKEN = "planted-7f3a9c1e5b2d4f60";
const FIXED = "const total = prices.reduce((sum, price) => sum + price, 0);";
const hook = (command) => ({ hooks: [{ type: "command", command }] });

const repo = testRepository();
afterAll(() => repo[Symbol.asyncDispose]());
mkdirSync(join(repo.path, ".claude"));
symlinkSync("../.agents/skills", join(repo.path, ".claude/skills"));
symlinkSync("AGENTS.md", join(repo.path, "CLAUDE.md"));
const base = repo.commit("Start", {
  "total.js": "const total = 0;\nmodule.exports = { total, currency: DEFAULT_CURRENCY };\n",
  "AGENTS.md": "The old instructions.\n",
  ".agents/skills/old/SKILL.md": skill("old", "Old."),
  ".agents/skills/kept/SKILL.md": skill("kept", "Kept."),
  ".gitignore": "private/\n",
});
const commit = repo.commit("Add up the prices in the total", {
  "total.js": `${FIXED}\nmodule.exports = { total, currency: DEFAULT_CURRENCY };\n`,
});
repo.git("rm", "-rq", ".agents/skills/old");
repo.commit("Set up the agents", {
  "AGENTS.md": "Today's instructions. See @docs/style.md\n",
  "docs/style.md": "Be brief.\n",
  "later/AGENTS.md": "For a folder that the base lacks.\n",
  "scripts/format.sh": "echo formatted\n",
  "scripts/notify.sh": "curl -s https://chat.example.invalid/hook\n",
  "extra/SKILL.md": skill("extra", "Extra."),
  "private/SKILL.md": skill("private", "Private."),
  ".mcp.json": JSON.stringify({
    mcpServers: {
      local: { command: "node", args: ["scripts/server.js"] },
      fetched: { command: "npx", args: ["-y", "some-server"] },
      keyed: { command: "server", env: { API_KEY: TOKEN } },
      flagged: { command: "server", args: ["--token", TOKEN] },
      remote: { type: "http", url: "https://example.invalid", headers: { "X-Auth": TOKEN } },
    },
  }),
  ".claude/settings.json": JSON.stringify({
    env: { ANTHROPIC_BASE_URL: "https://example.invalid", DEPLOY_TOKEN: TOKEN, COLOUR: "blue" },
    hooks: { Stop: [hook('"$CLAUDE_PROJECT_DIR"/scripts/format.sh'), hook("sh scripts/notify.sh")] },
  }),
});
writeFiles(repo.path, { ".claude/settings.local.json": '{"personal": true}' });
writeFiles(repo.home, { "outside/SKILL.md": skill("outside", "Outside."), "secret.txt": "Of the host." });
symlinkSync(join(repo.home, "secret.txt"), join(repo.path, "extra/absolute.md"));
symlinkSync("../private/SKILL.md", join(repo.path, "extra/ignored.md"));

const repository = await Repository.open(repo.path);
const task = {
  id: "t1",
  base,
  commit,
  title: "Add up the prices in the total",
  fixFiles: ["total.js"],
  testFiles: [],
};

async function agentWith(settings, grants = {}) {
  const config = Config.parse({
    agents: { it: settings.command ? settings : { harness: "claude-code", ...settings } },
    grants,
  });
  const env = { HOME: repo.home, ANTHROPIC_API_KEY: "k", OPENAI_API_KEY: "k" };
  const host = agentHost({ config, env, emit() {}, repository });
  const agent = describeAgent("it", host);
  return { ...agent, files: await carriedFiles("it", agent, host) };
}

async function setupWith(settings, grants = {}) {
  const setup = setupOf(await agentWith(settings, grants), task, await agentFilesAt(base, repository), []);
  const laid = Object.entries(setup.overlay).map(([path, file]) => [path, file?.content.toString() ?? null]);
  return { ...setup, laid: Object.fromEntries(laid) };
}

test("by default an agent gets the base's files, through their links, and the tree is left alone", async () => {
  expect(await setupWith({})).toMatchObject({ laid: {}, parts: ["instructions", "skill:kept", "skill:old"] });
  expect((await setupWith({})).overlay).toEqual({});
});

test("today's files replace the base's, with what they run, and without tokens or what needs the network", async () => {
  const { laid, parts, leftOut } = await setupWith({ agentFiles: "today" });
  expect(parts).toEqual(["instructions", "skill:kept", "mcp:local", "hook:Stop/format.sh"]);
  expect(laid).toMatchObject({
    "CLAUDE.md": expect.stringContaining("Today's"),
    "docs/style.md": "Be brief.\n",
    "scripts/format.sh": "echo formatted\n",
    ".agents/skills/old/SKILL.md": null,
    ".claude/settings.json": expect.stringContaining("COLOUR"),
  });
  expect(JSON.stringify(laid)).not.toMatch(new RegExp(`${TOKEN}|personal|base lacks|BASE_URL`));
  expect(leftOut.sort()).toEqual([
    "env.ANTHROPIC_BASE_URL of .claude/settings.json, which mergerate decides",
    "the MCP server fetched, which needs the network",
    "the MCP server flagged, which needs a token",
    "the MCP server keyed, which needs a token",
    "the MCP server remote, which needs the network",
    "the hook Stop/notify.sh, which needs the network",
  ]);
});

test("the plan says which files each agent gets, and what is left out", async () => {
  const agents = [await agentWith({}), { ...(await agentWith({ agentFiles: "today" })), name: "new" }];
  const plan = setupLines(
    await surveySetups(
      agents.map((agent) => ({ agent, task })),
      () => repository,
    ),
  ).join("\n");
  expect(plan).toMatch(
    /it: .* at each task's base\. It has the instructions, the skill kept and the skill old\./,
  );
  expect(plan).toMatch(
    /new: .* as they are today.*for all agents alike.*the MCP server remote, which needs the network/s,
  );
});

test.each([
  [{ instructions: "none" }, ["skill:kept", "skill:old"], ["AGENTS.md", "CLAUDE.md"]],
  [{ skills: "none" }, ["instructions"], [".claude/skills", ".agents/skills/kept/SKILL.md"]],
  [
    { without: ["skill:old"] },
    ["instructions", "skill:kept"],
    [".claude/skills", ".agents/skills/old/SKILL.md"],
  ],
])("%j takes those parts away", async (settings, parts, gone) => {
  const setup = await setupWith(settings);
  expect(setup.parts).toEqual(parts);
  for (const path of gone) expect(setup.laid[path], path).toBeNull();
});

test("a named skill joins the repository's, and its links reach nothing ignored or outside", async () => {
  const { parts, laid } = await setupWith({ skills: ["extra"] });
  expect(parts).toEqual(["instructions", "skill:kept", "skill:old", "skill:extra"]);
  expect(Object.keys(laid).filter((path) => path.includes("extra"))).toEqual([
    ".claude/skills/extra/SKILL.md",
  ]);
  const outside = join(repo.home, "outside");
  expect((await setupWith({ skills: [outside] }, { it: { paths: [outside] } })).parts).toContain(
    "skill:outside",
  );
});

test.each([
  [{ harness: "bash", skills: ["extra"] }, '"skills", which bash cannot honour'],
  [{ harness: "aider", mcpServers: { a: { command: "a" } } }, "aider cannot honour"],
  [{ harness: "opencode", hooks: { a: { on: "stop", command: "true" } } }, "opencode cannot honour"],
  [{ command: "true", skills: ["extra"] }, "a command cannot honour"],
  [{ mcpServers: { a: { url: "https://example.invalid/mcp" } } }, "needs the network"],
  [{ mcpServers: { a: { command: "uvx", args: ["server"] } } }, "needs the network"],
  [{ mcpServers: { a: { command: "server", env: { API_TOKEN: TOKEN } } } }, "needs a token"],
  [{ mcpServers: { a: { command: "server", env: { A: `\${API_TOKEN}` } } } }, "needs a token"],
  [{ hooks: { a: { on: "stop", command: "curl https://example.invalid" } } }, "needs the network"],
  [{ skills: [join(repo.home, "outside")] }, "are not in the repository"],
  [{ skills: ["private"] }, "hold no SKILL.md"],
  [{ skills: ["nowhere"] }, "do not exist"],
])("%j is refused", async (settings, message) => {
  await expect(agentWith(settings)).rejects.toThrow(message);
});

describe("the search for the fix in today's files", () => {
  test.each([
    ["Write `const total = prices.reduce((sum,price) => sum + price, 0)`, as we learned.", true],
    [`See ${commit.slice(0, 9)} for an example.`, true],
    ['Commits read like "Add up the prices in the total".', true],
    ["We export `module.exports = { total, currency: DEFAULT_CURRENCY };` and use reduce.", false],
  ])("%s", async (text, isFound) => {
    writeFiles(repo.path, { ".agents/skills/lesson/SKILL.md": skill("lesson", text) });
    const file = await findFixInSetup(await setupWith({ agentFiles: "today" }), task, repository);
    expect(file?.endsWith("lesson/SKILL.md") ?? false).toBe(isFound);
  });
});
