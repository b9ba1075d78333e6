import type { Agent } from "../domain/agent.js";
import { named } from "../domain/unknown-name.js";
import type { Harness } from "./harness.js";
import { aider } from "./harnesses/aider.js";
import { bash } from "./harnesses/bash.js";
import { claudeCode } from "./harnesses/claude-code.js";
import { codex } from "./harnesses/codex.js";
import { copilot } from "./harnesses/copilot.js";
import { geminiCli } from "./harnesses/gemini-cli.js";
import { miniSweAgent } from "./harnesses/mini-swe-agent.js";
import { opencode } from "./harnesses/opencode.js";

export const HARNESSES: Harness[] = [
  claudeCode,
  codex,
  geminiCli,
  opencode,
  copilot,
  miniSweAgent,
  aider,
  bash,
];

/** What `Agent.harness` holds for any shell command. */
export const COMMAND = "command";

export function harnessNamed(name: string): Harness {
  return named("harness", name, HARNESSES);
}

/** Undefined for a command or a control. */
export function harnessOf(agent: Pick<Agent, "harness">): Harness | undefined {
  return HARNESSES.find(({ name }) => name === agent.harness);
}
