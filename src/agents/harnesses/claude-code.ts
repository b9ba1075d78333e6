import { count, parseObject } from "../../models/protocols/json.js";
import { CALL_TIMEOUT_MS, type Harness, SERVER_START_SECONDS } from "../harness.js";
import { CLAUDE_EVENTS, hookGroups } from "./hooks.js";

const HOOK_NAMES = { ...CLAUDE_EVENTS, commands: "Bash", edits: "Edit|MultiEdit|Write|NotebookEdit" };

export const claudeCode: Harness = {
  name: "claude-code",
  program: "claude",
  release: { from: "npm", name: "@anthropic-ai/claude-code" },
  apis: ["anthropic"],
  instructions: "CLAUDE.md",
  reads: {
    instructions: ["**/CLAUDE.md", "**/AGENTS.md", ".claude/rules/**"],
    skills: [".claude/skills"],
    folders: [".claude"],
    settings: [
      { path: ".mcp.json", servers: "mcpServers" },
      {
        path: ".claude/settings*.json",
        overruled: [
          "env/{ANTHROPIC_*BASE_URL,ANTHROPIC_UNIX_SOCKET,ANTHROPIC_MODEL,CLAUDE_CODE_USE_*,*_PROXY,*_proxy}",
          "{apiKeyHelper,awsAuthRefresh,awsCredentialExport,forceLoginMethod,enabledPlugins,extraKnownMarketplaces}",
        ],
        effort: ["env/CLAUDE_CODE_EFFORT_LEVEL"],
      },
    ],
  },
  takes: ["mcpServers", "hooks"],
  efforts: ["low", "medium", "high", "xhigh", "max"],

  launch: ({ request, model, effort, flags, servers, hooks, trusted, cloud }) => ({
    args: [
      "--print",
      "--output-format",
      "json",
      "--model",
      model,
      "--dangerously-skip-permissions",
      "--disallowedTools",
      "WebSearch,WebFetch",
      ...(servers.length > 0
        ? [
            "--mcp-config",
            JSON.stringify({
              mcpServers: Object.fromEntries(
                servers.map(({ name, command, args }) => [name, { command, args }]),
              ),
            }),
          ]
        : []),
      "--strict-mcp-config",
      "--settings",
      JSON.stringify({
        ...(hooks.length > 0
          ? { disableAllHooks: false, hooks: hookGroups(hooks, HOOK_NAMES) }
          : !trusted && { disableAllHooks: true }),
        sandbox: { enabled: false },
      }),
      ...(effort ? ["--effort", effort] : []),
      ...flags,
    ],
    env: {
      IS_SANDBOX: "1",
      API_TIMEOUT_MS: String(CALL_TIMEOUT_MS),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      // It cannot tell that a cloud is behind the gateway, and would send betas that only Anthropic takes.
      ...(cloud && { CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: "1" }),
      ...(servers.length > 0 && { MCP_TIMEOUT: String(SERVER_START_SECONDS * 1000) }),
    },
    stdin: request,
  }),

  reportedCost: (stdout) => count(parseObject(stdout)?.total_cost_usd) || undefined,
};
