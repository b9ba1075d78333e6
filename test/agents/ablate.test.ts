// needs: sandbox, agents
import { expect, test } from "vitest";
import { AGENTS_PATH } from "../support/agents.js";
import { mergerate, mergerateJson } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { inStore, numbersRepository, SOLVE } from "../support/mined.js";
import { modelServer } from "../support/model-server.js";
import { opensSkill, SERVER, skill } from "../support/setup.js";

test("ablate finds a planted useful skill and a planted useless server, with the real Claude Code", async () => {
  await using repo = numbersRepository(9);
  const agent = { harness: "claude-code", model: "claude-sonnet-5-5" };
  const broken = { ...agent, mcpServers: { gone: { command: "node", args: ["gone.js"] } } };
  writeFiles(repo.path, {
    "mergerate.yaml": JSON.stringify({
      agents: { old: agent, it: { ...agent, agentFiles: "today" }, broken },
    }),
    ".claude/skills/numbers/SKILL.md": skill("numbers", "The trick is sed."),
    ".mcp.json": JSON.stringify({ mcpServers: { spare: { command: "node", args: ["tools/server.js"] } } }),
    "tools/server.js": SERVER,
  });
  // The model solves a task only once it has read the skill, and pays for each server's tools.
  await using server = await modelServer((request) => {
    const { raw, turn } = request;
    const usage = { input: raw.includes("mcp__spare") ? 50_000 : 10_000 };
    if (turn === 0 && raw.includes("The numbers skill")) return { ...opensSkill(request, "numbers"), usage };
    return turn === 1 && raw.includes("The trick is sed.")
      ? { shell: SOLVE, usage }
      : { text: "Done.", usage };
  });
  const options = { env: { ...server.env, PATH: AGENTS_PATH } };
  await mergerateJson(repo, ["mine"], options);

  const refusals = [
    [["ablate", "--agent", "old"], /has no instructions.*agentFiles: today/s],
    [["ablate", "--agent", "it", "--part", "skill:number"], /skill:numbers/],
    [["ablate", "--agent", "it"], /less each of 2 parts.*Plan: 27 trials.*as they are today/s],
    [["run", "--agent", "old", "broken", "--yes"], /scripted model.*"gone" did not start/s],
  ];
  for (const [args, message] of refusals) {
    const { stderr, exitCode } = await mergerate(repo, args, options);
    expect(stderr.replace(/\s+/g, " ")).toMatch(message);
    expect(exitCode).not.toBe(0);
  }
  expect(server.requests).toEqual([]);

  const { parts, uses } = await mergerateJson(repo, ["ablate", "--agent", "it"], options);
  expect(parts).toMatchObject([
    {
      part: "skill:numbers",
      verdict: "helps",
      tasks: 9,
      passRate: { with: 1, without: 0, p: expect.closeTo(0.03) },
    },
    { part: "mcp:spare", verdict: "unused", passRate: { difference: 0 }, cost: { established: true } },
  ]);
  expect(parts[1].cost.difference).toBeGreaterThan(0);
  expect(uses.map(({ name, usedIn, trials }) => [name, usedIn, trials])).toEqual([
    ["mcp:spare", 0, 9],
    ["mcp:spare/idle", 0, 9],
    ["mcp:spare/lookup", 0, 9],
    ["skill:numbers", 9, 9],
  ]);
  expect(inStore(repo, (store) => store.trials.all().filter(({ agent }) => agent.files))).toEqual([]);

  const calls = server.requests.length;
  const { stdout } = await mergerate(repo, ["ablate", "--agent", "it"], options);
  expect(stdout).toMatch(/^Keep the skill numbers\..*never used the MCP server spare in 9 trials/s);
  expect(server.requests).toHaveLength(calls);
});
