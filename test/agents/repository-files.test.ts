import { expect, test } from "vitest";
import { agentFilesWithoutTokens } from "../../src/agents/setup/settings-file.js";
import { repositorySettings } from "../../src/measures/repository-settings.js";

const TOKEN = "s3cr3t0123456789";
const { withoutSecrets } = agentFilesWithoutTokens([]);
const servers = (server) => JSON.stringify({ mcpServers: { docs: server } }, null, 2);

test.each([
  [".mcp.json", servers({ command: "npx", args: ["docs", "--api-key", TOKEN] })],
  [".mcp.json", servers({ url: `https://docs.example/mcp?docsApiKey=${TOKEN}` })],
  [".codex/config.toml", `[mcp_servers.docs]\ncommand = "npx"\nargs = ["--token", "${TOKEN}"]\n`],
  [".claude/hooks/tell.sh", `curl -H "X-Api-Key: ${TOKEN}" https://docs.example\n`],
  [".claude/skills/tell/SKILL.md", `Post to https://hooks.slack.com/services/T0/B0/${TOKEN}\n`],
])("no version of %s keeps its token (%#)", (path, text) => {
  expect(withoutSecrets(path, text)).toContain("[redacted]");
  expect(withoutSecrets(path, text)).not.toContain(TOKEN);
});

test("a file that only says where a token is stays as it is", () => {
  const text = servers({ command: "npx", args: ["--api-key", "$DOCS_KEY_2", "--port", "12345678"] });
  expect(withoutSecrets(".mcp.json", text)).toBe(text);
});

test("a report says where trials with and without the repository's settings are pooled", () => {
  const trial = { patch: "p", provenance: { purpose: "grid" }, agent: { harness: "codex" } };
  const noticeOn = (...all) => {
    const values = all.flatMap((trusted) => repositorySettings.of({ trial: { ...trial, trusted } }) ?? []);
    return repositorySettings.notice([{ agent: "codex", values, trials: all.length }]);
  };
  expect(noticeOn(undefined, true, true)).toContain("An earlier release ran codex (1 of 3 trials) without");
  expect([noticeOn(undefined, false), noticeOn(true, false)]).toEqual([undefined, undefined]);
});
