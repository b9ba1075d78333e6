import { InputError } from "../../domain/errors.js";
import { CALL_TIMEOUT_MS, type Harness, type Order } from "../harness.js";
import { isFrom } from "./generation.js";
import { throughLiteLlm } from "./litellm.js";

export const aider: Harness = {
  name: "aider",
  program: "aider",
  release: { from: "pip", name: "aider-chat" },
  apis: ["anthropic", "openai", "google"],
  pythons: ["python3.12", "python3.11", "python3.10"],
  reads: {
    settings: [
      { path: ".aider.conf.yml", overruled: ["{*-api-*,api-key,set-env,alias,env-file}"] },
      {
        path: ".aider.model.settings.yml",
        overruled: ["*/extra_params/{api_base,base_url,web_search_options}"],
      },
    ],
  },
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
      ...(isNewerThanItsList(order.model) && {
        files: { ".aider.model.settings.yml": modelSettings(model, order) },
      }),
      // The repository's .env outranks our variables, and this file outranks that.
      workaround: {
        env: { AIDER_ENV_FILE: { inHome: "gateway.env" } },
        files: { "gateway.env": addresses(order, env) },
      },
    };
  },
};

function isNewerThanItsList(model: string): boolean {
  return isFrom(model, "claude", [4, 7]) || isFrom(model, "gpt", [5, 3]) || isFrom(model, "gemini", [3, 1]);
}

/** As it treats their forerunners. An unknown model gets a temperature, which these refuse, whole files and no map. */
function modelSettings(name: string, { api }: Order): string {
  const edit_format = api === "google" ? "diff-fenced" : "diff";
  const room = api === "anthropic" && { extra_params: { max_tokens: 32_000 } };
  return JSON.stringify([{ name, edit_format, use_repo_map: true, use_temperature: false, ...room }]);
}

function addresses({ url }: Order, env: Record<string, string>): string {
  const all = {
    ...env,
    OPENAI_API_BASE: `${url}/v1`,
    OPENAI_BASE_URL: `${url}/v1`,
    NO_PROXY: "*",
    no_proxy: "*",
  };
  return Object.entries(all)
    .map(([name, value]) => `${name}=${value}\n`)
    .join("");
}
