import { type Json, object, objects } from "../../models/protocols/json.js";
import type { BashJob } from "./job.js";

/** How one API writes a conversation. The model's turns are sent back as they came, signed reasoning included. */
interface Dialect {
  request(job: BashJob, history: unknown[]): { path: string; body: Json };
  said(text: string): unknown;
  turn(reply: Json): unknown[];
  results(results: { id: string; output: string }[], reply: Json): unknown[];
}

const TOOL = { name: "bash", description: "Runs a command in bash, and returns its output and exit status." };
const SCHEMA = { type: "object", properties: { command: { type: "string" } }, required: ["command"] };
const LONGEST_REPLY_TOKENS = 32_000;

const said = (content: string): Json => ({ role: "user", content });

export const DIALECTS: Record<BashJob["dialect"], Dialect> = {
  anthropic: {
    request: ({ model, system, effort }, messages) => ({
      path: "/v1/messages",
      body: {
        model,
        system,
        messages,
        max_tokens: LONGEST_REPLY_TOKENS,
        cache_control: { type: "ephemeral" },
        tools: [{ ...TOOL, input_schema: SCHEMA }],
        ...(effort && { thinking: { type: "adaptive" }, output_config: { effort } }),
      },
    }),
    said,
    turn: ({ content }) => [{ role: "assistant", content }],
    results: (results) => [
      {
        role: "user",
        content: results.map(({ id, output }) => ({ type: "tool_result", tool_use_id: id, content: output })),
      },
    ],
  },

  openai: {
    request: ({ model, system, effort }, input) => ({
      path: "/v1/responses",
      body: {
        model,
        instructions: system,
        input,
        store: false,
        tools: [{ type: "function", ...TOOL, parameters: SCHEMA }],
        ...(!/^gpt-[34]/.test(model) && { include: ["reasoning.encrypted_content"] }),
        ...(effort && { reasoning: { effort } }),
      },
    }),
    said,
    turn: ({ output }) => objects(output),
    results: (results) =>
      results.map(({ id, output }) => ({ type: "function_call_output", call_id: id, output })),
  },

  chat: {
    request: ({ model, system, effort }, history) => ({
      path: "/v1/chat/completions",
      body: {
        model,
        messages: [{ role: "system", content: system }, ...history],
        reasoning_effort: effort,
        tools: [{ type: "function", function: { ...TOOL, parameters: SCHEMA } }],
      },
    }),
    said,
    turn: ({ choices }) => [objects(choices)[0]?.message],
    results: (results) =>
      results.map(({ id, output }) => ({ role: "tool", tool_call_id: id, content: output })),
  },

  google: {
    request: ({ model, system, effort }, contents) => ({
      path: `/v1beta/models/${model}:generateContent`,
      body: {
        contents,
        systemInstruction: { parts: [{ text: system }] },
        tools: [{ functionDeclarations: [{ ...TOOL, parameters: SCHEMA }] }],
        ...(effort && { generationConfig: { thinkingConfig: { thinkingLevel: effort.toUpperCase() } } }),
      },
    }),
    said: (text) => ({ role: "user", parts: [{ text }] }),
    turn: (reply) => [contentOf(reply)],
    // The model answers nothing unless each result repeats the id of its call, where that had one.
    results(results, reply) {
      const calls = objects(contentOf(reply).parts).flatMap((part) => objects(part.functionCall));
      const parts = calls.map(({ id, name }, at) => ({
        functionResponse: { id, name, response: { output: results[at]?.output } },
      }));
      return [{ role: "user", parts }];
    },
  },
};

function contentOf({ candidates }: Json): Json {
  return object(objects(candidates)[0]?.content);
}
