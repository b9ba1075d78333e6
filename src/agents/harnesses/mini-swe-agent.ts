import { stringify } from "yaml";
import { CALL_TIMEOUT_MS, type Harness } from "../harness.js";
import { refusesToolsOverChat } from "./generation.js";
import { throughLiteLlm } from "./litellm.js";

export const miniSweAgent: Harness = {
  name: "mini-swe-agent",
  program: "mini",
  versionFlag: "--help",
  release: { from: "pip", name: "mini-swe-agent" },
  apis: ["anthropic", "openai", "google"],
  efforts: ["minimal", "low", "medium", "high"],

  launch(order) {
    const { model, env } = throughLiteLlm(order);
    const { effort, request } = order;
    const timeout = CALL_TIMEOUT_MS / 1000;
    const overChat = {
      model_kwargs: {
        timeout,
        reasoning_effort: effort,
        // LiteLLM would drop the effort for a model that is not on its own list.
        ...(effort && order.api === "openai" && { allowed_openai_params: ["reasoning_effort"] }),
      },
    };
    const overResponses = {
      model_class: "litellm_response",
      model_kwargs: { timeout, reasoning: effort && { effort } },
    };
    const calls = order.api === "openai" && refusesToolsOverChat(order.model) ? overResponses : overChat;
    const config = { run: { task: request }, model: { cost_tracking: "ignore_errors", ...calls } };
    return {
      args: [
        "--yolo",
        "--exit-immediately",
        // Its own limit of $3 is lifted, since caps are equal for all agents.
        "--cost-limit",
        "0",
        "--model",
        model,
        "--config",
        "mini.yaml",
        "--config",
        { inHome: "trial.yaml" },
        ...order.flags,
      ],
      env: { ...env, MSWEA_CONFIGURED: "1" },
      stdin: stringify(config, { version: "1.1", defaultStringType: "QUOTE_DOUBLE" }),
      stdinFile: "trial.yaml",
      python: true,
    };
  },
};
