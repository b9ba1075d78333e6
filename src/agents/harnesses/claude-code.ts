import { count, parseObject } from "../../models/protocols/json.js";
import { CALL_TIMEOUT_MS, type Harness } from "../harness.js";

export const claudeCode: Harness = {
  name: "claude-code",
  program: "claude",
  release: { from: "npm", name: "@anthropic-ai/claude-code" },
  apis: ["anthropic"],
  instructions: "CLAUDE.md",
  efforts: ["low", "medium", "high", "xhigh", "max"],

  launch: ({ request, model, effort, flags }) => ({
    args: [
      "--print",
      "--output-format",
      "json",
      "--model",
      model,
      "--dangerously-skip-permissions",
      "--disallowedTools",
      "WebSearch,WebFetch",
      "--strict-mcp-config",
      "--settings",
      JSON.stringify({ disableAllHooks: true, sandbox: { enabled: false } }),
      ...(effort ? ["--effort", effort] : []),
      ...flags,
    ],
    env: {
      IS_SANDBOX: "1",
      API_TIMEOUT_MS: String(CALL_TIMEOUT_MS),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
    stdin: request,
  }),

  reportedCost: (stdout) => count(parseObject(stdout)?.total_cost_usd) || undefined,
};
