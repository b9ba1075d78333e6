import { count, object, parseObject } from "../../models/protocols/json.js";
import { DUMMY_KEY, type Harness, SERVER_START_SECONDS } from "../harness.js";

export const opencode: Harness = {
  name: "opencode",
  program: "opencode",
  release: { from: "npm", name: "opencode-ai" },
  packageOf: (version) => (isSecondGeneration(version) ? "@opencode/cli" : "opencode-ai"),
  // Its search tools would download ripgrep, and fail offline.
  needs: { rg: "ripgrep" },
  apis: ["anthropic", "openai", "google"],
  instructions: "AGENTS.md",
  reads: {
    instructions: ["**/AGENTS.md", "**/CLAUDE.md"],
    skills: [".agents/skills", ".claude/skills", ".opencode/skills", ".opencode/skill"],
    folders: [".opencode", ".agents"],
    settings: ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"].map(
      (path) => ({
        path,
        servers: "mcp",
        overruled: ["{provider,providers,*_providers,plugin,plugins}", "**/{webfetch,websearch}"],
      }),
    ),
  },
  takes: ["mcpServers"],
  // It installs its plugins' library beside the repository's settings.
  debris: [".gitignore", "package.json", "package-lock.json", "bun.lock"].map((name) => `.opencode/${name}`),
  efforts: ["none", "minimal", "low", "medium", "high", "xhigh", "max"],

  launch({ request, model, effort, flags, api, chat: isChat, url, version, servers }) {
    const isSecond = isSecondGeneration(version);
    const id = isChat ? "gateway" : api;
    const provider = {
      ...(isChat && { npm: "@ai-sdk/openai-compatible" }),
      options: { baseURL: `${url}/${api === "google" ? "v1beta" : "v1"}`, apiKey: DUMMY_KEY, timeout: false },
      // Declared, since it refuses a model that is newer than its own list.
      models: { [model]: isChat && effort ? { options: { reasoningEffort: effort } } : {} },
    };
    const config = {
      autoupdate: false,
      share: "disabled",
      permission: { webfetch: "deny", websearch: "deny" },
      provider: { [id]: provider },
      ...(servers.length > 0 && {
        mcp: Object.fromEntries(
          servers.map(({ name, command, args }) => [
            name,
            { type: "local", command: [command, ...args], timeout: SERVER_START_SECONDS * 1000 },
          ]),
        ),
      }),
    };
    return {
      args: [
        "run",
        "--format",
        "json",
        "--auto",
        // Without a title it calls another model to make one up.
        "--title",
        "trial",
        "--model",
        `${id}/${model}${isSecond && effort ? `#${effort}` : ""}`,
        // Otherwise it hands the work to a service in the background.
        ...(isSecond ? ["--standalone"] : []),
        ...(effort && !isSecond ? ["--variant", effort] : []),
        ...flags,
      ],
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      },
      stdin: request,
    };
  },

  reportedCost: (stdout) =>
    stdout.split("\n").reduce((sum, line) => sum + count(object(parseObject(line)?.part).cost), 0) ||
    undefined,
};

function isSecondGeneration(version = "1"): boolean {
  return Number.parseInt(version, 10) >= 2;
}
