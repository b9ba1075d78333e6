import { count, object, parseObject } from "../../models/protocols/json.js";
import { DUMMY_KEY, type Harness } from "../harness.js";

export const opencode: Harness = {
  name: "opencode",
  program: "opencode",
  release: { from: "npm", name: "opencode-ai" },
  // Its search tools would download ripgrep, and fail offline.
  needs: { rg: "ripgrep" },
  apis: ["anthropic", "openai", "google"],
  instructions: "AGENTS.md",
  efforts: ["none", "minimal", "low", "medium", "high", "xhigh", "max"],

  launch({ request, model, effort, flags, api, firstParty, url }) {
    const isChat = api === "openai" && !firstParty;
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
    };
    return {
      args: [
        // Without a title it calls another model to make one up.
        "run",
        "--format",
        "json",
        "--auto",
        "--title",
        "trial",
        "--model",
        `${id}/${model}`,
        ...(effort ? ["--variant", effort] : []),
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
