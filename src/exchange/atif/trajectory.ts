import type { Outcome } from "../../domain/grading.js";
import type { ToolCall, Transcript, TranscriptStep } from "../../domain/transcript.js";
import type { Trial } from "../../domain/trial.js";
import type { Tokens } from "../../domain/usage.js";
import { parseObject } from "../../models/protocols/json.js";

export interface Episode {
  trial: Trial;
  /** The agent's name in reports. */
  system: string;
  request: string;
  transcript: Transcript;
  outcome: Outcome | undefined;
}

/** A trial in Harbor's Agent Trajectory Interchange Format, whose validator refuses any key of ours outside `extra`. */
export function trajectoryOf({ trial, system, request, transcript, outcome }: Episode): object {
  const { agent, usage, key } = trial;
  const steps =
    transcript.steps.length > 0
      ? transcript.steps.flatMap((step) => stepsOf(step, agent.effort))
      : [
          { source: "user", message: request },
          { source: "agent", message: transcript.stdout },
        ];
  return {
    schema_version: "ATIF-v1.6",
    session_id: trial.id,
    agent: {
      name: agent.harness,
      version: agent.version ?? "unknown",
      model_name: agent.model,
      extra: { name: system },
    },
    steps: steps.map((step, at) => ({ step_id: at + 1, ...step })),
    final_metrics: {
      total_prompt_tokens: promptTokens(usage.tokens),
      total_completion_tokens: usage.tokens.output,
      total_cached_tokens: usage.tokens.cacheRead,
      total_cost_usd: usage.cost ?? undefined,
      total_steps: steps.length,
      extra: { cache_write_tokens: usage.tokens.cacheWrite },
    },
    extra: { task: key.task, request: trial.variant, attempt: key.attempt, ending: trial.ending, outcome },
  };
}

function stepsOf(
  { at, model, prompt, reasoning, text, calls, tokens, cost }: TranscriptStep,
  effort: string | undefined,
): object[] {
  const results = calls.flatMap(({ id, result }) =>
    result === undefined ? [] : { source_call_id: id, content: result },
  );
  const reply = {
    source: "agent",
    timestamp: at,
    model_name: model,
    reasoning_effort: effort,
    message: text,
    reasoning_content: reasoning || undefined,
    tool_calls: calls.length > 0 ? calls.map(callOf) : undefined,
    observation: results.length > 0 ? { results } : undefined,
    metrics: {
      prompt_tokens: promptTokens(tokens),
      completion_tokens: tokens.output,
      cached_tokens: tokens.cacheRead,
      cost_usd: cost ?? undefined,
      extra: { cache_write_tokens: tokens.cacheWrite },
    },
  };
  return prompt === "" ? [reply] : [{ source: "user", message: prompt }, reply];
}

/** Some tools take free text, and ATIF takes an object. */
function callOf({ id, name, input }: ToolCall): object {
  return { tool_call_id: id, function_name: name, arguments: parseObject(input) ?? { input } };
}

/** ATIF's count includes the cached tokens. */
function promptTokens({ input, cacheRead, cacheWrite }: Tokens): number {
  return input + cacheRead + cacheWrite;
}
