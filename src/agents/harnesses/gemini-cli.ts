import type { Harness } from "../harness.js";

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
  efforts: ["minimal", "low", "medium", "high"],

  launch({ request, model, effort, flags }) {
    const generateContentConfig = { thinkingConfig: { thinkingLevel: effort?.toUpperCase() } };
    const settings = {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
      ...(effort && {
        modelConfigs: { customOverrides: [{ match: { model }, modelConfig: { generateContentConfig } }] },
      }),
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
      env: { GEMINI_CLI_NO_RELAUNCH: "true" },
      files: { ".gemini/settings.json": JSON.stringify(settings), "no-web.toml": NO_WEB },
      stdin: request,
    };
  },
};
