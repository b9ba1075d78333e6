import { DUMMY_KEY, type Harness } from "../harness.js";

/** GitHub Copilot CLI with a provider of the user's. Its subscription cannot be metered. */
export const copilot: Harness = {
  name: "copilot",
  program: "copilot",
  release: { from: "npm", name: "@github/copilot" },
  apis: ["anthropic", "openai"],
  instructions: "AGENTS.md",
  efforts: ["none", "minimal", "low", "medium", "high", "xhigh", "max"],

  launch: ({ request, model, effort, flags, api, firstParty, url }) => ({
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
      ...(api === "openai" && firstParty && { COPILOT_PROVIDER_WIRE_API: "responses" }),
    },
    stdin: request,
  }),
};
