import { InputError } from "../../domain/errors.js";
import { CALL_TIMEOUT_MS, type Harness } from "../harness.js";
import { throughLiteLlm } from "./litellm.js";

export const aider: Harness = {
  name: "aider",
  program: "aider",
  release: { from: "pip", name: "aider-chat" },
  apis: ["anthropic", "openai", "google"],
  efforts: ["minimal", "low", "medium", "high"],
  debris: [".aider.tags.cache.v3", ".aider.tags.cache.v4"],

  launch(order) {
    const { model, env } = throughLiteLlm(order);
    const { effort, request, flags } = order;
    if (effort && order.api === "anthropic") {
      throw new InputError(
        `Aider cannot pass the effort ${JSON.stringify(effort)} to Anthropic's models.`,
        'Remove that setting, and use flags: ["--thinking-tokens", "8k"] if the model takes a budget.',
      );
    }
    return {
      args: [
        "--message-file",
        { inHome: "request" },
        "--model",
        model,
        "--yes-always",
        "--no-pretty",

        "--no-auto-commits",
        "--no-dirty-commits",
        "--no-gitignore",
        "--no-detect-urls",
        "--disable-playwright",
        "--no-analytics",
        "--no-check-update",
        "--no-show-release-notes",
        "--no-show-model-warnings",
        "--chat-history-file",
        { inHome: "chat.md" },
        "--input-history-file",
        { inHome: "input" },
        "--timeout",
        String(CALL_TIMEOUT_MS / 1000),
        ...(effort ? ["--reasoning-effort", effort, "--no-check-model-accepts-settings"] : []),
        ...flags,
      ],
      env,
      stdin: request,
      stdinFile: "request",
      python: true,
    };
  },
};
