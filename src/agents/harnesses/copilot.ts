import { DUMMY_KEY, type Harness } from "../harness.js";
import { CLAUDE_EVENTS, hookGroups } from "./hooks.js";

const HOOK_NAMES = { ...CLAUDE_EVENTS, commands: "Bash", edits: "Edit|Write" };

/** GitHub Copilot CLI with a provider of the user's. The gateway never holds a subscription's token. */
export const copilot: Harness = {
  name: "copilot",
  program: "copilot",
  release: { from: "npm", name: "@github/copilot" },
  apis: ["anthropic", "openai"],
  instructions: "AGENTS.md",
  reads: {
    instructions: [
      "**/AGENTS.md",
      "CLAUDE.md",
      "GEMINI.md",
      ".github/copilot-instructions.md",
      ".github/instructions/**",
    ],
    skills: [".github/skills", ".agents/skills", ".claude/skills"],
    folders: [".github/agents", ".github/hooks", ".github/copilot", ".agents"],
    settings: [
      { path: ".mcp.json", servers: "mcpServers" },
      { path: ".github/mcp.json", servers: "mcpServers" },
      { path: ".github/hooks/*.json" },
      {
        path: ".github/copilot/settings*.json",
        overruled: ["{enabledPlugins,extraKnownMarketplaces}"],
      },
    ],
  },
  takes: ["mcpServers", "hooks"],
  efforts: ["none", "minimal", "low", "medium", "high", "xhigh", "max"],

  launch: ({ request, model, effort, flags, api, chat, url, servers, hooks, trusted }) => ({
    args: [
      "--allow-all-tools",
      "--allow-all-paths",
      "--no-ask-user",
      "--no-auto-update",
      "--no-color",
      "--excluded-tools",
      "web_fetch",
      "web_search",
      "--disable-builtin-mcps",
      ...(servers.length > 0
        ? [
            "--additional-mcp-config",
            JSON.stringify({
              mcpServers: Object.fromEntries(
                servers.map(({ name, options, ...start }) => [name, { tools: ["*"], ...options, ...start }]),
              ),
            }),
          ]
        : []),
      "--model",
      model,
      ...(effort ? ["--reasoning-effort", effort] : []),
      ...flags,
    ],
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_TYPE: api,
      COPILOT_PROVIDER_BASE_URL: api === "openai" ? `${url}/v1` : url,
      COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
      ...(api === "openai" && !chat && { COPILOT_PROVIDER_WIRE_API: "responses" }),
      ...(trusted && { COPILOT_ALLOW_ALL: "true" }),
    },
    ...(hooks.length > 0 && {
      files: {
        ".copilot/hooks/agent.json": JSON.stringify({ version: 1, hooks: hookGroups(hooks, HOOK_NAMES) }),
      },
    }),
    stdin: request,
  }),
};
