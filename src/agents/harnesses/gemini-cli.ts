import type { Harness } from "../harness.js";
import { hookGroups } from "./hooks.js";

const HOOK_NAMES = {
  start: "SessionStart",
  before: "BeforeTool",
  after: "AfterTool",
  stop: "AfterAgent",
  commands: "run_shell_command",
  edits: "write_file|replace",
};

const NO_WEB = `[[rule]]
toolName = ["google_web_search", "web_fetch"]
decision = "deny"
priority = 999
`;

export const geminiCli: Harness = {
  name: "gemini-cli",
  program: "gemini",
  release: { from: "npm", name: "@google/gemini-cli" },
  apis: ["google"],
  instructions: "GEMINI.md",
  reads: {
    instructions: ["**/GEMINI.md"],
    skills: [".gemini/skills", ".agents/skills"],
    folders: [".gemini", ".agents"],
    settings: [
      {
        path: ".gemini/settings.json",
        servers: "mcpServers",
        overruled: [
          "{security/auth,security/folderTrust,tools/sandbox,telemetry,proxy,mcp,general/enableAutoUpdate*}",
          "security/disableYoloMode",
        ],
        effort: ["modelConfigs"],
      },
    ],
  },
  takes: ["mcpServers", "hooks"],
  efforts: ["minimal", "low", "medium", "high"],

  launch({ request, model, effort, flags, servers, hooks, trusted }) {
    const generateContentConfig = { thinkingConfig: { thinkingLevel: effort?.toUpperCase() } };
    const settings = {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
      ...(effort && {
        modelConfigs: { customOverrides: [{ match: { model }, modelConfig: { generateContentConfig } }] },
      }),
      ...(servers.length > 0 && {
        mcpServers: Object.fromEntries(
          servers.map(({ name, options, ...start }) => [name, { ...options, ...start }]),
        ),
      }),
      ...(hooks.length > 0 && { hooks: hookGroups(hooks, HOOK_NAMES) }),
    };
    // Without trust it starts no server and no hook, even from HOME. With it, it reads a proxy from any .env.
    const trust = {
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      HTTP_PROXY: "",
      HTTPS_PROXY: "",
      http_proxy: "",
      https_proxy: "",
    };
    return {
      args: [
        "--output-format",
        "json",
        "--approval-mode",
        "yolo",
        "--skip-trust",
        "--model",
        model,
        "--policy",
        { inHome: "no-web.toml" },
        ...flags,
      ],
      // It would start itself again, only to ask for a larger heap.
      env: { GEMINI_CLI_NO_RELAUNCH: "true", ...((trusted || servers.length + hooks.length > 0) && trust) },
      files: { ".gemini/settings.json": JSON.stringify(settings), "no-web.toml": NO_WEB },
      stdin: request,
    };
  },
};
