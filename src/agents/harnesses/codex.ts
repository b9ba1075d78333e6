import { stringify } from "smol-toml";
import { INSIDE } from "../../domain/inside.js";
import { CALL_TIMEOUT_MS, type Harness, type Order, SERVER_START_SECONDS } from "../harness.js";
import { CLAUDE_EVENTS, hookGroups } from "./hooks.js";

const CONFIG = ".codex/config.toml";
const HOOK_NAMES = { ...CLAUDE_EVENTS, commands: "Bash", edits: "apply_patch" };

export const codex: Harness = {
  name: "codex",
  program: "codex",
  release: { from: "npm", name: "@openai/codex" },
  apis: ["openai"],
  instructions: "AGENTS.md",
  reads: {
    instructions: ["**/AGENTS.md", "**/AGENTS.override.md"],
    skills: [".agents/skills", ".codex/skills"],
    folders: [".codex", ".agents"],
    settings: [
      { path: ".codex/hooks.json" },
      {
        path: CONFIG,
        servers: "mcp_servers",
        overruled: [
          "{model_provider,model_providers,*_base_url,profile,profiles,web_search,plugins,marketplaces,otel}",
          "{tools,features}/{*web_search*,plugins,apps,unbounded_connection_retries}",
        ],
        effort: ["model_reasoning_effort"],
      },
    ],
  },
  takes: ["mcpServers", "hooks"],
  efforts: ["none", "minimal", "low", "medium", "high", "xhigh", "max"],

  brokenBy: /^\{"type":"item\.completed".{0,40}"type":"error","message":"(Code Mode is unavailable[^"]*)/m,

  launch(order) {
    const { request, model, flags, hooks, firstParty, cloud } = order;
    return {
      args: [
        "exec",
        "--json",
        "--dangerously-bypass-approvals-and-sandbox",
        ...(order.hasHooks ? ["--dangerously-bypass-hook-trust"] : []),
        "--model",
        model,
        ...flags,
        "-",
      ],
      files: {
        [CONFIG]: configOf(order, "gateway"),
        ...(hooks.length > 0 && {
          ".codex/hooks.json": JSON.stringify({ hooks: hookGroups(hooks, HOOK_NAMES) }),
        }),
      },
      stdin: request,
      // Under any other name it shortens a full context by a text summary, as it never does in real use.
      ...(firstParty && !cloud && { workaround: { files: { [CONFIG]: configOf(order, "OpenAI") } } }),
    };
  },
};

/** A provider of our own, since the built-in one tries a WebSocket first and offers a web tool. */
function configOf({ effort, url, servers, trusted }: Order, provider: string): string {
  const started = servers.map(({ name, options, ...start }) => [
    name,
    { ...options, ...start, required: true, startup_timeout_sec: SERVER_START_SECONDS },
  ]);
  const setup = [
    servers.length > 0 ? stringify({ mcp_servers: Object.fromEntries(started) }) : "",
    trusted ? `\n[projects."${INSIDE.workspace}"]\ntrust_level = "trusted"\n` : "",
  ];
  return `model_provider = "gateway"
web_search = "disabled"
check_for_update_on_startup = false
${effort ? `model_reasoning_effort = "${effort}"` : ""}
[features]
plugins = false
apps = false
unbounded_connection_retries = false
[analytics]
enabled = false
[feedback]
enabled = false
[model_providers.gateway]
name = "${provider}"
base_url = "${url}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
stream_idle_timeout_ms = ${CALL_TIMEOUT_MS}
${setup.join("")}`;
}
