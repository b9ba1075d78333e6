import { expect, test } from "vitest";
import { isFrom } from "../../src/agents/harnesses/generation.js";
import { launchOf } from "../../src/agents/launch.js";
import { digest } from "../../src/domain/digest.js";

// A launch is part of an agent's fingerprint, so a change to one of these makes users buy their trials again.
test.each([
  ["claude-code", "4352e51a7fcecbcc0e0e"],
  ["codex", "a50a3775b64f3fd7e516"],
  ["gemini-cli", "40c027baa47d22571a76"],
  ["opencode", "e9a91b8ef42822a18530"],
  ["copilot", "6ca8b73b3e0c69932583"],
  ["mini-swe-agent", "c764572748c9f37963a0"],
  ["aider", "8a6b2451c1fbd9c347a5"],
  ["bash", "981d978bef1e21b83a14"],
])("%s is started as in the first release", (harness, released) => {
  const agent = {
    name: "it",
    harness,
    model: "gpt-5.2",
    provider: "openai",
    effort: "low",
    version: "1.0.0",
  };
  const { workaround: _, ...launch } = launchOf(agent, "", { api: "openai" }, "GATEWAY");
  expect(digest(launch)).toBe(released);
});

test.each([
  ["gpt-5.5", "gpt", [5, 6], false],
  ["openai.gpt-6-sol", "gpt", [5, 6], true],
  ["gpt-5-2025-08-07", "gpt", [5, 3], false],
  ["gpt-oss-120b", "gpt", [5, 6], false],
  ["claude-sonnet-4-20250514", "claude", [4, 7], false],
  ["claude-3-7-sonnet", "claude", [4, 7], false],
  ["us.anthropic.claude-opus-4-7-v1:0", "claude", [4, 7], true],
])("%s is a %s from %j on: %s", (model, family, least, expected) => {
  expect(isFrom(model, family, least)).toBe(expected);
});
